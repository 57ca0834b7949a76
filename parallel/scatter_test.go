package parallel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor"
)

func itself(x float64) float64 { return x }

func TestScatter(t *testing.T) {
	for n, want := range map[int][][]int{1: {{1, 2, 3}}, 2: {{1, 2}, {3}}, 5: {{1}, {2}, {3}, {}, {}}} {
		got, err := Scatter([]int{1, 2, 3}, n)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	got, err := Scatter[int](nil, 2)
	require.NoError(t, err)
	assert.Len(t, got, 2)
	_, err = Scatter([]int{1}, 0)
	assert.ErrorContains(t, err, "0 shares")
}

func TestScatterSizes(t *testing.T) {
	items := rand.Perm(20)
	shares, err := ScatterSizes(items, []int{8, 8, 4})
	require.NoError(t, err)
	assert.Equal(t, [][]int{items[:8], items[8:16], items[16:]}, shares)
	assert.Equal(t, 8, cap(shares[0]), "appending to a share must not overwrite the next")

	for _, sizes := range [][]int{nil, {8, 8}, {8, 8, 5}, {21, -1}, {math.MaxInt, math.MaxInt, 22}} {
		_, err := ScatterSizes(items, sizes)
		assert.ErrorContains(t, err, "do not share out a batch of 20")
	}
}

func TestScatterCostBalances(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		costs := make([]float64, random.IntN(30))
		for i := range costs {
			costs[i] = float64(random.IntN(20) * random.IntN(200))
		}
		n := 1 + random.IntN(6)
		shares, err := ScatterCost(costs, n, itself)
		require.NoError(t, err)
		require.Len(t, shares, n)
		require.ElementsMatch(t, costs, slices.Concat(shares...))
		loads := make([]float64, n)
		for i, share := range shares {
			for _, cost := range share {
				loads[i] += cost
			}
		}
		for i, share := range shares { // Moving one item to the cheapest share never helps.
			for _, cost := range share {
				require.True(t, cost == 0 || loads[i]-cost <= slices.Min(loads), "%v", shares)
			}
		}
	}
}

func TestScatterCostEdges(t *testing.T) {
	shares, err := ScatterCost([]string{"a", "b", "c", "d"}, 2, func(string) float64 { return 0 })
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"a", "c"}, {"b", "d"}}, shares)

	for _, cost := range []float64{-1, math.NaN(), math.Inf(1)} {
		_, err := ScatterCost([]float64{1, cost}, 2, itself)
		assert.ErrorContains(t, err, "item 1 costs")
	}
	_, err = ScatterCost([]float64{1}, -1, itself)
	assert.ErrorContains(t, err, "-1 shares")
}

func TestScatterTensorAndGatherAreInverses(t *testing.T) {
	onDevices(t, func(t *testing.T, list string) {
		devices := mustParse(t, list)
		for _, rows := range []int{0, 1, 7} {
			require.NoError(t, tensor.Run(func(s *tensor.Scope) {
				whole := s.Leaf(counting(s, rows, 2))
				shares, err := ScatterTensor(s.Lend(whole), devices)
				tensor.Check(err)
				defer tensor.Drop(shares...)
				for i, share := range shares {
					assert.Equal(t, tensor.DeviceOf(devices[i]), s.Borrow(share, "a share").Device())
				}
				gathered, err := Gather(shares, tensor.CPU.Gotch(), 0)
				tensor.Check(err)
				defer gathered.Drop()
				assert.Equal(t, evenSizes(rows, len(devices)), gathered.Sizes)

				joined := s.Borrow(gathered.Values, "the batch")
				s.Backward(s.Scale(s.SumOfSquares(joined), 0.5))
				assert.Equal(t, tensor.Values[float32](s, whole), tensor.Values[float32](s, joined))
				assert.Equal(t, tensor.Values[float32](s, whole), tensor.Values[float32](s, s.Grad(whole)))
			}))
		}
	})
}

func TestScatterTensorBySizes(t *testing.T) {
	checkNoLeak(t)
	devices, whole := mustParse(t, cpus(3)), countingTensor(t, 5)
	shares, err := ScatterTensor(whole, devices, 1, 0, 4)
	require.NoError(t, err)
	defer tensor.Drop(shares...)
	for i, want := range [][]float32{{1}, {}, {2, 3, 4, 5}} {
		assert.Equal(t, want, valuesOf[float32](t, shares[i]))
	}

	for message, c := range map[string]struct {
		batch *ts.Tensor
		sizes []int
	}{
		"2 sizes were given for 3 devices": {whole, []int{1, 4}},
		"do not share out a batch of 5":    {whole, []int{1, 1, 1}},
		"the batch is a scalar":            {countingTensor(t), nil},
		"the batch is nil":                 {nil, nil},
	} {
		_, err := ScatterTensor(c.batch, devices, c.sizes...)
		assert.ErrorContains(t, err, message)
	}
}
