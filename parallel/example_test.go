package parallel_test

import (
	"context"
	"fmt"
	"math"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"
	"github.com/sugarme/gotch/ts"

	"lingmess/parallel"
)

func ExampleScatter() {
	fmt.Println(parallel.Scatter([]string{"a", "b", "c", "d", "e"}, 3))
	// Output: [[a b] [c d] [e]] <nil>
}

func ExampleScatterCost() {
	lengths := []int{300, 4000, 900, 2500, 200}
	fmt.Println(parallel.ScatterCost(lengths, 2, func(length int) float64 { return float64(length) }))
	// Output: [[4000] [300 900 2500 200]] <nil>
}

func ExampleGather() {
	// Two devices kept different numbers of spans.
	first := ts.MustOnes([]int64{1, 482, 482}, gotch.Float, gotch.CPU)
	defer first.MustDrop()
	second := ts.MustOnes([]int64{1, 451, 451}, gotch.Float, gotch.CPU)
	defer second.MustDrop()

	scores, err := parallel.Gather([]*ts.Tensor{first, second}, gotch.CPU, math.Inf(-1))
	if err != nil {
		fmt.Println(err)
		return
	}
	defer scores.Drop()
	fmt.Println(scores.Values.MustSize(), scores.Lengths)
	// Output: [2 482 482] [[482 482] [451 451]]
}

func ExampleReplicas_Gradients() {
	replicas, err := parallel.NewReplicas([]gotch.Device{gotch.CPU, gotch.CPU}, func(vs *nn.VarStore) (*ts.Tensor, error) {
		return vs.Root().Ones("weight", []int64{1})
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer replicas.Close()

	// The loss is the mean of weight·x, so its gradient is the mean of all four x.
	shares := [][]float32{{1, 2, 3}, {10}}
	err = replicas.Gradients(context.Background(), []float64{3, 1}, func(_ context.Context, i int, weight *ts.Tensor) error {
		loss := ts.MustOfSlice(shares[i]).MustMul(weight, true).MustMean(gotch.Float, true)
		defer loss.MustDrop()
		return loss.Backward()
	})
	gradient := replicas.Model(0).MustGrad(false)
	defer gradient.MustDrop()
	fmt.Println(gradient.Float64Values(), err)
	// Output: [4] <nil>
}
