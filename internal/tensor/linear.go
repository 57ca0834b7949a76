package tensor

import "lingmess/internal/tensor/shim"

// Linear is a dense layer.
type Linear struct {
	Weight Tensor // [out, in]
	Bias   Tensor // [out]

	adapter            *adapter    // or nil
	packed, transposed shim.Handle // A packed layer needs its transpose only to pass a gradient on.
	inInt8             bool
}

// InInt8 reports whether the layer multiplies in int8.
func (l *Linear) InInt8() bool { return l.inInt8 }

// fuses reports whether a kernel can go on from the layer's product, since that is all of its result.
func (l *Linear) fuses() bool { return l.packed != nil && l.adapter == nil }

// Linear applies a dense layer to x, [rows, in].
func (s *Scope) Linear(l *Linear, x Tensor) (y Tensor) {
	switch {
	case l.transposed != nil:
		y = s.shimOp(func(out *shim.Handle) error { return shim.ThroughPacked(out, x.handle(), l.packed, l.transposed) })
	case l.packed != nil:
		y = s.packedLinear(l, x, false)
	default:
		y = s.product(x, s.Transpose(l.Weight), l.Bias)
	}
	if l.adapter != nil {
		y = s.AddInto(y, s.adapt(l.adapter, x))
	}
	return y
}

// activate is GELU(Linear(l, x)).
func (s *Scope) activate(l *Linear, x Tensor) Tensor {
	if l.fuses() {
		return s.packedLinear(l, x, true)
	}
	return s.GELU(s.Linear(l, x))
}

// FeedForward is Linear(output, GELU(Linear(intermediate, x))). Where it can, it keeps GELU's input for the gradient,
// and not its output too.
func (s *Scope) FeedForward(intermediate, output *Linear, x Tensor) Tensor {
	if intermediate.fuses() && output.fuses() {
		return s.shimOp(func(out *shim.Handle) error {
			return shim.PackedFeedForward(out, x.handle(), intermediate.packed, output.packed)
		})
	}
	if !x.RequiresGrad() || output.adapter != nil {
		return s.Linear(output, s.activate(intermediate, x))
	}
	wide := s.Linear(intermediate, x)
	return s.shimOp(func(out *shim.Handle) error {
		return instructions.LinearOfGELU(out, wide.handle(), output.Weight.handle(), output.Bias.handle())
	})
}
