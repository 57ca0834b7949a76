package shim

// #include "gpu.h"
import "C"

// UseGPU sets the calling thread's current device.
func UseGPU(index int) error { return take(C.shim_use_gpu(C.int(index))) }

// TrimGPU empties libtorch's caches of GPU memory and of pinned memory.
func TrimGPU(index int) error { return take(C.shim_trim_gpu(C.int(index))) }

// Upload queues a copy of a CPU tensor to a GPU, and does not wait for it. host may be freed at once.
func Upload(out *Handle, host Handle, index int) error {
	return take(C.shim_upload(out, host, C.int(index)))
}

// DisableCuDNNAttention makes libtorch choose among its other attention kernels, in the whole process.
func DisableCuDNNAttention() { C.shim_disable_cudnn_attention() }

// FlashTakes reports whether FlashAttention can work on qkv.
func FlashTakes(qkv Handle, heads int) (bool, error) {
	var takes C.int
	err := take(C.shim_flash_takes(&takes, qkv, C.int(heads)))
	return takes != 0, err
}

// FlashAttention is self-attention within each segment, and within a sliding window if its radius is positive.
// starts is a vector of int32 on the GPU, with each segment's first row and then the number of rows.
func FlashAttention(out *Handle, qkv, starts Handle, longest, heads, radius int) error {
	return take(C.shim_flash_attention(out, qkv, starts, C.int(longest), C.int(heads), C.int(radius)))
}
