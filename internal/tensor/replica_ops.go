package tensor

import (
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/libtch"
)

// IsFloat reports whether the type holds fractions.
func (d DType) IsFloat() bool { return gotch.IsFloatDType(gotch.CKind2DType(int32(d))) }

// Address identifies the memory where t starts, which tied parameters share.
func (t Tensor) Address() uintptr { return uintptr(libtch.AtDataPtr(t.c)) }

// ScaleInPlace multiplies x itself by a number, and returns x.
func (s *Scope) ScaleInPlace(x Tensor, factor float64) Tensor {
	return s.scalarOp(factor, func(out *libtch.Ctensor, factor libtch.Cscalar) { libtch.AtgMulScalar_(out, x.c, factor) })
}

// PadTo extends the end of each axis of x with value, up to the given shape.
func (s *Scope) PadTo(x Tensor, value float64, shape ...int) Tensor {
	return s.Within(func(s *Scope) Tensor {
		for axis, size := range shape {
			if missing := x.Shape(); missing[axis] < size {
				missing[axis] = size - missing[axis]
				x = s.Cat(axis, x, s.Full(x.Device(), x.DType(), value, missing...))
			}
		}
		return x
	})
}
