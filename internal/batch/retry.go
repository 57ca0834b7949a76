package batch

import (
	"context"
	"errors"
	"slices"

	"lingmess/internal/tensor"
)

// A job is one piece of sequential work, with the input that it is waiting on.
type job struct {
	call           any // the pool's; the scheduler only hands it back
	size, nextSize int // see [Input]
	err            error

	alone bool // it has failed in company, so from now on it has the hardware to itself
}

// errInCompany is for a turn whose failure may be another input's fault.
var errInCompany = errors.New("a shared pass failed")

// serve takes the inputs of some jobs through the network, and sets the err of those that fail. They go together, and
// if that fails, one by one, so that only the one at fault fails. stream identifies the one that they came from, or is nil.
func (s *scheduler) serve(ctx context.Context, stream any, jobs ...*job) {
	if together := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.alone }); len(together) > 0 {
		err := s.await(&turn{ctx: ctx, jobs: together, stream: stream})
		for _, j := range together {
			if j.alone = errors.Is(err, errInCompany); !j.alone && err != nil {
				j.err = err
			}
		}
	}
	for _, j := range jobs {
		if j.alone {
			if err := s.await(&turn{ctx: ctx, jobs: []*job{j}, stream: stream, alone: true}); err != nil {
				j.err = err
			}
		}
	}
}

// answer ends the turns of a batch, given its pass's error. Memory may have run out for the sake of another lane, too.
func answer(batch []*turn, err error) {
	for _, t := range batch {
		switch {
		case err != nil && t.ctx.Err() != nil:
			t.done <- t.ctx.Err()
		case err != nil && (len(batch) > 1 || len(t.jobs) > 1), errors.Is(err, tensor.ErrOutOfMemory) && !t.alone:
			t.done <- errInCompany
		default:
			t.done <- err
		}
	}
}
