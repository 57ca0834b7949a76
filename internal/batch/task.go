package batch

import "context"

// A task is the work for one item of a stream, run as a coroutine: it pauses in each call of its [Run], so that the
// inputs of several tasks can go into one pass. It is not an [iter.Pull], which ends the process if a caller's code
// has locked its thread.
type task[R any] struct {
	job
	baton  chan struct{} // goes back and forth between the task and whoever drives it, and is closed at the end
	paused bool          // and not ended

	result   R
	failure  error
	panicked any
}

// startTask runs work until it first calls its Run, or ends.
func startTask[In Input, Out, R any](work func(Run[In, Out]) (R, error)) *task[R] {
	t := &task[R]{baton: make(chan struct{})}
	go func() {
		defer close(t.baton)
		defer func() { t.panicked = recover() }()
		t.result, t.failure = work(func(input In, use func(Out)) error {
			call[In, Out]{input, use}.assign(&t.job)
			t.baton <- struct{}{}
			<-t.baton
			return t.err
		})
	}()
	_, t.paused = <-t.baton
	return t
}

// resume runs a paused task until it next calls its Run, or ends.
func (t *task[R]) resume() {
	t.baton <- struct{}{}
	_, t.paused = <-t.baton
}

// complete runs a group of tasks to their ends, with an input of each in every pass.
func complete[R any](ctx context.Context, s *scheduler, stream any, group ...*task[R]) {
	for {
		var jobs []*job
		for _, t := range group {
			if t.paused {
				jobs = append(jobs, &t.job)
			}
		}
		if jobs == nil {
			return
		}
		s.serve(ctx, stream, jobs...)
		for _, t := range group {
			if t.paused {
				t.resume()
			}
		}
	}
}
