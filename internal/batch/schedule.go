package batch

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lingmess/internal/tensor"
)

// A scheduler takes the turns of all of a pool's callers, and runs them in batches on its lanes. Sizes are in tokens.
//
// Nothing waits for company: a turn starts at once if a lane is free, and those that gather while all are busy
// make the next batch.
type scheduler struct {
	lanes
	pass func(ctx context.Context, device tensor.Device, between func(), jobs []*job) error // on a lane's thread

	mutex    sync.Mutex
	fullSize int     // of a batch
	waiting  []*turn // in the order of arrival
	open     []*lane // the lanes in use, which change only while none is busy
	closed   bool
	running  sync.WaitGroup
}

// A turn is a wish to have some inputs in one pass: a lone caller's, or those of a stream's group.
type turn struct {
	ctx    context.Context
	jobs   []*job
	stream any  // identifies the one that the jobs came from, or is nil
	alone  bool // nothing else may run meanwhile

	size int
	done chan error
}

func sizesOf(jobs []*job) (own, next int) {
	for _, j := range jobs {
		own, next = own+j.size, next+j.nextSize
	}
	return own, next
}

func jobsOf(batch []*turn) (jobs []*job) {
	for _, t := range batch {
		jobs = append(jobs, t.jobs...)
	}
	return jobs
}

// await returns once the turn is over, and no lane has its jobs.
func (s *scheduler) await(t *turn) error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	t.size, _ = sizesOf(t.jobs)
	t.done = make(chan error, 1)
	s.mutex.Lock()
	if s.closed {
		t.done <- ErrClosed
	} else {
		s.waiting = append(s.waiting, t)
		s.dispatch(0)
	}
	s.mutex.Unlock()

	defer context.AfterFunc(t.ctx, func() { s.withdraw(t) })()
	return <-t.done
}

func (s *scheduler) withdraw(t *turn) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if i := slices.Index(s.waiting, t); i >= 0 {
		s.waiting = slices.Delete(s.waiting, i, i+1)
		t.done <- t.ctx.Err()
		s.dispatch(0)
	}
}

// dispatch gives the idle lanes a batch each. returning is the size of what callers are about to bring.
// It needs the mutex, as load, isSmall and takeSmall do.
func (s *scheduler) dispatch(returning int) {
	for len(s.waiting) > 0 {
		first := s.waiting[0]
		busy, waiting, largest := s.load()
		total := busy + waiting + returning
		switch {
		case first.alone && busy > 0:
			return
		case first.alone:
			s.open = s.whole[:1]
		case busy > 0:
		case s.split != nil && 4*total >= 3*largest*len(s.split): // The lanes would be busy for 3/4 of the time.
			s.open = s.split
		default:
			s.open = s.whole
		}
		idle := slices.IndexFunc(s.open, func(l *lane) bool { return l.batch == nil })
		if idle < 0 {
			return
		}
		l := s.open[idle]
		var between func()
		if s.isSmall(first) {
			l.batch = s.takeSmall(min(s.fullSize, total/len(s.open)), nil)
		} else if l.batch, s.waiting = []*turn{first}, slices.Delete(s.waiting, 0, 1); !first.alone {
			between = s.giveWay(l, first)
		}
		s.running.Go(func() { s.run(l, between) })
	}
}

// load returns the size of all that runs, of all that waits, and of the largest turn that waits.
func (s *scheduler) load() (busy, waiting, largest int) {
	for _, l := range s.open {
		for _, t := range l.batch {
			busy += t.size
		}
	}
	for _, t := range s.waiting {
		waiting, largest = waiting+t.size, max(largest, t.size)
	}
	return busy, waiting, largest
}

// isSmall tells whether a turn leaves room for others in its batch.
func (s *scheduler) isSmall(t *turn) bool { return !t.alone && t.size < s.fullSize }

// takeSmall removes the earliest small turns from the queue, until they have the given size or more. It takes none
// of the stream except, and never two of one stream, whose batches must not depend on the timing.
func (s *scheduler) takeSmall(size int, except any) (batch []*turn) {
	streams := []any{except}
	s.waiting = slices.DeleteFunc(s.waiting, func(t *turn) bool {
		wanted := s.isSmall(t) && (t.stream == nil || !slices.Contains(streams, t.stream))
		taken := (size > 0 || batch == nil) && len(batch) < batchInputs && wanted
		if taken {
			batch, streams, size = append(batch, t), append(streams, t.stream), size-t.size
		}
		return taken
	})
	return batch
}

// run runs a lane's batch, and starts the next.
func (s *scheduler) run(l *lane, between func()) {
	jobs := jobsOf(l.batch)
	size, returning := sizesOf(jobs)
	err := l.Run(func(*tensor.Scope) { tensor.Check(s.passWhileWanted(l, l.batch, between)) })

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(jobs) > 1 && errors.Is(err, tensor.ErrOutOfMemory) {
		s.fullSize = min(s.fullSize, max(size/2, cpuBatchSize))
	}
	answer(l.batch, err)
	l.batch = nil
	s.dispatch(returning)
}

// giveWay returns what a large turn does between its layers: it lets other callers' small ones through, for up to
// half of the time. So a small input waits for one layer of a large one, which still moves under any load.
func (s *scheduler) giveWay(l *lane, large *turn) func() {
	var notBefore time.Time
	return func() {
		start := time.Now()
		if start.Before(notBefore) {
			return
		}
		s.mutex.Lock()
		batch := s.takeSmall(s.fullSize, large.stream)
		s.mutex.Unlock()
		if batch != nil {
			answer(batch, s.passWhileWanted(l, batch, nil))
			notBefore = time.Now().Add(time.Since(start))
		}
	}
}

// passWhileWanted takes a batch through the network. It stops early only if all of the batch's callers have left.
func (s *scheduler) passWhileWanted(l *lane, batch []*turn, between func()) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var left atomic.Int64
	for _, t := range batch {
		defer context.AfterFunc(t.ctx, func() {
			if left.Add(1) == int64(len(batch)) {
				cancel()
			}
		})()
	}
	return s.pass(ctx, l.device, between, jobsOf(batch))
}

// isFull tells whether inputs of a total size fill a batch. That takes fewer once memory has run out.
func (s *scheduler) isFull(inputs, size int) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return size >= s.fullSize || inputs >= batchInputs
}

func (s *scheduler) stopped() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.closed
}

// stop refuses the turns that wait, and ends the lanes once their batches have run.
func (s *scheduler) stop() {
	s.mutex.Lock()
	for _, t := range s.waiting {
		t.done <- ErrClosed
	}
	s.waiting, s.closed = nil, true
	s.mutex.Unlock()

	s.running.Wait()
	s.close()
}
