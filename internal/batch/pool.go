// Package batch decides who runs when, and on which device. It knows nothing of what the work is.
//
// A [Pool] holds a [Network] on each device. Callers write plain sequential code, and reach the network through one
// function, a [Run]. Behind it, small inputs of different callers share a pass, a large input lets small ones through
// between its layers, and inputs that failed together are tried again alone. [Pool.Runner] gives a lone caller its
// Run, and [Stream] runs the same code for each of many items.
package batch

import (
	"context"
	"errors"
	"sync"

	"lingmess/internal/tensor"
)

// An Input is one caller's part of a pass.
type Input interface {
	// Sizes counts its tokens, and those of the input that its caller will bring next, if any.
	Sizes() (own, next int)
}

// A Network is a model on one device.
type Network[In Input, Out any] interface {
	// Pass returns an output for each input, which may live in s. It changes no input, as it may be run on them again.
	// It calls between, unless that is nil, between its layers. It fails as [tensor.Check] does.
	Pass(ctx context.Context, s *tensor.Scope, between func(), inputs []In) []Out
	Close()
}

// Run takes an input through the network, and waits until use has seen the output. use runs at most once, on the
// device's thread, and must not keep the output. The error is the context's, [ErrClosed] or a [PassError].
type Run[In Input, Out any] func(input In, use func(Out)) error

// ErrClosed is the error for an input that came too late.
var ErrClosed = errors.New("the pool is closed")

// A PassError is a failure that was the input's own: it also happens with no other input in the pass.
type PassError struct {
	Device tensor.Device
	Err    error
}

func (e *PassError) Error() string { return e.Err.Error() }
func (e *PassError) Unwrap() error { return e.Err }

// A Pool holds a network on each device, and the fixed set of threads that do all of their work.
// It is safe for use by many goroutines.
type Pool[In Input, Out any] struct {
	scheduler *scheduler
	networks  map[tensor.Device]Network[In, Out]
	closing   sync.Once
}

// Open starts the threads, and calls load once for each device, on one of that device's.
func Open[In Input, Out any](hardware Hardware, load func(tensor.Device) (Network[In, Out], error)) (*Pool[In, Out], error) {
	p := &Pool[In, Out]{networks: map[tensor.Device]Network[In, Out]{}}
	p.scheduler = &scheduler{pass: p.pass, fullSize: hardware.fullSize()}
	err := p.scheduler.start(hardware)
	for _, l := range p.scheduler.whole {
		if err == nil && p.networks[l.device] == nil {
			err = l.Run(func(*tensor.Scope) {
				network, err := load(l.device)
				tensor.Check(err)
				p.networks[l.device] = network
			})
		}
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Runner returns the Run for one piece of sequential work, which ends with ctx.
func (p *Pool[In, Out]) Runner(ctx context.Context) Run[In, Out] {
	j := new(job)
	return func(input In, use func(Out)) error {
		call[In, Out]{input, use}.assign(j)
		p.scheduler.serve(ctx, nil, j)
		return j.err
	}
}

// A call holds the arguments of a [Run].
type call[In Input, Out any] struct {
	input In
	use   func(Out)
}

func (c call[In, Out]) assign(j *job) {
	j.call, j.err = c, nil
	j.size, j.nextSize = c.input.Sizes()
}

// pass takes jobs through a device's network, on that device's thread. Its error means that no output was used, or
// that ctx has ended. A job whose use fails gets its own.
func (p *Pool[In, Out]) pass(ctx context.Context, device tensor.Device, between func(), jobs []*job) error {
	calls, inputs := make([]call[In, Out], len(jobs)), make([]In, len(jobs))
	for i, j := range jobs {
		calls[i], _ = j.call.(call[In, Out])
		inputs[i] = calls[i].input
	}
	err := tensor.Run(func(s *tensor.Scope) {
		for i, output := range p.networks[device].Pass(ctx, s, between, inputs) {
			tensor.Check(ctx.Err())
			jobs[i].err = passError(device, tensor.Run(func(*tensor.Scope) { calls[i].use(output) }))
		}
	})
	if errors.Is(err, tensor.ErrOutOfMemory) {
		tensor.TrimDevice(device)
	}
	return passError(device, err)
}

func passError(device tensor.Device, err error) error {
	if err == nil {
		return nil
	}
	return &PassError{device, err}
}

// Closed reports whether Close has been called.
func (p *Pool[In, Out]) Closed() bool { return p.scheduler.stopped() }

// Close refuses the inputs that wait, lets the passes that are under way end, and frees the networks.
// Closing again does nothing.
func (p *Pool[In, Out]) Close() {
	p.closing.Do(func() {
		p.scheduler.stop()
		for _, network := range p.networks {
			network.Close()
		}
		for _, l := range p.scheduler.whole {
			tensor.TrimDevice(l.device)
		}
		tensor.TrimMemory()
	})
}
