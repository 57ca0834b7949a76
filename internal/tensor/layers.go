package tensor

import (
	"math"
	"math/rand/v2"

	"github.com/sugarme/gotch/libtch"

	"lingmess/internal/tensor/shim"
)

// LayerNorm normalises over the last axis.
type LayerNorm struct {
	weight, bias Tensor // [width]
	epsilon      float64
	inKernel     bool
}

// Normalize applies n to the rows of x + skip, or of x if skip is no tensor. It consumes x, as GELU does.
func (s *Scope) Normalize(n LayerNorm, x, skip Tensor) Tensor {
	if n.inKernel && KernelsTake(x) && !x.RequiresGrad() {
		checkTorch(instructions.Normalize(x.handle(), skip.handle(), n.weight.handle(), n.bias.handle(), n.epsilon))
		return x
	}
	if skip.Defined() {
		x = s.Residual(x, skip)
	}
	return s.op(func(out *libtch.Ctensor) {
		libtch.AtgLayerNorm(out, x.c, int64s(n.weight.Shape()), 1, n.weight.c, n.bias.c, n.epsilon, 0)
	})
}

// GELU is the exact, erf form. It consumes x: where no gradient needs x, the result takes its memory.
func (s *Scope) GELU(x Tensor) Tensor {
	return s.shimOp(func(out *shim.Handle) error { return shim.GELU(out, x.handle(), !x.RequiresGrad()) })
}

// An MLP is dense, GELU, LayerNorm and dropout.
type MLP struct {
	dense *Linear
	norm  LayerNorm
}

// MLP applies m to the rows of x.
func (s *Scope) MLP(m MLP, x Tensor, dropout Dropout) Tensor {
	return s.Within(func(s *Scope) Tensor {
		return s.Dropout(dropout, s.Normalize(m.norm, s.activate(m.dense, x), Tensor{}))
	})
}

// Residual is x + skip. It consumes x, as GELU does.
func (s *Scope) Residual(x, skip Tensor) Tensor {
	if x.RequiresGrad() || x.DType() != skip.DType() {
		return s.Add(x, skip)
	}
	return s.AddInto(x, skip)
}

// Dropout names a mask by its seed, so that no mask depends on what ran before it, or on which thread.
// The zero value drops nothing.
type Dropout struct {
	Rate float64
	Seed uint64
}

// At derives the dropout of the i-th place that uses d.
func (d Dropout) At(i int) Dropout {
	d.Seed = rand.NewPCG(d.Seed, uint64(i)).Uint64()
	return d
}

// Dropout zeroes elements of x at random, and scales up the rest.
func (s *Scope) Dropout(d Dropout, x Tensor) Tensor {
	if d.Rate == 0 {
		return x
	}
	return s.shimOp(func(out *shim.Handle) error { return shim.Dropout(out, x.handle(), d.Rate, d.Seed) })
}

// Attention is softmax(q kᵀ / √width) v on [batch, heads, tokens, width], where the mask, if any, is true.
func (s *Scope) Attention(q, k, v, mask Tensor, dropout Dropout) Tensor {
	if dropout.Rate == 0 {
		return s.shimOp(func(out *shim.Handle) error {
			return shim.Attention(out, q.handle(), k.handle(), v.handle(), mask.handle())
		})
	}
	// The fused kernel would draw its mask from the generator that all threads share.
	scores := s.MatMul(s.Scale(q, 1/math.Sqrt(float64(q.Shape()[3]))), s.Transpose(k))
	if mask.Defined() {
		scores = s.Where(mask, scores, NegativeInfinity)
	}
	return s.MatMul(s.Dropout(dropout, s.Softmax(scores)), v)
}
