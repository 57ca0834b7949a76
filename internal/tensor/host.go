package tensor

import (
	"reflect"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Element is a Go type that has a tensor type of the same layout.
type Element interface {
	~bool | ~uint8 | ~int8 | ~int32 | ~int | ~float32
}

// Of copies values to a device, as a tensor of the given shape, or as a vector if there is none.
func Of[T Element](s *Scope, device Device, values []T, shape ...int) Tensor {
	if shape == nil {
		shape = []int{len(values)}
	}
	if count(shape) != len(values) {
		Failf("%d values cannot fill the shape %v", len(values), shape)
	}
	return s.Within(func(s *Scope) Tensor {
		t := s.Empty(CPU, dtypeOf[T](), shape...)
		copy(Memory[T](t), values)
		return s.To(t, device)
	})
}

// Values copies a tensor to the host, converting its elements to T.
func Values[T Element](s *Scope, t Tensor) (values []T) {
	s.Do(func(s *Scope) {
		t = s.Contiguous(s.Cast(s.To(s.Detach(t), CPU), dtypeOf[T]()))
		values = append(make([]T, 0, t.Count()), Memory[T](t)...)
	})
	return values
}

// Memory is the storage of a contiguous CPU tensor itself, valid while the tensor is.
func Memory[T Element](t Tensor) []T {
	if t.Device() != CPU || t.DType() != dtypeOf[T]() || !libtch.AtIsContiguous(t.c) {
		Failf("a %v tensor on %v is not plain host memory of %T", t.DType(), t.Device(), *new(T))
	}
	return unsafe.Slice((*T)(libtch.AtDataPtr(t.c)), t.Count())
}

// Item returns the one value of t.
func (s *Scope) Item(t Tensor) float64 { return float64(Values[float32](s, t)[0]) }

func dtypeOf[T Element]() DType {
	return dtypes[reflect.TypeFor[T]().Kind()]
}

var dtypes = map[reflect.Kind]DType{
	reflect.Bool: Bool, reflect.Uint8: Uint8, reflect.Int8: Int8, reflect.Int32: Int32, reflect.Int: Int64, reflect.Float32: Float32,
}
