package tensor

import (
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/sugarme/gotch/libtch"

	"lingmess/internal/tensor/shim"
)

// Element is a Go type that has a tensor type of the same layout.
type Element interface {
	~bool | ~uint8 | ~int8 | ~int32 | ~int | ~float32
}

// Transfers count copies between the host and a device. The CPU counts as a device, so tests need no GPU to see them.
type Transfers struct {
	Uploads   int64 // They join a GPU's queue, and each costs the host about as much as any other operation.
	ReadBacks int64 // They wait until the queue is empty, and the GPU then idles until the host has filled it again.
}

var uploads, readBacks atomic.Int64

// CountTransfers returns those that the whole process makes while f runs.
func CountTransfers(f func()) Transfers {
	before := Transfers{uploads.Load(), readBacks.Load()}
	f()
	return Transfers{uploads.Load() - before.Uploads, readBacks.Load() - before.ReadBacks}
}

// Of copies values to a device, as a tensor of the given shape, or as a vector if there is none. It does not wait for a GPU.
func Of[T Element](s *Scope, device Device, values []T, shape ...int) Tensor {
	uploads.Add(1)
	return s.Within(func(s *Scope) Tensor {
		host := hostTensor(s, values, shape...)
		if device == CPU || len(values) == 0 {
			return s.To(host, device)
		}
		return s.shimOp(func(out *shim.Handle) error { return shim.Upload(out, host.handle(), int(device)) })
	})
}

// OfEach copies some lists to a device in one upload, and returns a vector for each.
func OfEach[T Element](s *Scope, device Device, lists ...[]T) []Tensor {
	if len(lists) == 0 {
		return nil
	}
	lengths := make([]int, len(lists))
	for i, list := range lists {
		lengths[i] = len(list)
	}
	return s.Split(Of(s, device, slices.Concat(lists...)), 0, lengths...)
}

func hostTensor[T Element](s *Scope, values []T, shape ...int) Tensor {
	if shape == nil {
		shape = []int{len(values)}
	}
	if count(shape) != len(values) {
		Failf("%d values cannot fill the shape %v", len(values), shape)
	}
	t := s.Empty(CPU, dtypeOf[T](), shape...)
	copy(Memory[T](t), values)
	return t
}

// Values copies a tensor to the host, converting its elements to T. It waits for a GPU: to read several, see [Scope.Fetch].
func Values[T Element](s *Scope, t Tensor) []T {
	readBacks.Add(1)
	return valuesOf[T](s, t)
}

func valuesOf[T Element](s *Scope, t Tensor) (values []T) {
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
