package encoder

import (
	"slices"

	"lingmess/internal/tensor"
)

// attention is multi-head self-attention within each segment, and within a sliding window if it has one.
type attention struct {
	heads  int
	radius int // of the sliding window; 0 for full attention

	queryKeyValue *tensor.Linear // whose precision it follows
}

func newAttention(c Config, layer int, queryKeyValue *tensor.Linear) attention {
	a := attention{heads: c.Heads, queryKeyValue: queryKeyValue}
	if c.Banded() {
		a.radius = c.radius[layer]
	}
	return a
}

// attend maps queries, keys and values, [tokens, 3 × hidden], to [tokens, hidden].
func (a attention) attend(s *tensor.Scope, qkv tensor.Tensor, b *batch, drop dropouts) tensor.Tensor {
	dropout, device := drop.attention, qkv.Device()
	switch {
	case dropout.Rate == 0 && a.queryKeyValue.InInt8():
		return s.AttendSegmentsInInt16(qkv, b.segments, a.heads, a.radius)
	case dropout.Rate == 0 && tensor.KernelsTake(qkv):
		return s.AttendSegments(qkv, b.segments, a.heads, a.radius)
	case dropout.Rate == 0 && tensor.FlashTakes(qkv, a.heads):
		return s.AttendFlash(qkv, b.boundaries(device), a.heads, a.radius)
	case a.radius > 0 && !tensor.HasKernels(device) && (!tensor.LikeGPU(device) || a.slides(slices.Max(b.segments))):
		return s.AttendBand(qkv, b.band(device, a.radius), a.heads, dropout)
	}
	return eachSegment(s, qkv, b, func(s *tensor.Scope, i int, qkv, mask tensor.Tensor) tensor.Tensor {
		if tokens := qkv.Shape()[1]; a.slides(tokens) { // Only a CPU comes here, with one segment.
			return s.AttendBand(s.Reshape(qkv, tokens, -1), s.Band(device, []int{tokens}, a.radius), a.heads, dropout.At(i))
		}
		q, k, v := splitHeads(s, qkv, a.heads)
		return mergeHeads(s, s.Attention(q, k, v, mask, dropout.At(i)))
	})
}

// slides reports whether the window hides any token of a segment from another.
func (a attention) slides(tokens int) bool { return a.radius > 0 && tokens > a.radius+1 }

// eachSegment applies attend to the segments of qkv, as [segments, tokens, 3 × hidden], and joins the results.
// A GPU takes them in a few padded groups, with a mask of the keys. A CPU is faster one at a time, with no mask.
func eachSegment(s *tensor.Scope, qkv tensor.Tensor, b *batch, attend func(s *tensor.Scope, i int, qkv, mask tensor.Tensor) tensor.Tensor) tensor.Tensor {
	if device := qkv.Device(); tensor.LikeGPU(device) {
		return s.EachGroup(b.groups(device), qkv, attend)
	}
	attended := make([]tensor.Tensor, len(b.segments))
	for i, segment := range s.Split(qkv, 0, b.segments...) {
		attended[i] = s.Within(func(s *tensor.Scope) tensor.Tensor {
			return s.Reshape(attend(s, i, s.Unsqueeze(segment, 0), tensor.Tensor{}), b.segments[i], -1)
		})
	}
	return s.Cast(s.Cat(0, attended...), qkv.DType()) // Autocast gives bfloat16, which the kernels do not take.
}

// splitHeads views qkv, [segments, tokens, 3 × hidden], as three of [segments, heads, tokens, width].
func splitHeads(s *tensor.Scope, qkv tensor.Tensor, heads int) (q, k, v tensor.Tensor) {
	shape := qkv.Shape()
	parts := s.Chunk(s.Reshape(qkv, shape[0], shape[1], 3*heads, -1), 2, 3)
	return s.Permute(parts[0], 0, 2, 1, 3), s.Permute(parts[1], 0, 2, 1, 3), s.Permute(parts[2], 0, 2, 1, 3)
}

// mergeHeads turns [segments, heads, tokens, width] into [segments, tokens, hidden].
func mergeHeads(s *tensor.Scope, x tensor.Tensor) tensor.Tensor {
	shape := x.Shape()
	return s.Reshape(s.Permute(x, 0, 2, 1, 3), shape[0], shape[2], -1)
}
