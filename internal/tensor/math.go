package tensor

import (
	"math"

	"github.com/sugarme/gotch/libtch"

	"lingmess/internal/tensor/shim"
)

// NegativeInfinity is the score of what cannot be.
var NegativeInfinity = math.Inf(-1)

// sameType asks libtch to leave an operation's element type alone.
const sameType = -1

func (s *Scope) unary(call func(*libtch.Ctensor, libtch.Ctensor), x Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { call(out, x.c) })
}

func (s *Scope) binary(call func(*libtch.Ctensor, libtch.Ctensor, libtch.Ctensor), a, b Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { call(out, a.c, b.c) })
}

func (s *Scope) scalarOp(value float64, call func(*libtch.Ctensor, libtch.Cscalar)) Tensor {
	scalar := libtch.AtsFloat(value)
	defer libtch.AtsFree(scalar)
	return s.op(func(out *libtch.Ctensor) { call(out, scalar) })
}

// Add sums its terms, broadcasting.
func (s *Scope) Add(sum Tensor, terms ...Tensor) Tensor {
	for _, term := range terms {
		sum = s.binary(libtch.AtgAdd, sum, term)
	}
	return sum
}

// AddInto adds term to sum in place, and returns sum.
func (s *Scope) AddInto(sum, term Tensor) Tensor { return s.binary(libtch.AtgAdd_, sum, term) }

// Sub is a − b.
func (s *Scope) Sub(a, b Tensor) Tensor { return s.binary(libtch.AtgSub, a, b) }

// Mul is the elementwise product.
func (s *Scope) Mul(a, b Tensor) Tensor { return s.binary(libtch.AtgMul, a, b) }

// MulInto multiplies x by factor in place, and returns x.
func (s *Scope) MulInto(x, factor Tensor) Tensor { return s.binary(libtch.AtgMul_, x, factor) }

// Scale multiplies by a number.
func (s *Scope) Scale(x Tensor, factor float64) Tensor {
	return s.scalarOp(factor, func(out *libtch.Ctensor, factor libtch.Cscalar) { libtch.AtgMulScalar(out, x.c, factor) })
}

// MatMul is the matrix product, batched over leading axes.
func (s *Scope) MatMul(a, b Tensor) Tensor { return s.product(a, b, Tensor{}) }

// Affine is a·b + bias, for matrices.
func (s *Scope) Affine(a, b, bias Tensor) Tensor { return s.product(a, b, bias) }

// Exp is eˣ.
func (s *Scope) Exp(x Tensor) Tensor { return s.unary(libtch.AtgExp, x) }

// Softplus is log(1 + eˣ).
func (s *Scope) Softplus(x Tensor) Tensor { return s.unary(libtch.AtgSoftplus, x) }

// Clamp limits x to ±limit.
func (s *Scope) Clamp(x Tensor, limit float64) Tensor {
	low := libtch.AtsFloat(-limit)
	defer libtch.AtsFree(low)
	return s.scalarOp(limit, func(out *libtch.Ctensor, high libtch.Cscalar) { libtch.AtgClamp(out, x.c, low, high) })
}

// Sum adds up all elements.
func (s *Scope) Sum(x Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgSum(out, x.c, sameType) })
}

// SumOfSquares is the squared L2 norm of all elements.
func (s *Scope) SumOfSquares(x Tensor) Tensor {
	flat := s.Reshape(x, -1)
	return s.binary(libtch.AtgDot, flat, flat)
}

// LogSumExp is, for each row of x, log Σ eˣ over the chosen values and one more: extra, which is [rows] or a scalar and
// gets no gradient. Every row needs a finite value.
func (s *Scope) LogSumExp(chosen, x, extra Tensor) Tensor {
	return s.shimOp(func(out *shim.Handle) error { return shim.LogSumExp(out, chosen.handle(), x.handle(), extra.handle()) })
}

// Softmax normalises over the last axis.
func (s *Scope) Softmax(x Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgSoftmax(out, x.c, -1, int32(Float32)) })
}

// Max returns the largest value over the last axis, and the first place where it stands.
func (s *Scope) Max(x Tensor) (values, indices Tensor) {
	return s.op2(func(out *libtch.Ctensor) { libtch.AtgMaxDim(out, x.c, -1, 0) })
}

// TopK returns the places of a vector's k largest values, in no order.
func (s *Scope) TopK(x Tensor, k int) Tensor {
	_, indices := s.op2(func(out *libtch.Ctensor) { libtch.AtgTopk(out, x.c, int64(k), 0, 1, 0) })
	return indices
}

// Ranking returns the places of a vector's values, from the largest down. Equal values keep their order.
func (s *Scope) Ranking(x Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgArgsortStable(out, x.c, 1, 0, 1) })
}

// Equal compares elementwise, broadcasting.
func (s *Scope) Equal(a, b Tensor) Tensor { return s.binary(libtch.AtgEqTensor, a, b) }

// Is compares each element with a number.
func (s *Scope) Is(x Tensor, value float64) Tensor {
	return s.Equal(x, s.Full(x.Device(), x.DType(), value))
}

// Below is true of each element that is less than a number.
func (s *Scope) Below(x Tensor, limit float64) Tensor {
	return s.scalarOp(limit, func(out *libtch.Ctensor, limit libtch.Cscalar) { libtch.AtgLt(out, x.c, limit) })
}

// Not negates a mask.
func (s *Scope) Not(mask Tensor) Tensor { return s.unary(libtch.AtgLogicalNot, mask) }

// And intersects masks, broadcasting.
func (s *Scope) And(a, b Tensor) Tensor { return s.binary(libtch.AtgLogicalAnd, a, b) }

// Any reports, over the last axis, whether a mask is true anywhere.
func (s *Scope) Any(mask Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgAnyDim(out, mask.c, -1, 0) })
}

// Where keeps x where mask is true, and puts otherwise elsewhere.
func (s *Scope) Where(mask, x Tensor, otherwise float64) Tensor {
	fill := s.Full(x.Device(), x.DType(), otherwise)
	return s.op(func(out *libtch.Ctensor) { libtch.AtgWhereSelf(out, mask.c, x.c, fill.c) })
}
