package tensor

import (
	"slices"

	"github.com/sugarme/gotch/libtch"

	"lingmess/internal/tensor/shim"
)

// RecordGradients switches autograd on or off until the scope closes.
func (s *Scope) RecordGradients(on bool) {
	mode := 0
	if on {
		mode = 1
	}
	was := libtch.AtGradSetEnabled(mode)
	s.Defer(func() { libtch.AtGradSetEnabled(was) })
}

// Infer is RecordGradients(false) for work whose results never meet a gradient. Its operations cost less to start.
func (s *Scope) Infer() { s.Defer(shim.StartInference()) }

// Autocast runs matrix products in bfloat16 until the scope closes.
func (s *Scope) Autocast() {
	was := shim.SetAutocast(true)
	s.Defer(func() { shim.SetAutocast(was) })
}

// Detach shares the values of x, but not its history.
func (s *Scope) Detach(x Tensor) Tensor { return s.unary(libtch.AtgDetach, x) }

// Leaf shares the values of x, and collects the gradient that reaches it.
func (s *Scope) Leaf(x Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { libtch.AtgSetRequiresGrad(out, s.Detach(x).c, 1) })
}

// Grad returns a leaf's gradient, or no tensor if none has reached it.
func (s *Scope) Grad(x Tensor) Tensor {
	if grad := s.unary(libtch.AtgGrad, x); libtch.AtDefined(grad.c) {
		return grad
	}
	return Tensor{}
}

// SetGrad replaces a leaf's gradient. No tensor frees it.
func (s *Scope) SetGrad(x, gradient Tensor) { checkTorch(shim.SetGrad(x.handle(), gradient.handle())) }

// A Step computes one tensor from another, and from parameters.
type Step func(s *Scope, x Tensor) Tensor

type checkpoint struct {
	step          Step
	input, output Tensor
}

// Checkpoint applies step but keeps none of its activations: this scope's Backward applies it again to get them.
// So step must give the same result twice, and x must be a leaf or the result of an earlier Checkpoint.
func (s *Scope) Checkpoint(x Tensor, step Step) Tensor {
	output := s.Leaf(s.Within(func(s *Scope) Tensor {
		s.RecordGradients(false)
		return step(s, x)
	}))
	s.tape = append(s.tape, checkpoint{step, x, output})
	return output
}

// Backward adds the gradient of a scalar to those of its leaves, through this scope's checkpoints.
func (s *Scope) Backward(loss Tensor) {
	checkTorch(shim.Backward(loss.handle(), nil))
	for _, c := range slices.Backward(s.tape) {
		s.Do(func(s *Scope) {
			if gradient := s.Grad(c.output); gradient.Defined() {
				if output := c.step(s, c.input); output.RequiresGrad() { // Embeddings under adapters do not.
					checkTorch(shim.Backward(output.handle(), gradient.handle()))
				}
				s.SetGrad(c.output, Tensor{})
			}
		})
	}
	s.tape = nil
}

// AdamWSettings are those of one update.
type AdamWSettings = shim.AdamWSettings

// AdamW updates a parameter and its two moments from its gradient. gotch's own has no ε and cannot save its state.
func (s *Scope) AdamW(parameter, mean, variance Tensor, settings AdamWSettings) {
	checkTorch(shim.AdamW(parameter.handle(), mean.handle(), variance.handle(), settings))
}
