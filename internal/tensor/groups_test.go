package tensor

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGroupsAreFewAndHaveLittlePadding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	lengths := make([]int, 1000)
	for i := range lengths {
		lengths[i] = 1 + random.IntN(1<<random.IntN(13))
	}
	groups, grouped := groupRuns(lengths), 0
	assert.LessOrEqual(t, len(groups), 6)
	for _, g := range groups {
		for _, run := range g.runs {
			assert.LessOrEqual(t, lengths[run], g.length)
			assert.LessOrEqual(t, g.length, max(2*lengths[run], shortRun))
			grouped++
		}
	}
	assert.Equal(t, len(lengths), grouped)
}

func TestAttentionInGroupsAgreesWithAMaskOverAllPairs(t *testing.T) {
	const heads, width = 2, 8
	for _, segments := range [][]int{{1}, {47, 48, 49, 1, 7}, {5, 400, 90, 140, 201}} {
		run(t, func(s *Scope) {
			groups := s.Groups(CPU, segments)
			qkv := freshParams(t, s).New("qkv", Normal{Deviation: 1}, groups.places.Len(), 3*heads*width)
			attend := func(s *Scope, _ int, qkv, mask Tensor) Tensor {
				x := s.Chunk(s.Permute(s.Reshape(qkv, qkv.Len(), -1, 3*heads, width), 0, 2, 1, 3), 1, 3)
				return s.Permute(s.Attention(x[0], x[1], x[2], mask, Dropout{}), 0, 2, 1, 3)
			}
			assertAgree(t, s,
				func() Tensor { return plainAttention(s, qkv, segments, heads, 0) },
				func() Tensor { return s.EachGroup(groups, qkv, attend) }, []Tensor{qkv}, 3e-5, segments)
		})
	}
}

func TestEachPairStaysWithinItsRun(t *testing.T) {
	run(t, func(s *Scope) {
		a, b := Of(s, CPU, []float32{1, 2, 3}, 3, 1), Of(s, CPU, []float32{10, 100, 1000}, 3, 1)
		products := s.EachPair(s.Squares(CPU, []int{1, 0, 2}), a, b, (*Scope).MatMul)
		assert.Equal(t, []float32{10, 200, 2000, 300, 3000}, Values[float32](s, products))
	})
}
