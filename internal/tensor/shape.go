package tensor

import (
	"slices"

	"github.com/sugarme/gotch/libtch"

	"lingmess/internal/tensor/shim"
)

// Empty makes a tensor whose values are not set.
func (s *Scope) Empty(device Device, dtype DType, shape ...int) Tensor {
	return s.op(func(out *libtch.Ctensor) {
		libtch.AtgEmpty(out, int64s(shape), len(shape), int32(dtype), int32(device))
	})
}

// Full makes a tensor of one value.
func (s *Scope) Full(device Device, dtype DType, value float64, shape ...int) Tensor {
	return s.scalarOp(value, func(out *libtch.Ctensor, value libtch.Cscalar) {
		libtch.AtgFull(out, int64s(shape), len(shape), value, int32(dtype), int32(device))
	})
}

// To moves x to a device, or shares it if it is there.
func (s *Scope) To(x Tensor, device Device) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgTo(out, x.c, int32(device)) })
}

// Cast converts x, or shares it if it has that type.
func (s *Scope) Cast(x Tensor, dtype DType) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgTotype(out, x.c, int32(dtype)) })
}

// Contiguous lays x out in row-major order.
func (s *Scope) Contiguous(x Tensor) Tensor { return s.unary(libtch.AtgContiguous, x) }

// Copy overwrites dst with src, across devices and types.
func (s *Scope) Copy(dst, src Tensor) {
	libtch.AtCopy_(dst.c, src.c)
	checkLast()
}

// Reshape gives x a new shape; one size may be -1.
func (s *Scope) Reshape(x Tensor, shape ...int) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgReshape(out, x.c, int64s(shape), len(shape)) })
}

// Unsqueeze inserts an axis of size 1.
func (s *Scope) Unsqueeze(x Tensor, axis int) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgUnsqueeze(out, x.c, int64(axis)) })
}

// Permute reorders the axes.
func (s *Scope) Permute(x Tensor, axes ...int) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgPermute(out, x.c, int64s(axes), len(axes)) })
}

// Transpose swaps the last two axes.
func (s *Scope) Transpose(x Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgTranspose(out, x.c, -2, -1) })
}

// Narrow views length entries of an axis.
func (s *Scope) Narrow(x Tensor, axis, start, length int) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgNarrow(out, x.c, int64(axis), int64(start), int64(length)) })
}

// Select views one entry of an axis, and drops the axis.
func (s *Scope) Select(x Tensor, axis, index int) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgSelect(out, x.c, int64(axis), int64(index)) })
}

// Split views consecutive parts of an axis. Its gradient is one Cat, where each Narrow's would be as large as x.
func (s *Scope) Split(x Tensor, axis int, sizes ...int) []Tensor {
	if len(sizes) == 1 && sizes[0] == x.Shape()[axis] {
		return []Tensor{x}
	}
	out := make([]shim.Handle, len(sizes))
	checkTorch(shim.Split(out, x.handle(), int64s(sizes), axis))
	parts := make([]Tensor, len(out))
	for i, handle := range out {
		parts[i] = s.own(libtch.Ctensor(handle))
	}
	return parts
}

// Chunk splits an axis into n equal parts.
func (s *Scope) Chunk(x Tensor, axis, n int) []Tensor {
	return s.Split(x, axis, slices.Repeat([]int{x.Shape()[axis] / n}, n)...)
}

// Cat joins tensors along an axis. One tensor is returned as it is.
func (s *Scope) Cat(axis int, parts ...Tensor) Tensor {
	if len(parts) == 1 {
		return parts[0]
	}
	return s.join(libtch.AtgCat, axis, parts)
}

// Stack joins tensors along a new first axis.
func (s *Scope) Stack(parts ...Tensor) Tensor { return s.join(libtch.AtgStack, 0, parts) }

func (s *Scope) join(call func(*libtch.Ctensor, []libtch.Ctensor, int, int64), axis int, parts []Tensor) Tensor {
	handles := make([]libtch.Ctensor, len(parts))
	for i, part := range parts {
		handles[i] = part.c
	}
	return s.op(func(out *libtch.Ctensor) { call(out, handles, len(handles), int64(axis)) })
}

// PadRows puts rows of zeros before and after those of x.
func (s *Scope) PadRows(x Tensor, before, after int) Tensor {
	padding := append(make([]int, 2*len(x.Shape())-2), before, after) // Listed from the last axis.
	return s.op(func(out *libtch.Ctensor) { libtch.AtgConstantPadNd(out, x.c, int64s(padding), len(padding)) })
}

// Unfold views an axis as windows of size entries, step apart. The entries become a new last axis.
func (s *Scope) Unfold(x Tensor, axis, size, step int) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgUnfold(out, x.c, int64(axis), int64(size), int64(step)) })
}

// Rows copies the listed entries of the first axis.
func (s *Scope) Rows(x Tensor, rows []int) Tensor { return s.IndexSelect(x, Of(s, x.Device(), rows)) }

// IndexSelect copies the entries of the first axis that a vector lists.
func (s *Scope) IndexSelect(x, index Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgIndexSelect(out, x.c, 0, index.c) })
}

// Gather picks, along an axis, the entries that index names.
func (s *Scope) Gather(x Tensor, axis int, index Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgGather(out, x.c, int64(axis), index.c, 0) })
}
