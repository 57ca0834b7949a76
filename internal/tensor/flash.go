package tensor

import (
	"slices"

	"lingmess/internal/tensor/shim"
)

// FlashTakes reports whether libtorch has flash attention for qkv: it is in bfloat16, on a GPU since Ampere.
func FlashTakes(qkv Tensor, heads int) bool {
	if qkv.Device() == CPU {
		return false
	}
	takes, err := shim.FlashTakes(qkv.handle(), heads)
	checkTorch(err)
	return takes
}

// Boundaries tell flash attention where segments lie. All layers can share them.
type Boundaries struct {
	starts  Tensor // [segments + 1]
	longest int
}

// Boundaries takes the lengths of segments that lie end to end.
func (s *Scope) Boundaries(device Device, segments []int) Boundaries {
	starts := make([]int32, len(segments)+1)
	for i, length := range segments {
		starts[i+1] = starts[i] + int32(length)
	}
	return Boundaries{Of(s, device, starts), slices.Max(segments)}
}

// AttendFlash is [Scope.AttendSegments] if [FlashTakes] qkv. It is one kernel, with no mask and no padding.
func (s *Scope) AttendFlash(qkv Tensor, b Boundaries, heads, radius int) Tensor {
	return s.shimOp(func(out *shim.Handle) error {
		return shim.FlashAttention(out, qkv.handle(), b.starts.handle(), b.longest, heads, radius)
	})
}
