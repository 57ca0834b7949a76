package batch

import (
	"context"
	"iter"
	"sync"
	"time"
)

// patience is how long a stream's group waits for a source that has stalled, such as a pipe.
const patience = 20 * time.Millisecond

// Stream calls work for each item, on all devices and in flat memory, and yields the results in order. An item that
// comes with an error yields that error. If ctx ends, Stream yields its error once and stops.
//
// items runs on another goroutine, a few batches ahead, and waits in each yield until work first calls its Run.
// If the loop ends while items is blocked, that goroutine ends when items next yields. A panic in items or in work is
// raised again in the caller's loop.
func Stream[In Input, Out, Item, R any](ctx context.Context, p *Pool[In, Out], items iter.Seq2[Item, error],
	work func(context.Context, Item, Run[In, Out]) (R, error),
) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()

		started := make(chan *task[R])
		go feed(ctx, p.scheduler, started, items, func(item Item) *task[R] {
			return startTask(func(run Run[In, Out]) (R, error) { return work(ctx, item, run) })
		})

		// Each group has a channel that it comes back on. The queue keeps their order, and bounds their number.
		queue := make(chan chan []*task[R], 2*p.scheduler.width())
		running.Go(func() {
			defer close(queue)
			for group := range groups(ctx, p.scheduler, started) {
				done := make(chan []*task[R], 1)
				send(ctx, queue, done) // If ctx has ended, the tasks must still be told.
				running.Go(func() {
					complete(ctx, p.scheduler, started, group...)
					done <- group
				})
			}
		})

		for done := range queue {
			for _, t := range <-done {
				if t.panicked != nil {
					panic(t.panicked)
				}
				if ctx.Err() == nil && !yield(t.result, t.failure) {
					return
				}
			}
		}
		if err := ctx.Err(); err != nil {
			var none R
			yield(none, err)
		}
	}
}

// feed sends a task for each item, and then closes started.
func feed[Item, R any](ctx context.Context, s *scheduler, started chan<- *task[R], items iter.Seq2[Item, error], start func(Item) *task[R]) {
	defer close(started)
	defer func() {
		if cause := recover(); cause != nil {
			send(ctx, started, &task[R]{panicked: cause})
		}
	}()
	for item, err := range items {
		t := &task[R]{failure: err}
		if err == nil {
			t = start(item)
		}
		if !send(ctx, started, t) {
			complete(ctx, s, nil, t)
			return
		}
	}
}

// groups yields all tasks that it takes, in order. A group goes once it fills a batch, or once no task has come for a
// moment. Left to the scheduler, the batches would follow the timing, and two runs would differ in their last digits.
func groups[R any](ctx context.Context, s *scheduler, started <-chan *task[R]) iter.Seq[[]*task[R]] {
	return func(yield func([]*task[R]) bool) {
		var group []*task[R]
		size := 0
		for open := true; open; {
			var stalled <-chan time.Time
			if len(group) > 0 {
				stalled = time.After(patience)
			}
			var t *task[R]
			select {
			case <-ctx.Done():
				open = false
			case <-stalled:
			case t, open = <-started:
			}
			if t != nil {
				if group, size = append(group, t), size+t.size; !s.isFull(len(group), size) {
					continue
				}
			}
			if len(group) > 0 && !yield(group) {
				return
			}
			group, size = nil, 0
		}
	}
}

// send reports false if ctx ends first.
func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
