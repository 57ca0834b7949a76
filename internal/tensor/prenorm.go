package tensor

import "lingmess/internal/tensor/shim"

// The layers of a pre-norm transformer with gates and no biases, as ModernBERT is.

// LinearWithoutBias is [Params.Linear] for a layer that has only a weight.
func (p Params) LinearWithoutBias(name string, in, out int, deviation float64) *Linear {
	return p.finish(name, &Linear{Weight: p.Sub(name).New("weight", Normal{Deviation: deviation}, out, in)}, in, out)
}

// LayerNormWithoutBias is [Params.LayerNorm] for a layer that has only a weight.
func (p Params) LayerNormWithoutBias(name string, width int, epsilon float64) LayerNorm {
	n := LayerNorm{weight: p.Sub(name).New("weight", Normal{Mean: 1}, width), epsilon: epsilon}
	if p.Frozen != nil && width%shim.NormLanes == 0 { // The kernel always adds a bias.
		n.inKernel, n.bias = true, p.Frozen.keep(p.Scope.Full(p.Frozen.Device, Float32, 0, width))
	}
	return n
}

// NormalizeCopy applies n to the rows of x and, unlike [Scope.Normalize], leaves x as it is.
func (s *Scope) NormalizeCopy(n LayerNorm, x Tensor) Tensor {
	if n.inKernel && KernelsTake(x) && !x.RequiresGrad() {
		x = s.clone(x)
	}
	return s.Normalize(n, x, Tensor{})
}

// clone copies the values of x, which needs no gradient, into contiguous memory of their own.
func (s *Scope) clone(x Tensor) Tensor {
	clone := s.Empty(x.Device(), x.DType(), x.Shape()...)
	s.Copy(clone, x)
	return clone
}

// GeGLU is GELU of the first half of each row, times the second half. It consumes x, as GELU does.
func (s *Scope) GeGLU(x Tensor) Tensor {
	return s.Within(func(s *Scope) Tensor {
		halves := s.Chunk(x, 1, 2)
		return s.Mul(s.GELU(halves[0]), halves[1])
	})
}
