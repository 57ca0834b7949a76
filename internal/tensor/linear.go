package tensor

import (
	"github.com/sugarme/gotch/libtch"

	"lingmess/internal/tensor/shim"
)

// Linear is a dense layer.
type Linear struct {
	Weight Tensor // [out, in]
	Bias   Tensor // [out]
	packed shim.Handle
}

// Linear applies a dense layer to x, [rows, in].
func (s *Scope) Linear(l *Linear, x Tensor) Tensor {
	if l.packed != nil {
		return s.shimOp(func(out *shim.Handle) error { return shim.PackedLinear(out, x.handle(), l.packed) })
	}
	return s.op(func(out *libtch.Ctensor) { libtch.AtgLinear(out, x.c, l.Weight.c, l.Bias.c) })
}

// LinearOfGELU is Linear(l, GELU(x)), in less memory where a gradient is wanted. It consumes x, as GELU does.
func (s *Scope) LinearOfGELU(l *Linear, x Tensor) Tensor {
	if !x.RequiresGrad() {
		return s.Linear(l, s.GELU(x))
	}
	return s.shimOp(func(out *shim.Handle) error {
		return shim.LinearOfGELU(out, x.handle(), l.Weight.handle(), l.Bias.handle())
	})
}

// CanQuantize reports whether dense layers can be frozen in int8 on a device.
func CanQuantize(device Device) bool { return device == CPU && shim.CanPack(true) }

// Frozen holds dense layers in the form in which products of a type are fastest. They can no longer be trained or saved.
type Frozen struct {
	DType  DType // Float32, Int8, or BFloat16 under autocast
	packed []shim.Handle
}

func (f *Frozen) add(s *Scope, l *Linear) {
	s.Do(func(s *Scope) {
		switch {
		case f.DType == BFloat16:
			checkTorch(shim.SetData(l.Weight.handle(), s.Cast(s.Detach(l.Weight), BFloat16).handle()))
		case l.Weight.Device() == CPU && shim.CanPack(f.DType == Int8):
			var packed shim.Handle
			checkTorch(shim.Pack(&packed, l.Weight.handle(), l.Bias.handle(), f.DType == Int8))
			l.packed, f.packed = packed, append(f.packed, packed)
			checkTorch(shim.SetData(l.Weight.handle(), s.Empty(CPU, Float32, 0).handle()))
		}
	})
}

// Close frees the layers.
func (f *Frozen) Close() {
	for _, packed := range f.packed {
		shim.FreePacked(packed)
	}
	f.packed = nil
}
