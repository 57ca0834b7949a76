package coref

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"
)

// batchPatience is how long a stream's batch waits for a source that has stalled, such as a pipe.
const batchPatience = 20 * time.Millisecond

// ResolveAll resolves many texts, faster than one by one. The results are in the order of the texts.
// Where a text fails, its result is nil and the error names its index; the others are still resolved.
func (r *Resolver) ResolveAll(ctx context.Context, texts []string) ([]*Document, error) {
	inputs := func(yield func(Input) bool) {
		for _, text := range texts {
			if !yield(Input{Text: text}) {
				return
			}
		}
	}
	docs, failures, i := make([]*Document, len(texts)), []error(nil), 0
	if !r.opened() {
		return docs, errNotOpened
	}
	for doc, err := range r.Stream(ctx, inputs) {
		if err != nil && (ctx.Err() != nil || errors.Is(err, ErrClosed)) {
			return docs, err
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("text %d: %w", i, err))
		}
		docs[i] = doc
		i++
	}
	return docs, errors.Join(failures...)
}

// Stream resolves inputs as they come, on all devices and in flat memory. It yields a result or an error for each,
// in order. If ctx ends, it yields that error once and stops.
//
// inputs runs on another goroutine, a few batches ahead. If the loop ends while inputs is blocked, that goroutine ends
// when inputs next yields. A panic there, or in an input's Progress, is raised again in the caller's loop.
func (r *Resolver) Stream(ctx context.Context, inputs iter.Seq[Input]) iter.Seq2[*Document, error] {
	return func(yield func(*Document, error) bool) {
		if inputs == nil {
			yield(nil, errNilIterator)
			return
		}
		jobs := func(ctx context.Context, send func(*job) bool) {
			for input := range inputs {
				if !send(r.start(ctx, input)) {
					return
				}
			}
		}
		for j := range r.stream(ctx, jobs) {
			if !yield(r.finish(j)) {
				return
			}
		}
	}
}

var errNilIterator = errors.New("the iterator is nil")

// stream reads the jobs that source sends, in batches, and yields them in order. If ctx ends, the last has its error.
func (r *Resolver) stream(ctx context.Context, source func(ctx context.Context, send func(*job) bool)) iter.Seq[*job] {
	return func(yield func(*job) bool) {
		if !r.opened() {
			yield(&job{err: errNotOpened})
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()

		jobs := make(chan *job)
		go func() {
			defer close(jobs)
			failed := new(job)
			failed.guard(func() {
				source(ctx, func(j *job) bool {
					j.stream = jobs
					return send(ctx, jobs, j.withGuardedProgress())
				})
			})
			if failed.panicked != nil {
				send(ctx, jobs, failed)
			}
		}()

		// Each batch has a channel that it comes back on. The queue keeps their order, and bounds their number.
		queue := make(chan chan []*job, 2*r.pool.width())
		running.Go(func() {
			defer close(queue)
			for batch := range batches(ctx, jobs, r.pool.fullBatch) {
				done := make(chan []*job, 1)
				if !send(ctx, queue, done) {
					return
				}
				running.Go(func() {
					r.read(ctx, batch...)
					done <- batch
				})
			}
		})

		for done := range queue {
			for _, j := range <-done {
				if j.panicked != nil {
					panic(j.panicked)
				}
				if ctx.Err() == nil && !yield(j) {
					return
				}
			}
		}
		if err := ctx.Err(); err != nil {
			yield(&job{err: err})
		}
	}
}

// guard runs the caller's code on one of stream's goroutines, where a panic would end the whole process.
func (j *job) guard(callersCode func()) {
	defer func() {
		if j.panicked = recover(); j.panicked != nil {
			j.err = errors.New("a callback panicked")
		}
	}()
	callersCode()
}

func (j *job) withGuardedProgress() *job {
	if progress := j.progress; progress != nil {
		j.progress = func(done, total int) { j.guard(func() { progress(done, total) }) }
	}
	return j
}

// batches groups jobs in order. A batch goes once it is full, or once no job has come for a moment. Left to the
// scheduler, the groups would follow the timing, and two runs on one file would differ in their last digits.
func batches(ctx context.Context, jobs <-chan *job, fullSubwords func() int) iter.Seq[[]*job] {
	return func(yield func([]*job) bool) {
		var batch []*job
		subwords := 0
		for open := true; open; {
			var stalled <-chan time.Time
			if len(batch) > 0 {
				stalled = time.After(batchPatience)
			}
			var j *job
			select {
			case <-ctx.Done():
				return
			case <-stalled:
			case j, open = <-jobs:
			}
			if j != nil {
				if batch = append(batch, j); j.err == nil {
					subwords += j.reading.Next()
				}
				if subwords < fullSubwords() && len(batch) < batchTexts {
					continue
				}
			}
			if len(batch) > 0 && !yield(batch) {
				return
			}
			batch, subwords = nil, 0
		}
	}
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
