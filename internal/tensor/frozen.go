package tensor

import "lingmess/internal/tensor/shim"

// Frozen owns layers that only predict, in the form in which they are fastest. They cannot be trained or saved.
type Frozen struct {
	Device Device
	DType  DType // of the dense layers' products: Float32, Int8, or BFloat16 under autocast

	tensors []Tensor
	packed  []shim.Handle
}

// Close frees the layers.
func (f *Frozen) Close() {
	for _, packed := range f.packed {
		shim.FreePacked(packed)
	}
	for _, t := range f.tensors {
		t.Release()
	}
	f.tensors, f.packed = nil, nil
}

func (f *Frozen) keep(t Tensor) Tensor {
	t = t.Keep()
	f.tensors = append(f.tensors, t)
	return t
}

func (f *Frozen) freeze(s *Scope, l *Linear) {
	s.Do(func(s *Scope) {
		switch {
		case f.DType == BFloat16:
			checkTorch(shim.SetData(l.Weight.handle(), s.Cast(s.Detach(l.Weight), BFloat16).handle()))
		case HasKernels(l.Weight.Device()):
			f.pack(s, l, f.DType == Int8)
		}
	})
}

// PackInt8 makes layers that training leaves alone multiply in int8, where the kernels run. A layer with an adapter
// still passes a gradient on, in int8 too; any other does not.
func (f *Frozen) PackInt8(layers ...*Linear) {
	for _, l := range layers {
		if HasKernels(l.Weight.Device()) {
			Check(Run(func(s *Scope) { f.pack(s, l, true) }))
		}
	}
}

// pack frees the layer's weight, unless that is a VarStore's, which must still be saved.
func (f *Frozen) pack(s *Scope, l *Linear, int8s bool) {
	pack := func(weight, bias Tensor) (packed shim.Handle) {
		if !bias.Defined() {
			bias = s.Full(CPU, Float32, 0, weight.Len())
		}
		checkTorch(instructions.Pack(&packed, weight.handle(), bias.handle(), int8s))
		f.packed = append(f.packed, packed)
		return packed
	}
	l.packed, l.inInt8 = pack(l.Weight, l.Bias), int8s
	if l.adapter != nil {
		l.transposed = pack(s.Transpose(l.Weight), Tensor{})
	}
	if !l.Weight.RequiresGrad() {
		checkTorch(shim.SetData(l.Weight.handle(), s.Empty(CPU, Float32, 0).handle()))
	}
}

func (s *Scope) packedLinear(l *Linear, x Tensor, gelu bool) Tensor {
	return s.shimOp(func(out *shim.Handle) error { return shim.PackedLinear(out, x.handle(), l.packed, gelu) })
}
