package parallel

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"
	"golang.org/x/sync/errgroup"

	"lingmess/internal/tensor"
)

var errClosed = errors.New("the replicas are closed")

// An Option changes how NewReplicas sets up.
type Option func(*settings)

type settings struct {
	threads    int
	group      Group
	bucketSize int
}

// WithThreads sets how many cores the replicas on the CPU share between them. The default, 0, is all.
func WithThreads(total int) Option { return func(s *settings) { s.threads = total } }

// WithGroup reduces gradients over the replicas of other processes too. Each of them must then make the same calls
// of NewReplicas, Gradients and Update, in the same order, on a model of float32 variables. A nil group is none.
func WithGroup(group Group) Option { return func(s *settings) { s.group = group } }

// Replicas holds one copy of a model for each device, each with an OS thread of its own. This is data parallelism,
// as in PyTorch's DataParallel, or with a [Group] its DistributedDataParallel.
//
// A training step is a call of [Replicas.Gradients] and one of [Replicas.Update]. Only replica 0 needs an optimiser.
// Calls from several goroutines take turns, so a callback may call Len, Model and Store, but no other method.
type Replicas[M any] struct {
	models     []M
	replicas   []*replica
	ranks      ranks
	bucketSize int

	mutex  sync.Mutex
	closed bool
}

// NewReplicas calls build for each device in turn, on that replica's thread, and then gives every replica the
// weights of replica 0 (in a group, of rank 0's). build must keep all the model's weights in the store that it gets.
func NewReplicas[M any](devices []gotch.Device, build func(vs *nn.VarStore) (M, error), opts ...Option) (*Replicas[M], error) {
	config := settings{bucketSize: defaultBucketSize}
	for _, opt := range opts {
		if opt != nil {
			opt(&config)
		}
	}
	r := &Replicas[M]{ranks: newRanks(config.group), bucketSize: config.bucketSize}
	err := r.ranks.shareFailure(r.start(devices, config.threads, build))
	if err == nil {
		err = r.replicas[0].run(func(s *tensor.Scope) { r.ranks.broadcastWeights(s, r.replicas[0].variables(), r.bucketSize) })
	}
	if err == nil {
		err = r.copyWeights()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Replicas[M]) start(devices []gotch.Device, cores int, build func(vs *nn.VarStore) (M, error)) error {
	if cores < 0 {
		return fmt.Errorf("cannot run on %d threads", cores)
	}
	if build == nil {
		return errors.New("the function that builds the model is nil")
	}
	targets, err := existing(devices...)
	if err != nil {
		return err
	}
	for i, threads := range tensor.ShareCores(targets, cores) {
		next, err := newReplica(i, targets[i], threads)
		if err != nil {
			return err
		}
		r.replicas = append(r.replicas, next)
		err = next.run(func(*tensor.Scope) {
			model, err := build(next.store)
			tensor.Check(err)
			r.models = append(r.models, model)
			checkSameVariables(r.replicas[0].variables(), next.variables())
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Len counts the replicas of this process.
func (r *Replicas[M]) Len() int { return len(r.replicas) }

// Model returns what build made for replica i.
func (r *Replicas[M]) Model(i int) M { return r.models[i] }

// Store returns the variables of replica i. They last until Close.
func (r *Replicas[M]) Store(i int) *nn.VarStore { return r.replicas[i].store }

// Close waits for a running call, frees the stores and the GPUs' caches, and stops the threads. Closing again does nothing.
func (r *Replicas[M]) Close() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.closed {
		r.closed = true
		for _, replica := range r.replicas {
			replica.close()
		}
	}
}

// Run calls work for all replicas at once, each on its own thread, and waits for them all. The first error or panic
// cancels the context of the others, and is returned with the name of its device.
func (r *Replicas[M]) Run(ctx context.Context, work func(ctx context.Context, replica int, model M) error) error {
	return r.exclusively(func() error {
		return r.each(ctx, func(ctx context.Context, _ *tensor.Scope, i int) { tensor.Check(work(ctx, i, r.models[i])) })
	})
}

// Gradients leaves the gradient of a whole batch in the variables of replica 0, in place of any earlier one.
//
// shares[i] is how much of the batch replica i has, in whatever the loss is a mean over: documents, say, or tokens.
// backward is called as Run calls work, except for a share of 0, and must leave the gradient gᵢ of the mean loss over
// that share. The result is Σ sharesᵢ·gᵢ / Σ sharesᵢ, over all replicas of all ranks, added in a fixed order.
// A variable that no replica has a gradient for is left without one.
//
// After an error no replica has gradients. If backward fails or ctx ends on one rank, every rank returns an error.
func (r *Replicas[M]) Gradients(ctx context.Context, shares []float64, backward func(ctx context.Context, replica int, model M) error) error {
	return r.exclusively(func() error {
		err := checkShares(shares, r.Len())
		if err == nil {
			err = r.each(ctx, func(ctx context.Context, s *tensor.Scope, i int) {
				r.replicas[i].clearGradients(s)
				if shares[i] > 0 {
					tensor.Check(backward(ctx, i, r.models[i]))
				}
			})
		}
		if err = r.ranks.shareFailure(err); err == nil {
			err = r.replicas[0].run(func(s *tensor.Scope) { reduce(s, r.replicas, r.ranks, shares, r.bucketSize) })
		}
		spent := r.replicas[1:]
		if err != nil {
			spent = r.replicas
		}
		for _, replica := range spent {
			err = errors.Join(err, replica.run(replica.clearGradients))
		}
		return err
	})
}

// Update calls step, which is usually the optimiser's, on the thread of replica 0, and copies that replica's
// variables to the others. The copy follows even if step fails or ctx ends meanwhile, so replicas never differ.
// Ranks exchange nothing here: they stay equal by taking the same step from the same gradient.
func (r *Replicas[M]) Update(ctx context.Context, step func(model M, vs *nn.VarStore) error) error {
	return r.exclusively(func() error {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := r.replicas[0].run(func(*tensor.Scope) { tensor.Check(step(r.models[0], r.Store(0))) })
		return errors.Join(err, r.copyWeights())
	})
}

func (r *Replicas[M]) copyWeights() error {
	return r.each(context.Background(), func(_ context.Context, s *tensor.Scope, i int) {
		if i > 0 {
			r.replicas[i].copyWeights(s, r.replicas[0])
		}
	})
}

func (r *Replicas[M]) exclusively(call func() error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed {
		return errClosed
	}
	err := call()
	if err != nil { // A callback that ran out of memory may say so in gotch's words, or in its own.
		for _, replica := range r.replicas {
			tensor.TrimDevice(replica.device)
		}
	}
	return err
}

func (r *Replicas[M]) each(ctx context.Context, work func(ctx context.Context, s *tensor.Scope, i int)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	workers, ctx := errgroup.WithContext(ctx)
	for i, replica := range r.replicas {
		workers.Go(func() error { return replica.run(func(s *tensor.Scope) { work(ctx, s, i) }) })
	}
	return workers.Wait()
}

func checkShares(shares []float64, replicas int) error {
	if len(shares) != replicas {
		return fmt.Errorf("%d shares were given for %d replicas", len(shares), replicas)
	}
	for i, share := range shares {
		if !isFiniteNonNegative(share) {
			return fmt.Errorf("the share of replica %d is %v: it must be finite and not negative", i, share)
		}
	}
	return nil
}
