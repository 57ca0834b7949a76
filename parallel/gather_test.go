package parallel

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor"
)

// counting holds 1, 2, 3…
func counting(s *tensor.Scope, shape ...int) tensor.Tensor {
	x := s.Empty(tensor.CPU, tensor.Float32, shape...)
	values := tensor.Memory[float32](x)
	for i := range values {
		values[i] = float32(i + 1)
	}
	return x
}

func export(t testing.TB, build func(s *tensor.Scope) tensor.Tensor) (x *ts.Tensor) {
	t.Helper()
	require.NoError(t, tensor.Run(func(s *tensor.Scope) { x = build(s).Export() }))
	t.Cleanup(func() { tensor.Drop(x) })
	return x
}

func countingTensor(t testing.TB, shape ...int) *ts.Tensor {
	return export(t, func(s *tensor.Scope) tensor.Tensor { return counting(s, shape...) })
}

func valuesOf[T tensor.Element](t *testing.T, x *ts.Tensor) (values []T) {
	t.Helper()
	require.NoError(t, tensor.Run(func(s *tensor.Scope) { values = tensor.Values[T](s, s.Borrow(x, "a result")) }))
	return values
}

func mustGather(t *testing.T, padding float64, parts ...*ts.Tensor) *Gathered {
	t.Helper()
	gathered, err := Gather(parts, gotch.CPU, padding)
	require.NoError(t, err)
	t.Cleanup(gathered.Drop)
	return gathered
}

func TestGatherPadsSpanScores(t *testing.T) {
	checkNoLeak(t)
	sides := []int{482, 451}
	g := mustGather(t, math.Inf(-1), countingTensor(t, 1, 482, 482), countingTensor(t, 1, 451, 451))
	assert.Equal(t, []int64{2, 482, 482}, g.Values.MustSize())
	assert.Equal(t, []int64{2, 482, 482}, g.Mask.MustSize())
	assert.Equal(t, gotch.Bool, g.Mask.DType())
	assert.Equal(t, [][]int{{482, 482}, {451, 451}}, g.Lengths)

	mask := valuesOf[bool](t, g.Mask)
	for i, value := range valuesOf[float32](t, g.Values) {
		side, row, column := sides[i/(482*482)], i/482%482, i%482
		want, own := float32(math.Inf(-1)), row < side && column < side
		if own {
			want = float32(row*side + column + 1)
		}
		if value != want || mask[i] != own {
			require.Failf(t, "wrong element", "%d is %v (mask %v), not %v", i, value, mask[i], want)
		}
	}
}

func TestGatherShapes(t *testing.T) {
	of := func(shape ...int) *ts.Tensor { return countingTensor(t, shape...) }
	for name, c := range map[string]struct {
		parts  []*ts.Tensor
		shape  []int64
		values []float32
		sizes  []int
	}{
		"scalars":       {[]*ts.Tensor{of(), nil, of()}, []int64{2}, []float32{1, 1}, []int{1, 0, 1}},
		"one scalar":    {[]*ts.Tensor{of()}, []int64{1}, []float32{1}, []int{1}},
		"vectors":       {[]*ts.Tensor{of(2), of(1)}, []int64{3}, []float32{1, 2, 1}, []int{2, 1}},
		"crossed sizes": {[]*ts.Tensor{of(1, 1, 2), of(1, 2, 1)}, []int64{2, 2, 2}, []float32{1, 2, 9, 9, 1, 9, 2, 9}, []int{1, 1}},
		"no spans":      {[]*ts.Tensor{of(2, 0), of(1, 1)}, []int64{3, 1}, []float32{9, 9, 1}, []int{2, 1}},
		"no rows":       {[]*ts.Tensor{of(0, 1), of(1, 2)}, []int64{1, 2}, []float32{1, 2}, []int{0, 1}},
	} {
		g := mustGather(t, 9, c.parts...)
		assert.Equal(t, c.shape, g.Values.MustSize(), name)
		assert.Equal(t, c.values, valuesOf[float32](t, g.Values), name)
		assert.Equal(t, c.sizes, g.Sizes, name)
		assert.Len(t, g.Lengths, int(c.shape[0]), name)
	}
}

func TestGradientsFlowBackThroughGather(t *testing.T) {
	onDevices(t, func(t *testing.T, list string) {
		devices := mustParse(t, list)
		require.NoError(t, tensor.Run(func(s *tensor.Scope) {
			long := s.Leaf(s.To(counting(s, 1, 2, 2), tensor.DeviceOf(devices[0])))
			short := s.Leaf(s.To(counting(s, 1, 2, 1), tensor.DeviceOf(devices[1])))
			g, err := Gather([]*ts.Tensor{s.Lend(long), s.Lend(short)}, devices[0], -1)
			tensor.Check(err)
			defer g.Drop()
			s.Backward(s.Sum(s.Mul(s.Borrow(g.Values, "the batch"), s.To(counting(s, 2, 2, 2), long.Device()))))
			assert.Equal(t, []float32{1, 2, 3, 4}, tensor.Values[float32](s, s.Grad(long)))
			assert.Equal(t, []float32{5, 7}, tensor.Values[float32](s, s.Grad(short)))
		}))
	})
}

func TestGatherIntegers(t *testing.T) {
	ids := func(values ...int) *ts.Tensor {
		return export(t, func(s *tensor.Scope) tensor.Tensor { return tensor.Of(s, tensor.CPU, values, 1, len(values)) })
	}
	parts := []*ts.Tensor{ids(1<<60+1, 2), ids(3)}
	g := mustGather(t, -100, parts...)
	assert.Equal(t, gotch.Int64, g.Values.DType())
	assert.Equal(t, []int{1<<60 + 1, 2, 3, -100}, valuesOf[int](t, g.Values))

	for _, padding := range []float64{0.5, math.NaN(), math.Inf(-1)} {
		_, err := Gather(parts, gotch.CPU, padding)
		assert.ErrorContains(t, err, "cannot pad Int64 tensors")
	}
}

func TestGatherErrors(t *testing.T) {
	checkNoLeak(t)
	row, dropped := countingTensor(t, 1, 2), countingTensor(t, 1, 2)
	tensor.Drop(dropped)
	double := export(t, func(s *tensor.Scope) tensor.Tensor { return s.Cast(counting(s, 1, 2), tensor.Float64) })
	for message, parts := range map[string][]*ts.Tensor{
		"ranks: part 0 on cpu is Float [1 2], but part 2 on cpu is Float [2]":    {row, nil, countingTensor(t, 2)},
		"types: part 0 on cpu is Float [1 2], but part 1 on cpu is Double [1 2]": {row, double},
		"part 1 is nil, dropped or undefined":                                    {row, dropped},
		"no tensor to gather":                                                    {nil},
	} {
		_, err := Gather(parts, gotch.CPU, 0)
		assert.ErrorContains(t, err, message)
	}
	_, err := Gather([]*ts.Tensor{row}, gotch.CudaBuilder(999), 0)
	assert.ErrorContains(t, err, "cuda:999 does not exist")
}
