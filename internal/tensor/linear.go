package tensor

import "lingmess/internal/tensor/shim"

// Linear is a dense layer.
type Linear struct {
	Weight Tensor // [out, in]
	Bias   Tensor // [out]
	packed shim.Handle
	inInt8 bool
}

// InInt8 reports whether the layer multiplies in int8.
func (l *Linear) InInt8() bool { return l.inInt8 }

// Linear applies a dense layer to x, [rows, in].
func (s *Scope) Linear(l *Linear, x Tensor) Tensor {
	if l.packed != nil {
		return s.packedLinear(l, x, false)
	}
	return s.product(x, s.Transpose(l.Weight), l.Bias)
}

// activate is GELU(Linear(l, x)).
func (s *Scope) activate(l *Linear, x Tensor) Tensor {
	if l.packed != nil {
		return s.packedLinear(l, x, true)
	}
	return s.GELU(s.Linear(l, x))
}

// FeedForward is Linear(output, GELU(Linear(intermediate, x))). For a gradient it keeps GELU's input, and not its output too.
func (s *Scope) FeedForward(intermediate, output *Linear, x Tensor) Tensor {
	if intermediate.packed != nil && output.packed != nil {
		return s.shimOp(func(out *shim.Handle) error {
			return shim.PackedFeedForward(out, x.handle(), intermediate.packed, output.packed)
		})
	}
	if !x.RequiresGrad() {
		return s.Linear(output, s.activate(intermediate, x))
	}
	wide := s.Linear(intermediate, x)
	return s.shimOp(func(out *shim.Handle) error {
		return instructions.LinearOfGELU(out, wide.handle(), output.Weight.handle(), output.Bias.handle())
	})
}
