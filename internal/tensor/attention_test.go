package tensor

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// plainAttention is AttendSegments, written with libtorch's kernel and a mask.
func plainAttention(s *Scope, qkv Tensor, segments []int, heads, radius int) Tensor {
	var segmentOf []int
	for segment, length := range segments {
		for range length {
			segmentOf = append(segmentOf, segment)
		}
	}
	tokens := len(segmentOf)
	visible := make([]bool, tokens*tokens)
	for i := range visible {
		query, key := i/tokens, i%tokens
		visible[i] = segmentOf[query] == segmentOf[key] && (radius == 0 || max(query-key, key-query) <= radius)
	}
	parts := s.Chunk(s.Unsqueeze(s.Permute(s.Reshape(qkv, tokens, 3*heads, -1), 1, 0, 2), 0), 1, 3)
	attended := s.Attention(parts[0], parts[1], parts[2], Of(s, CPU, visible, tokens, tokens), Dropout{})
	return s.Reshape(s.Permute(attended, 0, 2, 1, 3), tokens, -1)
}

func TestAttendSegmentsAgreesWithLibtorch(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		for _, c := range []struct {
			segments             []int
			heads, width, radius int
			deviation            float64
		}{
			{[]int{1}, 1, 1, 0, 1}, {[]int{47, 48, 49, 1, 7}, 3, 5, 0, 1}, {[]int{200}, 2, 32, 0, 5}, {[]int{130, 3}, 2, 4, 1, 1},
			{[]int{700}, 2, 8, 30, 1}, {[]int{5, 1200}, 1, 64, 256, 1}, {[]int{60}, 1, 8, 1000, 1}, {[]int{90, 33}, 2, 70, 0, 1},
		} {
			run(t, func(s *Scope) {
				tokens := 0
				for _, length := range c.segments {
					tokens += length
				}
				qkv := freshParams(t, s).New("qkv", Normal{Deviation: c.deviation}, tokens, 3*c.heads*c.width)
				require.True(t, KernelsTake(qkv))
				assertAgree(t, s,
					func() Tensor { return plainAttention(s, qkv, c.segments, c.heads, c.radius) },
					func() Tensor { return s.AttendSegments(qkv, c.segments, c.heads, c.radius) }, []Tensor{qkv},
					3e-5, c) // A deviation of 5 gives scores near 100, whose rounding shows in the gradient.

				want, got := s.AttendSegments(qkv, c.segments, c.heads, c.radius), s.AttendSegmentsInInt16(qkv, c.segments, c.heads, c.radius)
				assert.Less(t, relativeError(s, want, got), 2e-3*c.deviation, "in int16: %v", c)
			})
		}
	})
}

// Where all values are alike, scores and sums are as large as they can be, and attention must return that value.
func TestInt16AttentionDoesNotOverflow(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		for _, width := range []int{1, 32, 128} {
			for _, value := range []float64{0, -3, 1e6} {
				run(t, func(s *Scope) {
					attended := Values[float32](s, s.AttendSegmentsInInt16(s.Full(CPU, Float32, value, 700, 3*width), []int{700}, 1, 0))
					for _, got := range []float32{slices.Min(attended), slices.Max(attended)} {
						assert.InDelta(t, value, got, 1e-3*math.Abs(value), "width %d", width)
					}
				})
			}
		}
	})
}

func TestASegmentsAttentionDoesNotDependOnItsBatch(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		run(t, func(s *Scope) {
			alone := randomRows(t, s, 45, 3*64)
			batch := s.Cat(0, s.Scale(randomRows(t, s, 77, 3*64), 1000), alone)
			for _, attend := range []func(Tensor, []int, int, int) Tensor{s.AttendSegments, s.AttendSegmentsInInt16} {
				assert.Equal(t, Values[float32](s, attend(alone, []int{45}, 2, 0)), Values[float32](s, attend(batch, []int{77, 45}, 2, 0))[77*64:])
			}
		})
	})
}

func BenchmarkAttention(b *testing.B) {
	for _, c := range []struct{ tokens, heads, width, radius int }{{90, 12, 32, 0}, {512, 12, 32, 0}, {512, 12, 64, 0}, {1024, 16, 64, 256}} {
		b.Run(fmt.Sprintf("%+v", c), func(b *testing.B) {
			require.NoError(b, Run(func(s *Scope) {
				qkv := s.Full(CPU, Float32, 1, c.tokens, 3*c.heads*c.width)
				if !KernelsTake(qkv) {
					return
				}
				for b.Loop() {
					s.Free(s.AttendSegments(qkv, []int{c.tokens}, c.heads, c.radius))
				}
			}))
		})
	}
}
