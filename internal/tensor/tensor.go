package tensor

import (
	"unsafe"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/libtch"

	"lingmess/internal/tensor/shim"
)

// A Tensor is a handle that is valid while its owner lives. The zero value is "no tensor".
type Tensor struct{ c libtch.Ctensor }

// A DType is an element type, numbered as libtorch does.
type DType int32

// The element types in use.
const (
	Uint8    DType = 0
	Int8     DType = 1
	Int32    DType = 3
	Int64    DType = 4
	Float32  DType = 6
	Float64  DType = 7
	Bool     DType = 11
	BFloat16 DType = 15
)

func (d DType) String() string {
	return gotch.CKind2DType(int32(d)).String()
}

// Defined reports whether t is a tensor at all.
func (t Tensor) Defined() bool { return t.c != nil }

// Shape returns the size of each axis.
func (t Tensor) Shape() []int {
	shape := make([]int, libtch.AtDim(t.c))
	if len(shape) > 0 {
		libtch.AtShape(t.c, unsafe.Pointer(&shape[0]))
	}
	return shape
}

// Len returns the size of the first axis.
func (t Tensor) Len() int { return t.Shape()[0] }

// Count returns the number of elements.
func (t Tensor) Count() int { return count(t.Shape()) }

// DType returns the element type.
func (t Tensor) DType() DType { return DType(libtch.AtScalarType(t.c)) }

// Device returns where t lives.
func (t Tensor) Device() Device { return Device(libtch.AtDevice(t.c)) }

// RequiresGrad reports whether gradients flow to or through t.
func (t Tensor) RequiresGrad() bool { return libtch.AtRequiresGrad(t.c) }

// Keep returns a handle to t that outlives its scope. The caller must Release it.
func (t Tensor) Keep() Tensor {
	live.Add(1)
	return Tensor{libtch.AtShallowClone(t.c)}
}

// Release frees a handle that Keep returned.
func (t Tensor) Release() {
	if t.Defined() {
		live.Add(-1)
		libtch.AtFree(t.c)
	}
}

func (t Tensor) handle() shim.Handle { return shim.Handle(t.c) }

func count(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

// int64s gives libtch a list it can take the address of, which it does even to an empty one.
func int64s(values []int) []int64 {
	out := make([]int64, max(len(values), 1))
	for i, v := range values {
		out[i] = int64(v)
	}
	return out
}
