package tensor

import (
	"slices"

	"github.com/sugarme/gotch/libtch"
)

// queryBlock is how many queries share one stretch of keys. Each computes queryBlock−1 scores that the mask discards.
const queryBlock = 64

// A Band says which tokens may attend to which, among segments that lie end to end. Those pairs are near the diagonal of
// [tokens, tokens], so they are covered by blocks of queries, each with a stretch of keys. All layers can share one.
type Band struct {
	tokens, block, blocks int
	margin                int    // keys before a block, and after it
	mask                  Tensor // [blocks, 1, block, stretch]
}

func (b Band) spare() int { return b.blocks*b.block - b.tokens }

// queries cuts the first axis of x, the tokens, into [blocks, block].
func (b Band) queries(s *Scope, x Tensor) Tensor {
	return s.Reshape(s.PadRows(x, 0, b.spare()), append([]int{b.blocks, b.block}, x.Shape()[1:]...)...)
}

// keys views the first axis of x as the blocks' stretches, which overlap. The tokens of a stretch become the last axis.
func (b Band) keys(s *Scope, x Tensor) Tensor {
	return s.Unfold(s.PadRows(x, b.margin, b.margin+b.spare()), 0, b.block+2*b.margin, b.block)
}

// Band lets a token attend to those of its own segment that are at most radius away. The mask grows with the radius, so
// for full attention see [Groups].
func (s *Scope) Band(device Device, segments []int, radius int) Band {
	var numbers []int32 // of each token's segment. Padding gets 0: it attends to padding, so no row of the softmax is empty.
	for i, length := range segments {
		numbers = append(numbers, slices.Repeat([]int32{int32(i + 1)}, length)...)
	}
	radius = min(radius, slices.Max(segments)-1)
	// The margin is rounded up, or libtorch would copy the mask to align its rows for a GPU.
	b := Band{tokens: len(numbers), block: queryBlock, margin: (radius + 7) / 8 * 8}
	if b.tokens <= b.block+2*b.margin { // One block of all tokens is no more work.
		b.block, b.margin = b.tokens, 0
	}
	b.blocks = (b.tokens + b.block - 1) / b.block
	b.mask = s.Within(func(s *Scope) Tensor {
		segment := Of(s, device, numbers)
		mask := s.Equal(s.Unsqueeze(b.queries(s, segment), 2), s.Unsqueeze(b.keys(s, segment), 1)) // [blocks, block, stretch]
		mask = s.op(func(out *libtch.Ctensor) { libtch.AtgTriu(out, mask.c, int64(b.margin-radius)) })
		mask = s.op(func(out *libtch.Ctensor) { libtch.AtgTril(out, mask.c, int64(b.margin+radius)) })
		return s.Unsqueeze(mask, 1)
	})
	return b
}

// AttendBand is [Scope.Attention] within a band, in one call however many segments it has, and in time and memory linear
// in their length. qkv is [tokens, 3 × hidden], and the result is [tokens, hidden].
func (s *Scope) AttendBand(qkv Tensor, b Band, heads int, dropout Dropout) Tensor {
	return s.Within(func(s *Scope) Tensor {
		x := s.Chunk(s.Reshape(qkv, b.tokens, 3*heads, -1), 1, 3)                // each [tokens, heads, width]
		q := s.Permute(b.queries(s, x[0]), 0, 2, 1, 3)                           // [blocks, heads, block, width]
		k, v := s.Transpose(b.keys(s, x[1])), s.Transpose(b.keys(s, x[2]))       // [blocks, heads, stretch, width]
		attended := s.Permute(s.Attention(q, k, v, b.mask, dropout), 0, 2, 1, 3) // [blocks, block, heads, width]
		return s.Narrow(s.Reshape(attended, b.blocks*b.block, -1), 0, 0, b.tokens)
	})
}
