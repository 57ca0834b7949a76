package tensor

import "lingmess/internal/tensor/shim"

// instructions chooses the project's own kernels. Where they cannot run, libtorch does the same work.
var instructions = shim.BestInstructions()

// HasKernels reports whether the kernels run on a device, which int8 needs: it is a CPU with AVX2.
func HasKernels(device Device) bool { return device == CPU && instructions != shim.None }

// KernelsTake reports whether the kernels can work on x.
func KernelsTake(x Tensor) bool { return HasKernels(x.Device()) && x.DType() == Float32 }

func (s *Scope) product(a, b, bias Tensor) Tensor {
	return s.shimOp(func(out *shim.Handle) error { return instructions.Product(out, a.handle(), b.handle(), bias.handle()) })
}

// AttendSegments is Attention within each segment, for all at once, if [KernelsTake] qkv. That is [tokens, 3 × hidden],
// and the result is [tokens, hidden]. If radius is positive, a token attends only to those at most that far away.
func (s *Scope) AttendSegments(qkv Tensor, segments []int, heads, radius int) Tensor {
	return s.attendSegments(qkv, segments, heads, radius, false)
}

// AttendSegmentsInInt16 is AttendSegments for a layer in int8. It is faster, and right to about one part in a thousand.
func (s *Scope) AttendSegmentsInInt16(qkv Tensor, segments []int, heads, radius int) Tensor {
	return s.attendSegments(qkv, segments, heads, radius, true)
}

func (s *Scope) attendSegments(qkv Tensor, segments []int, heads, radius int, int16s bool) Tensor {
	return s.shimOp(func(out *shim.Handle) error {
		return instructions.AttendSegments(out, qkv.handle(), int64s(segments), heads, radius, int16s)
	})
}

// AddRows is IndexSelect(a, ofA) + IndexSelect(b, ofB). Where the kernels can, it takes one pass.
func (s *Scope) AddRows(a, ofA, b, ofB Tensor) Tensor {
	takes := func(x, rows Tensor) bool {
		return KernelsTake(x) && !x.RequiresGrad() && len(x.Shape()) == 2 && rows.DType() == Int64 && rows.Len() > 0
	}
	if takes(a, ofA) && takes(b, ofB) {
		return s.shimOp(func(out *shim.Handle) error {
			return shim.AddRows(out, a.handle(), int64s(Memory[int](ofA)), b.handle(), int64s(Memory[int](ofB)))
		})
	}
	return s.Within(func(s *Scope) Tensor { return s.Residual(s.IndexSelect(a, ofA), s.IndexSelect(b, ofB)) })
}
