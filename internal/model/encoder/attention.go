package encoder

import "lingmess/internal/tensor"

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
	case device != tensor.CPU || a.radius > 0 && !tensor.HasKernels(device):
		return s.AttendBand(qkv, b.band(device, a.radius), a.heads, dropout)
	}
	// A CPU is faster one segment at a time, with no mask between them.
	return eachSegment(s, qkv, b, func(i int, qkv tensor.Tensor) tensor.Tensor {
		if tokens := b.segments[i]; a.radius > 0 && tokens > a.radius+1 {
			return s.AttendBand(qkv, s.Band(device, []int{tokens}, a.radius), a.heads, dropout.At(i))
		}
		q, k, v := splitHeads(s, qkv, a.heads)
		attended := s.Attention(s.Unsqueeze(q, 0), s.Unsqueeze(k, 0), s.Unsqueeze(v, 0), tensor.Tensor{}, dropout.At(i))
		return mergeHeads(s, s.Select(attended, 0, 0))
	})
}

// eachSegment applies attend to the rows of each segment, and joins the results.
func eachSegment(s *tensor.Scope, qkv tensor.Tensor, b *batch, attend func(i int, qkv tensor.Tensor) tensor.Tensor) tensor.Tensor {
	attended := make([]tensor.Tensor, len(b.segments))
	for i, segment := range s.Split(qkv, 0, b.segments...) {
		attended[i] = attend(i, segment)
	}
	return s.Cast(s.Cat(0, attended...), qkv.DType()) // Autocast gives bfloat16, which the kernels do not take.
}

// splitHeads views qkv, [tokens, 3 × hidden], as three of [heads, tokens, width].
func splitHeads(s *tensor.Scope, qkv tensor.Tensor, heads int) (q, k, v tensor.Tensor) {
	parts := s.Chunk(s.Reshape(qkv, qkv.Len(), 3*heads, -1), 1, 3)
	return s.Permute(parts[0], 1, 0, 2), s.Permute(parts[1], 1, 0, 2), s.Permute(parts[2], 1, 0, 2)
}

// mergeHeads turns [heads, tokens, width] into [tokens, hidden].
func mergeHeads(s *tensor.Scope, x tensor.Tensor) tensor.Tensor {
	return s.Reshape(s.Permute(x, 1, 0, 2), x.Shape()[1], -1)
}
