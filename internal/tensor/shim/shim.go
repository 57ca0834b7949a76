// Package shim holds the few libtorch calls that gotch lacks or leaks in, and the kernels for a CPU.
// It is apart from package tensor only so that a change to Go code there compiles no C++.
package shim

// The set-up passes -gtoggle, to undo gotch's -g. So here too -g switches debugging information off.

// #cgo CXXFLAGS: -std=c++17 -O2 -g -DLINGMESS_SHIM
// #cgo LDFLAGS: -lstdc++ -ltorch -lc10 -ltorch_cpu
// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"errors"
	"unsafe"
)

// Handle is gotch's pointer to a C++ tensor, or to packed weights.
type Handle = unsafe.Pointer

// TakeError turns a C string into an error and frees it. A nil string is no error.
func TakeError(message unsafe.Pointer) error {
	if message == nil {
		return nil
	}
	defer C.free(message)
	return errors.New(C.GoString((*C.char)(message)))
}

func take(message *C.char) error { return TakeError(unsafe.Pointer(message)) }

func flag(on bool) C.int {
	if on {
		return 1
	}
	return 0
}

// Version names the libtorch that this was compiled against.
func Version() string { return C.GoString(C.shim_version()) }

// DefaultThreads is the thread count that libtorch started with.
func DefaultThreads() int { return int(C.shim_default_threads()) }

// ConfigureThread sets how many cores the calling thread's operations use.
func ConfigureThread(threads int) error { return take(C.shim_configure_thread(C.int(threads))) }

// SetAutocast switches bfloat16 autocast for the calling thread, and returns what it was.
func SetAutocast(on bool) bool { return C.shim_set_autocast(flag(on)) != 0 }

// StartInference puts the calling thread into libtorch's inference mode, until it calls stop.
func StartInference() (stop func()) {
	mode := C.shim_start_inference()
	return func() { C.shim_stop_inference(mode) }
}

// GELU stands in for gotch's, which leaks a string on each call.
func GELU(out *Handle, x Handle, inPlace bool) error { return take(C.shim_gelu(out, x, flag(inPlace))) }

// Attention stands in for gotch's, which cannot leave out the mask. Here it may be nil.
func Attention(out *Handle, q, k, v, mask Handle) error {
	return take(C.shim_attention(out, q, k, v, mask))
}

// Split cuts x along dim into views, one for each size.
func Split(out []Handle, x Handle, sizes []int64, dim int) error {
	return take(C.shim_split(&out[0], x, (*C.int64_t)(&sizes[0]), C.int(len(sizes)), C.int64_t(dim)))
}

// Dropout draws its mask from a generator of its own.
func Dropout(out *Handle, x Handle, rate float64, seed uint64) error {
	return take(C.shim_dropout(out, x, C.double(rate), C.uint64_t(seed)))
}

// LogSumExp keeps only its arguments for the gradient.
func LogSumExp(out *Handle, chosen, x, extra Handle) error {
	return take(C.shim_log_sum_exp(out, chosen, x, extra))
}

// SetData replaces the values, shape and type of x for all who hold it.
func SetData(x, data Handle) error { return take(C.shim_set_data(x, data)) }

// Assign makes a handle stand for x, or for no tensor if x is nil.
func Assign(handle, x Handle) { C.shim_assign(handle, x) }

// Backward propagates gradient, which is nil for a scalar, from y.
func Backward(y, gradient Handle) error { return take(C.shim_backward(y, gradient)) }

// SetGrad replaces a parameter's gradient; nil removes it.
func SetGrad(parameter, gradient Handle) error { return take(C.shim_set_grad(parameter, gradient)) }

// AdamWSettings are those of one update. Step counts from 1, and the gradient is divided by GradientDivisor first.
type AdamWSettings struct {
	Rate, Beta1, Beta2, Decay, Epsilon, GradientDivisor float64
	Step                                                int
}

// AdamW updates a parameter and its two moments in one fused pass.
func AdamW(parameter, mean, variance Handle, s AdamWSettings) error {
	return take(C.shim_adamw(parameter, mean, variance, C.shim_adamw_settings{
		rate: C.double(s.Rate), beta1: C.double(s.Beta1), beta2: C.double(s.Beta2), decay: C.double(s.Decay),
		epsilon: C.double(s.Epsilon), gradient_divisor: C.double(s.GradientDivisor), step: C.double(s.Step),
	}))
}

// InstallAllocator replaces libtorch's CPU allocator, for the whole process.
func InstallAllocator() { C.shim_install_allocator() }

// TrimMemory gives the allocator's idle blocks back to the system.
func TrimMemory() { C.shim_trim_memory() }

// TakePeak returns the most bytes that the calling thread has held of the allocator since it last asked, beyond those
// that it held then.
func TakePeak() int64 { return int64(C.shim_take_peak()) }

// CountOperations counts those that the calling thread asks of libtorch, views aside, until it calls stop.
func CountOperations() (stop func() int64) {
	counter := C.shim_start_counting()
	return func() int64 { return int64(C.shim_stop_counting(counter)) }
}
