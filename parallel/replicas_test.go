package parallel

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"
	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor"
)

// batch splits unevenly in two and in three, and only its last document reaches the rare parameter.
var batch = []document{3, 7, 2, 5, 8, 4, 11}

func oneDeviceGradients(t *testing.T, documents []document) numbers {
	t.Helper()
	vs := nn.NewVarStore(gotch.CPU)
	defer vs.Destroy()
	m, err := seededToy(1)(vs)
	require.NoError(t, err)
	require.NoError(t, m.backward(documents))
	return gradientsOf(t, vs)
}

func scattered(t *testing.T, documents []document, n int) [][]document {
	t.Helper()
	shares, err := Scatter(documents, n)
	require.NoError(t, err)
	return shares
}

func TestGradientsEqualOneDevices(t *testing.T) {
	onDevices(t, func(t *testing.T, list string) {
		for _, bucketSize := range []int{1, 7, 16, defaultBucketSize} {
			r := start(t, list, seededToy(1), withBucketSize(bucketSize))
			for _, documents := range [][]document{batch, batch[:5], batch[:1]} { // Each must replace the last.
				require.NoError(t, toyGradients(t.Context(), r, scattered(t, documents, r.Len())))
				assert.Less(t, relativeError(t, oneDeviceGradients(t, documents), gradientsOf(t, r.Store(0))), 1e-4)
				assert.Empty(t, gradientsOf(t, r.Store(1)))
			}
		}
	})
}

func TestPlainAverageIsWrong(t *testing.T) {
	for _, n := range []int{2, 3} {
		r, shares := start(t, cpus(n), seededToy(1)), scattered(t, batch, n)
		require.NoError(t, r.Gradients(t.Context(), []float64{1, 1, 1}[:n], func(_ context.Context, i int, m *toy) error {
			return m.backward(shares[i])
		}))
		assert.Greater(t, relativeError(t, oneDeviceGradients(t, batch), gradientsOf(t, r.Store(0))), 1e-2)
	}
}

func TestGradientsRepeatToTheBit(t *testing.T) {
	r, shares := start(t, cpus(3), newToy, withBucketSize(16)), scattered(t, batch, 3)
	require.NoError(t, toyGradients(t.Context(), r, shares))
	first := gradientsOf(t, r.Store(0))
	for range 20 {
		require.NoError(t, toyGradients(t.Context(), r, shares))
		require.Equal(t, first, gradientsOf(t, r.Store(0)))
	}
}

func TestIdleReplicaIsNotCalled(t *testing.T) {
	r := start(t, cpus(2), seededToy(1))
	require.NoError(t, toyGradients(t.Context(), r, scattered(t, batch[:4], 2)))
	require.NoError(t, r.Gradients(t.Context(), []float64{0, 7}, func(_ context.Context, i int, m *toy) error {
		assert.Equal(t, 1, i)
		return m.backward(batch)
	}))
	assert.Less(t, relativeError(t, oneDeviceGradients(t, batch), gradientsOf(t, r.Store(0))), 1e-6)
}

func TestOneReplicaKeepsItsGradientsAsTheyAre(t *testing.T) {
	r := start(t, "cpu", seededToy(1))
	require.NoError(t, toyGradients(t.Context(), r, [][]document{batch}))
	assert.Equal(t, oneDeviceGradients(t, batch), gradientsOf(t, r.Store(0)))
}

// A store as gotch users fill it: tied, transposed, double, frozen, integer and empty variables.
func TestAwkwardVariables(t *testing.T) {
	var built atomic.Int64
	r := start(t, cpus(2), func(vs *nn.VarStore) (*nn.VarStore, error) {
		fill := float64(built.Add(1))
		return vs, tensor.Run(func(s *tensor.Scope) {
			add := func(name string, value tensor.Tensor, trainable bool) {
				_, err := vs.Root().Add(name, s.Lend(value), trainable)
				tensor.Check(err)
			}
			tied := s.Full(tensor.CPU, tensor.Float32, fill, 4)
			add("input", tied, true)
			add("output", tied, true)
			add("transposed", s.Transpose(s.Full(tensor.CPU, tensor.Float32, fill, 2, 3)), true)
			add("double", s.Full(tensor.CPU, tensor.Float64, fill, 2), true)
			add("steps", s.Full(tensor.CPU, tensor.Int64, fill), false)
			add("empty", s.Full(tensor.CPU, tensor.Float32, fill, 0, 2), true)
		})
	}, withBucketSize(4))
	assert.Equal(t, weightsOf(t, r.Store(0)), weightsOf(t, r.Store(1)))

	require.NoError(t, r.Gradients(t.Context(), []float64{1, 3}, func(_ context.Context, i int, vs *nn.VarStore) error {
		return tensor.Run(func(s *tensor.Scope) {
			for _, v := range tensor.Variables(vs) {
				if v.RequiresGrad() {
					s.Backward(s.Scale(s.Sum(v.Tensor), []float64{1, 5}[i]))
				}
			}
		})
	}))
	assert.Equal(t, numbers{
		"input": {8, 8, 8, 8}, "output": {8, 8, 8, 8}, "transposed": {4, 4, 4, 4, 4, 4}, "double": {4, 4}, "empty": {},
	}, gradientsOf(t, r.Store(0)))
}

func TestTrainingFollowsOneDevice(t *testing.T) {
	train := func(t *testing.T, list string) *Replicas[*toy] {
		r := start(t, list, seededToy(1))
		for range 5 {
			require.NoError(t, toyGradients(t.Context(), r, scattered(t, batch, r.Len())))
			require.NoError(t, r.Update(t.Context(), descend))
		}
		return r
	}
	want := weightsOf(t, train(t, "cpu").Store(0))
	require.NotEqual(t, want, weightsOf(t, start(t, "cpu", seededToy(1)).Store(0)))
	onDevices(t, func(t *testing.T, list string) {
		r := train(t, list)
		assert.Less(t, relativeError(t, want, weightsOf(t, r.Store(0))), 1e-4)
		for i := range r.Len() {
			assert.Equal(t, weightsOf(t, r.Store(0)), weightsOf(t, r.Store(i)))
		}
	})
}

func TestPredictionsKeepTheirOrder(t *testing.T) {
	predict := func(t *testing.T, list string) (values []float32) {
		r := start(t, list, seededToy(1))
		shares, outputs := scattered(t, batch, r.Len()), make([][]*ts.Tensor, r.Len())
		require.NoError(t, r.Run(t.Context(), func(_ context.Context, i int, m *toy) error {
			return tensor.Run(func(s *tensor.Scope) {
				for _, spans := range shares[i] {
					outputs[i] = append(outputs[i], s.Unsqueeze(m.scores(s, spans), 0).Export())
				}
			})
		}))
		var parts []*ts.Tensor
		for _, output := range outputs {
			parts = append(parts, output...)
		}
		defer tensor.Drop(parts...)
		gathered, err := Gather(parts, gotch.CPU, -1)
		require.NoError(t, err)
		defer gathered.Drop()
		return valuesOf[float32](t, gathered.Values)
	}
	want := predict(t, "cpu")
	onDevices(t, func(t *testing.T, list string) { assert.InDeltaSlice(t, want, predict(t, list), 1e-4) })
}

func TestUpdateKeepsReplicasEqual(t *testing.T) {
	r := start(t, cpus(2), newToy)
	before := weightsOf(t, r.Store(0))
	require.Equal(t, before, weightsOf(t, r.Store(1)))
	require.NoError(t, toyGradients(t.Context(), r, scattered(t, batch, 2)))

	ctx, cancel := context.WithCancel(t.Context())
	assert.ErrorIs(t, r.Update(ctx, func(m *toy, vs *nn.VarStore) error {
		cancel()
		return errors.Join(descend(m, vs), assert.AnError)
	}), assert.AnError)
	after := weightsOf(t, r.Store(0))
	assert.NotEqual(t, before, after)
	assert.Equal(t, after, weightsOf(t, r.Store(1)))

	assert.ErrorIs(t, r.Update(ctx, descend), context.Canceled)
	assert.Equal(t, after, weightsOf(t, r.Store(0)))
}

func TestConcurrentReplicasMeetOnTheirOwnThreads(t *testing.T) {
	var threads []int
	r := start(t, cpus(3), func(*nn.VarStore) (int, error) {
		assert.NotContains(t, threads, syscall.Gettid())
		threads = append(threads, syscall.Gettid())
		return syscall.Gettid(), nil
	})
	for range 10 {
		var all sync.WaitGroup
		all.Add(r.Len())
		require.NoError(t, r.Run(t.Context(), func(_ context.Context, i, thread int) error {
			all.Done()
			all.Wait() // Replicas that took turns would wait here for ever.
			assert.Equal(t, thread, syscall.Gettid())
			assert.Equal(t, thread, r.Model(i))
			return nil
		}))
	}
}

func TestConcurrentFailureCancelsTheOthers(t *testing.T) {
	failures := map[string]func(s *tensor.Scope, m *toy){
		"general error": func(*tensor.Scope, *toy) { tensor.Check(assert.AnError) },
		"libtorch":      func(s *tensor.Scope, m *toy) { s.Add(m.rare, m.neverReached) },
		"panic: boom":   nil,
	}
	onDevices(t, func(t *testing.T, list string) {
		r := start(t, list, seededToy(1))
		last := r.Len() - 1
		for message, fail := range failures {
			live := tensor.Live()
			var cancelled atomic.Int64
			err := r.Gradients(t.Context(), slices.Repeat([]float64{1}, r.Len()), func(ctx context.Context, i int, m *toy) error {
				assert.NoError(t, m.backward(batch))
				if i == last && fail == nil {
					panic("boom")
				}
				return tensor.Run(func(s *tensor.Scope) {
					m.scores(s, 4)
					if i == last {
						fail(s, m)
					}
					<-ctx.Done()
					cancelled.Add(1)
					tensor.Check(ctx.Err())
				})
			})
			require.ErrorContains(t, err, message)
			assert.ErrorContains(t, err, r.replicas[last].name)
			assert.Equal(t, message == "general error", errors.Is(err, assert.AnError))
			assert.EqualValues(t, last, cancelled.Load())
			assert.Equal(t, live, tensor.Live())
			for i := range r.Len() {
				assert.Empty(t, gradientsOf(t, r.Store(i)))
			}
		}
		require.NoError(t, toyGradients(t.Context(), r, scattered(t, batch, r.Len())))
		assert.Less(t, relativeError(t, oneDeviceGradients(t, batch), gradientsOf(t, r.Store(0))), 1e-4)
	})
}

func TestConcurrentCallsTakeTurns(t *testing.T) {
	r, shares := start(t, cpus(2), newToy), scattered(t, batch, 2)
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			for step := range 5 {
				if caller == 0 && step == 3 {
					r.Close()
				}
				if err := errors.Join(toyGradients(t.Context(), r, shares), r.Update(t.Context(), descend)); err != nil {
					assert.ErrorIs(t, err, errClosed)
				}
			}
		})
	}
	callers.Wait()
	assert.ErrorIs(t, r.Update(t.Context(), descend), errClosed)
	assert.True(t, r.Store(0).IsEmpty())
}

func TestBadShares(t *testing.T) {
	r := start(t, cpus(2), newToy)
	for message, shares := range map[string][]float64{
		"1 shares were given for 2 replicas": {1},
		"replica 1 is -1":                    {1, -1},
		"replica 0 is NaN":                   {math.NaN(), 1},
		"replica 1 is +Inf":                  {1, math.Inf(1)},
		"add up to 0":                        {0, 0},
	} {
		err := r.Gradients(t.Context(), shares, func(context.Context, int, *toy) error { return assert.AnError })
		assert.ErrorContains(t, err, message)
	}
}

func TestNewReplicasFailures(t *testing.T) {
	checkNoLeak(t)
	for message, second := range map[string]func(*nn.VarStore) error{
		"replica 1 on cpu: " + assert.AnError.Error(): func(*nn.VarStore) error { return assert.AnError },
		"replica 1 on cpu: panic: boom":               func(*nn.VarStore) error { panic("boom") },
		"the models differ: replica 0 has rare":       func(vs *nn.VarStore) error { return vs.Root().Remove("rare") },
	} {
		var stores []*nn.VarStore
		_, err := NewReplicas(mustParse(t, cpus(3)), func(vs *nn.VarStore) (*toy, error) {
			m, err := newToy(vs)
			if stores = append(stores, vs); len(stores) == 2 {
				err = second(vs)
			}
			return m, err
		})
		assert.ErrorContains(t, err, message)
		for _, vs := range stores {
			assert.True(t, vs.IsEmpty())
		}
	}

	never := func(*nn.VarStore) (*toy, error) { return nil, assert.AnError }
	_, err := NewReplicas(nil, never)
	assert.ErrorIs(t, err, errNoDevices)
	_, err = NewReplicas([]gotch.Device{gotch.CPU, gotch.CudaBuilder(999)}, never)
	assert.ErrorContains(t, err, "cuda:999 does not exist")
	_, err = NewReplicas([]gotch.Device{{}}, never)
	assert.ErrorContains(t, err, "unknown device")
	_, err = NewReplicas([]gotch.Device{gotch.CPU}, never, WithThreads(-1))
	assert.ErrorContains(t, err, "-1 threads")
}

func TestBucketsAreBounded(t *testing.T) {
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		empty := func(shape ...int) tensor.Tensor { return s.Empty(tensor.CPU, tensor.Float32, shape...) }
		var sizes []int
		for _, b := range planBuckets([]tensor.Tensor{empty(), empty(3), {}, empty(10, 3), empty(2, 12)}, 10) {
			sizes = append(sizes, b.size)
		}
		assert.Equal(t, []int{10, 9, 9, 6, 12, 12}, sizes)
	}))
}
