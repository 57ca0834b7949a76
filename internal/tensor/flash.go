package tensor

import (
	"slices"

	"github.com/sugarme/gotch/libtch"

	"lingmess/internal/tensor/shim"
)

// Segments say where segments that lie end to end begin. All layers can share them.
type Segments struct {
	starts  Tensor // [segments + 1]
	longest int
}

// Segments takes their lengths.
func (s *Scope) Segments(device Device, lengths []int) Segments {
	starts := make([]int32, len(lengths)+1)
	for i, length := range lengths {
		starts[i+1] = starts[i] + int32(length)
	}
	return Segments{Of(s, device, starts), slices.Max(lengths)}
}

// FlashAttention is [Scope.AttendSegments] on a GPU in bfloat16, with no mask and no padding. It gives no tensor if libtorch
// has no such kernel for the GPU or for the width of a head.
func (s *Scope) FlashAttention(qkv Tensor, segments Segments, heads int) Tensor {
	x := s.Chunk(s.Reshape(qkv, qkv.Len(), 3*heads, -1), 1, 3) // each [tokens, heads, width]
	var out shim.Handle
	checkTorch(shim.FlashAttention(&out, x[0].handle(), x[1].handle(), x[2].handle(), segments.starts.handle(), segments.longest))
	if out == nil {
		return Tensor{}
	}
	return s.Reshape(s.own(libtch.Ctensor(out)), qkv.Len(), -1)
}
