package tensor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/tensor/shim"
)

// withEachKernelSet runs a test with each set that this processor has.
func withEachKernelSet(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	best := instructions
	defer func() { instructions = best }()
	for i, name := range []string{"AVX2", "AVX512", "VNNI"} {
		t.Run(name, func(t *testing.T) {
			if instructions = shim.AVX2 + shim.Instructions(i); instructions > best {
				t.Skip("this processor lacks the instructions")
			}
			test(t)
		})
	}
}

func relativeError(s *Scope, want, got Tensor) float64 {
	return math.Sqrt(s.Item(s.SumOfSquares(s.Sub(got, want))) / s.Item(s.SumOfSquares(want)))
}

// layerFile holds one dense layer, and a LayerNorm of its outputs. value gives each weight by its place.
type layerFile struct {
	in, out int
	value   func(name string, i int) float32
}

func randomLayer(in, out int) layerFile {
	return layerFile{in, out, func(name string, i int) float32 {
		return float32(rand.New(rand.NewPCG(uint64(len(name)), uint64(i))).NormFloat64() / 8)
	}}
}

func (f layerFile) Shape(name string) ([]int64, bool) {
	if strings.HasSuffix(name, "dense.weight") {
		return []int64{int64(f.out), int64(f.in)}, true
	}
	return []int64{int64(f.out)}, true
}

func (f layerFile) Read(name string, dst []float32) error {
	for i := range dst {
		dst[i] = f.value(name, i)
	}
	return nil
}

// load makes the file's layers twice: as for training, and frozen.
func (f layerFile) load(tb testing.TB, s *Scope, dtype DType) (plain, frozen MLP) {
	tb.Helper()
	owner := &Frozen{Device: CPU, DType: dtype}
	tb.Cleanup(owner.Close)
	build := func(frozen *Frozen) MLP {
		p := freshParams(tb, s)
		p.Weights, p.Frozen = f, frozen
		return p.MLP("mlp", f.in, f.out, 0, 1e-5)
	}
	s.RecordGradients(false)
	return build(nil), build(owner)
}

func randomRows(tb testing.TB, s *Scope, rows, width int) Tensor {
	tb.Helper()
	return s.Detach(freshParams(tb, s).New("x", Normal{Deviation: 1}, rows, width))
}

func TestFrozenLayersAgreeWithPlainOnes(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		for dtype, tolerance := range map[DType]float64{Float32: 2e-6, Int8: 0.04} {
			for _, c := range [][3]int{{50, 3, 1}, {5, 64, 64}, {97, 200, 333}, {200, 1100, 48}, {8, 2200, 80}} {
				run(t, func(s *Scope) {
					plain, frozen := randomLayer(c[1], c[2]).load(t, s, dtype)
					x := randomRows(t, s, c[0], c[1])
					linear := inLibtorch(func() Tensor { return s.Linear(plain.dense, x) })()
					mlp := inLibtorch(func() Tensor { return s.MLP(plain, x, Dropout{}) })()
					assert.Less(t, relativeError(s, linear, s.Linear(frozen.dense, x)), tolerance, "%v, %v", dtype, c)
					assert.Less(t, relativeError(s, mlp, s.MLP(frozen, x, Dropout{})), tolerance, "%v, %v", dtype, c)
				})
			}
		}
	})
}

func TestAFusedFeedForwardEqualsItsSteps(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		for _, dtype := range []DType{Float32, Int8} {
			for _, wide := range []int{64, 100, 192} {
				run(t, func(s *Scope) {
					_, first := randomLayer(40, wide).load(t, s, dtype)
					_, second := randomLayer(wide, 24).load(t, s, dtype)
					x := randomRows(t, s, 101, 40)
					want := s.Linear(second.dense, s.activate(first.dense, x))
					assert.Equal(t, Values[float32](s, want), Values[float32](s, s.FeedForward(first.dense, second.dense, x)), "%v, %d", dtype, wide)
				})
			}
		}
	})
}

func TestFrozenLayersRefuseRowsOfAnotherWidth(t *testing.T) {
	assert.Error(t, Run(func(s *Scope) {
		_, frozen := randomLayer(8, 8).load(t, s, Float32)
		s.Linear(frozen.dense, s.Full(CPU, Float32, 1, 2, 7))
	}))
}

func TestARowsResultDependsOnNeitherItsBatchNorTheThreads(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		for _, dtype := range []DType{Float32, Int8} {
			var frozen MLP
			var want []float32
			run(t, func(s *Scope) {
				_, frozen = randomLayer(600, 80).load(t, s, dtype)
				want = Values[float32](s, s.MLP(frozen, randomRows(t, s, 300, 600), Dropout{}))
			})
			for threads, rows := range map[int]int{1: 1, 2: 100, 3: 250, 5: 299} {
				worker, err := NewWorker(threads)
				require.NoError(t, err)
				if threads > 2 {
					require.NoError(t, worker.LeadTeam())
				}
				require.NoError(t, worker.Run(func(s *Scope) {
					last := s.Narrow(randomRows(t, s, 300, 600), 0, 300-rows, rows)
					assert.True(t, slices.Equal(want[(300-rows)*80:], Values[float32](s, s.MLP(frozen, last, Dropout{}))), "%v, %d rows", dtype, rows)
				}))
				worker.Close()
			}
		}
	})
}

// Sums are largest where a row points the way of the weights. They would wrap around, or saturate, by far more than 3%.
func TestInt8SumsDoNotOverflow(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		for filled := 1; filled <= 64; filled++ {
			for _, sign := range []float64{1, -1} {
				pattern := func(i int) float32 { return float32(min(1, max(0, filled-i))) }
				file := layerFile{64, 1, func(name string, i int) float32 {
					if strings.HasSuffix(name, "bias") {
						return 0
					}
					return pattern(i)
				}}
				run(t, func(s *Scope) {
					plain, frozen := file.load(t, s, Int8)
					got := s.Item(s.Linear(frozen.dense, s.Scale(plain.dense.Weight, sign)))
					assert.InEpsilon(t, sign*float64(filled), got, 0.03, "%d ones", filled)
				})
			}
		}
	})
}

func TestInt8TakesRowsOfZerosAndOutliers(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		run(t, func(s *Scope) {
			plain, frozen := randomLayer(128, 16).load(t, s, Int8)
			assert.Equal(t, Values[float32](s, plain.dense.Bias), Values[float32](s, s.Linear(frozen.dense, s.Full(CPU, Float32, 0, 1, 128))))

			// An input that no weight reads may be huge, and the other group keeps its precision.
			file := layerFile{128, 1, func(_ string, i int) float32 { return float32(i / 64) }}
			_, frozen = file.load(t, s, Int8)
			row := slices.Concat([]float32{1e6}, slices.Repeat([]float32{1}, 127))
			assert.InEpsilon(t, 64, s.Item(s.Linear(frozen.dense, Of(s, CPU, row, 1, 128))), 0.03)
		})
	})
}

func TestTheKernelsGELUIsTheExactOne(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		run(t, func(s *Scope) {
			identity := layerFile{1, 1, func(name string, _ int) float32 { return float32(strings.Count(name, "weight")) }}
			_, frozen := identity.load(t, s, Float32)
			xs := []float32{-1e30, 1e30}
			for i := -10_000; i <= 10_000; i++ {
				xs = append(xs, float32(i)/1000)
			}
			for i, got := range Values[float32](s, s.activate(frozen.dense, Of(s, CPU, xs, len(xs), 1))) {
				x := float64(xs[i])
				require.InDelta(t, x*math.Erfc(-x/math.Sqrt2)/2, got, 2e-7*max(1, x), "at %v", x)
			}
		})
	})
}

func TestNormalizeAddsTheSkipFirst(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		run(t, func(s *Scope) {
			plain, frozen := randomLayer(1, 48).load(t, s, Float32)
			skip := s.Softplus(s.Scale(randomRows(t, s, 35, 48), 9))
			want := s.Normalize(plain.norm, randomRows(t, s, 35, 48), skip)
			assert.Less(t, relativeError(s, want, s.Normalize(frozen.norm, randomRows(t, s, 35, 48), skip)), 1e-6)
		})
	})
}

func TestAddRows(t *testing.T) {
	run(t, func(s *Scope) {
		rows := func(rows ...int) Tensor { return Of(s, CPU, rows) }
		a, b := Of(s, CPU, []float32{1, 2, 3, 4}, 2, 2), s.Transpose(Of(s, CPU, []float32{10, 20, 30, 40, 50, 60}, 2, 3))
		assert.Equal(t, []float32{33, 64, 11, 42, 23, 54}, Values[float32](s, s.AddRows(a, rows(1, 0, 1), b, rows(2, 0, 1))))
		assert.Error(t, Run(func(s *Scope) { s.AddRows(a, rows(2), b, rows(0)) }))
	})
}

func BenchmarkLinear(b *testing.B) {
	for _, c := range []struct{ rows, in, out int }{{90, 384, 1536}, {1024, 384, 1536}, {90, 4096, 1024}, {1024, 768, 3072}} {
		require.NoError(b, Run(func(s *Scope) {
			plain, float32s := randomLayer(c.in, c.out).load(b, s, Float32)
			_, int8s := randomLayer(c.in, c.out).load(b, s, Int8)
			x := randomRows(b, s, c.rows, c.in)
			for i, layer := range []MLP{plain, float32s, int8s} {
				b.Run(fmt.Sprintf("%+v/%s", c, []string{"unpacked", "float32", "int8"}[i]), func(b *testing.B) {
					require.NoError(b, Run(func(s *Scope) {
						s.RecordGradients(false)
						for b.Loop() {
							s.Free(s.Linear(layer.dense, x))
						}
					}))
					b.ReportMetric(2e-9*float64(b.N*c.rows*c.in*c.out)/b.Elapsed().Seconds(), "Gop/s")
				})
			}
		}))
	}
}
