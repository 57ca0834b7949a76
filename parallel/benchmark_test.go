package parallel

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"
	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor"
)

func BenchmarkGather(b *testing.B) {
	parts := []*ts.Tensor{countingTensor(b, 1, 482, 482), countingTensor(b, 1, 451, 451)}
	for b.Loop() {
		gathered, err := Gather(parts, gotch.CPU, 0)
		require.NoError(b, err)
		gathered.Drop()
	}
}

// BenchmarkStep measures what replicas add to a step of a 100 MB model: reducing gradients and copying weights.
func BenchmarkStep(b *testing.B) {
	const layers, width = 25, 1000
	build := func(vs *nn.VarStore) (weights []tensor.Tensor, err error) {
		err = tensor.Run(func(s *tensor.Scope) {
			for i := range layers {
				weights = append(weights, tensor.Params{Scope: s, Path: vs.Root()}.New(fmt.Sprint(i), tensor.Normal{}, width, width))
			}
		})
		return weights, err
	}
	for _, n := range []int{1, 2} {
		b.Run(cpus(n), func(b *testing.B) {
			r := start(b, cpus(n), build)
			for b.Loop() {
				require.NoError(b, r.Gradients(b.Context(), []float64{2, 1}[:n], func(_ context.Context, _ int, weights []tensor.Tensor) error {
					return tensor.Run(func(s *tensor.Scope) {
						for _, weight := range weights {
							s.SetGrad(weight, s.Detach(weight)) // A gradient that costs nothing to compute.
						}
					})
				}))
				require.NoError(b, r.Update(b.Context(), func([]tensor.Tensor, *nn.VarStore) error { return nil }))
			}
		})
	}
}
