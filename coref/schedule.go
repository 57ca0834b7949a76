package coref

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lingmess/internal/link"
	"lingmess/internal/tensor"
)

// Short texts are read together, since the products of one alone are too small to fill the processor.
const (
	cpuBatchSubwords = 512   // More is no faster, and leaves cores idle for longer at the end.
	gpuBatchSubwords = 16384 // Launching a pass then takes little of its time, and its activations fit a small card.
	batchTexts       = 256
)

// A scheduler takes the windows of all of a resolver's callers, and reads them in batches on its lanes.
//
// Nothing waits for company: a window starts at once if a lane is free, and those that gather while all are busy
// make the next batch.
type scheduler struct {
	// whole has lanes for each entry of the device list. If that is one CPU, split divides the same cores into several,
	// which is faster whenever there is a batch for each: no core waits for another at the end of an operation.
	whole, split []*lane
	// advance reads the next window of each reading, on a lane's thread. between, unless nil, is called between layers.
	advance func(ctx context.Context, device tensor.Device, between func(), readings []*link.Reading) error

	mutex         sync.Mutex
	batchSubwords int     // of a full batch
	waiting       []*turn // in the order of arrival
	open          []*lane // the lanes in use, which change only while none is busy
	closed        bool
	running       sync.WaitGroup
}

// A lane is a thread that reads one batch at a time.
type lane struct {
	*tensor.Worker
	device tensor.Device
	batch  []*turn // nil while idle
}

// A turn is a caller's wish to have the next window of some texts read: of one, or of a stream's batch.
type turn struct {
	ctx      context.Context
	readings []*link.Reading
	stream   chan *job // that the texts came from, or nil
	alone    bool      // nothing else may run meanwhile

	subwords int
	done     chan error
}

func nextSubwords(readings []*link.Reading) (subwords int) {
	for _, reading := range readings {
		subwords += reading.Next()
	}
	return subwords
}

func readingsOf(batch []*turn) (readings []*link.Reading) {
	for _, t := range batch {
		readings = append(readings, t.readings...)
	}
	return readings
}

// errInCompany is for a turn whose failure may be another text's fault. Its readings are spoilt.
var errInCompany = errors.New("a shared pass failed")

// read returns once the turn is over, and no lane has its readings.
func (s *scheduler) read(t *turn) error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	t.subwords, t.done = nextSubwords(t.readings), make(chan error, 1)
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

// dispatch gives the idle lanes a batch each. returning counts the subwords that callers are about to bring.
// It needs the mutex, as load, isShort and takeShort do.
func (s *scheduler) dispatch(returning int) {
	for len(s.waiting) > 0 {
		first := s.waiting[0]
		busy, waiting, longest := s.load()
		total := busy + waiting + returning
		switch {
		case first.alone && busy > 0:
			return
		case first.alone:
			s.open = s.whole[:1]
		case busy > 0:
		case s.split != nil && 4*total >= 3*longest*len(s.split): // The lanes would be busy for 3/4 of the time.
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
		if s.isShort(first) {
			l.batch = s.takeShort(min(s.batchSubwords, total/len(s.open)), nil)
		} else if l.batch, s.waiting = []*turn{first}, slices.Delete(s.waiting, 0, 1); !first.alone {
			between = s.giveWay(l, first)
		}
		s.running.Go(func() { s.run(l, between) })
	}
}

// load counts the subwords that are being read, those that wait, and those of the longest turn that waits.
func (s *scheduler) load() (busy, waiting, longest int) {
	for _, l := range s.open {
		for _, t := range l.batch {
			busy += t.subwords
		}
	}
	for _, t := range s.waiting {
		waiting, longest = waiting+t.subwords, max(longest, t.subwords)
	}
	return busy, waiting, longest
}

// isShort tells whether a turn leaves room for others in its batch.
func (s *scheduler) isShort(t *turn) bool { return !t.alone && t.subwords < s.batchSubwords }

// takeShort removes the earliest short turns from the queue, until they have the given subwords or more. It takes none
// of the stream except, and never two of one stream, whose batches must not depend on the timing.
func (s *scheduler) takeShort(subwords int, except chan *job) (batch []*turn) {
	streams := []chan *job{except}
	s.waiting = slices.DeleteFunc(s.waiting, func(t *turn) bool {
		wanted := s.isShort(t) && (t.stream == nil || !slices.Contains(streams, t.stream))
		taken := (subwords > 0 || batch == nil) && len(batch) < batchTexts && wanted
		if taken {
			batch, streams, subwords = append(batch, t), append(streams, t.stream), subwords-t.subwords
		}
		return taken
	})
	return batch
}

// run reads a lane's batch, and starts the next.
func (s *scheduler) run(l *lane, between func()) {
	readings := readingsOf(l.batch)
	subwords := nextSubwords(readings)
	err := l.Run(func(*tensor.Scope) { tensor.Check(s.pass(l, l.batch, between)) })

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(readings) > 1 && errors.Is(err, tensor.ErrOutOfMemory) {
		s.batchSubwords = min(s.batchSubwords, max(subwords/2, cpuBatchSubwords))
	}
	returning := nextSubwords(readings)
	answer(l.batch, err)
	l.batch = nil
	s.dispatch(returning)
}

// giveWay returns what a long turn does between its layers: it lets other callers' short ones through, for up to
// half of the time. So a sentence waits for one layer of a book, and the book still moves under any load.
func (s *scheduler) giveWay(l *lane, long *turn) func() {
	var notBefore time.Time
	return func() {
		start := time.Now()
		if start.Before(notBefore) {
			return
		}
		s.mutex.Lock()
		batch := s.takeShort(s.batchSubwords, long.stream)
		s.mutex.Unlock()
		if batch != nil {
			answer(batch, s.pass(l, batch, nil))
			notBefore = time.Now().Add(time.Since(start))
		}
	}
}

// pass takes a batch through the model. It stops early only if all of the batch's callers have left.
func (s *scheduler) pass(l *lane, batch []*turn, between func()) error {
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
	return s.advance(ctx, l.device, between, readingsOf(batch))
}

// answer ends the turns of a batch. Memory may have run out for the sake of another lane's text, too.
func answer(batch []*turn, err error) {
	for _, t := range batch {
		switch {
		case err != nil && t.ctx.Err() != nil:
			t.done <- t.ctx.Err()
		case err != nil && (len(batch) > 1 || len(t.readings) > 1), errors.Is(err, tensor.ErrOutOfMemory) && !t.alone:
			t.done <- errInCompany
		default:
			t.done <- err
		}
	}
}

// fullBatch is in subwords. It shrinks when memory runs out.
func (s *scheduler) fullBatch() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.batchSubwords
}

// usable fails once the scheduler is stopped, even for work that needs no lane.
func (s *scheduler) usable() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed {
		return ErrClosed
	}
	return nil
}

// stop refuses the turns that wait, and ends the lanes once their batches are read.
func (s *scheduler) stop() {
	s.mutex.Lock()
	for _, t := range s.waiting {
		t.done <- ErrClosed
	}
	s.waiting, s.closed = nil, true
	s.mutex.Unlock()

	s.running.Wait()
	for _, l := range slices.Concat(s.whole, s.split) {
		l.Close()
	}
}
