package tensor

import "lingmess/internal/tensor/shim"

// Frozen owns layers that only predict, in the form in which they are fastest. They cannot be trained or saved.
type Frozen struct {
	tensors []Tensor
	packed  []shim.Handle
}

type frozenWeights struct {
	Weights
	owner *Frozen
	dtype DType
}

// Of marks weights, so that the layers that [Params] makes of them are frozen, with their products in dtype: Float32,
// Int8, or BFloat16 under autocast. A nil Frozen marks nothing. The mark is on the weights so that it can pass through
// public functions.
func (f *Frozen) Of(weights Weights, dtype DType) Weights {
	if f == nil {
		return weights
	}
	return frozenWeights{weights, f, dtype}
}

// Close frees the layers.
func (f *Frozen) Close() {
	for _, packed := range f.packed {
		shim.FreePacked(packed)
	}
	for _, t := range f.tensors {
		t.Release()
	}
	*f = Frozen{}
}

func (f *Frozen) keep(t Tensor) Tensor {
	t = t.Keep()
	f.tensors = append(f.tensors, t)
	return t
}

func (w frozenWeights) freeze(s *Scope, l *Linear) {
	s.Do(func(s *Scope) {
		switch {
		case w.dtype == BFloat16:
			checkTorch(shim.SetData(l.Weight.handle(), s.Cast(s.Detach(l.Weight), BFloat16).handle()))
		case HasKernels(l.Weight.Device()):
			var packed shim.Handle
			checkTorch(instructions.Pack(&packed, l.Weight.handle(), l.Bias.handle(), w.dtype == Int8))
			l.packed, w.owner.packed = packed, append(w.owner.packed, packed)
			checkTorch(shim.SetData(l.Weight.handle(), s.Empty(CPU, Float32, 0).handle()))
		}
	})
}

func (s *Scope) packedLinear(l *Linear, x Tensor, gelu bool) Tensor {
	return s.shimOp(func(out *shim.Handle) error { return shim.PackedLinear(out, x.handle(), l.packed, gelu) })
}
