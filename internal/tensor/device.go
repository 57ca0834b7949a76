package tensor

import (
	"fmt"
	"os"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/libtch"

	"lingmess/internal/tensor/shim"
)

// A Device is CPU, or the index of a GPU.
type Device int32

// CPU is the host.
const CPU Device = -1

func (d Device) String() string {
	if d == CPU {
		return "cpu"
	}
	return fmt.Sprintf("cuda:%d", int(d))
}

// DeviceOf converts gotch's device, whose own conversion exits on the zero value.
func DeviceOf(d gotch.Device) Device {
	if d.Name == gotch.CUDA.Name {
		return Device(d.Value)
	}
	return CPU
}

// Gotch converts d for gotch.
func (d Device) Gotch() gotch.Device {
	if d == CPU {
		return gotch.CPU
	}
	return gotch.CudaBuilder(uint(d))
}

// GPUs counts the CUDA devices that libtorch sees.
func GPUs() int { return int(libtch.AtcCudaDeviceCount()) }

// UseDevice makes a GPU the current one of the scope's thread, for good, so it is for a [Worker]. Otherwise that is
// GPU 0, on which CUDA would set up a context of some hundred megabytes for a thread that never computes there.
func (s *Scope) UseDevice(device Device) {
	if device != CPU {
		checkTorch(shim.UseGPU(int(device)))
	}
}

// TrimDevice gives back the GPU memory that libtorch keeps for reuse. For the CPU it does nothing: see [TrimMemory].
func TrimDevice(device Device) {
	if device != CPU {
		_ = shim.TrimGPU(int(device)) // It fails only on a broken device, which the next operation reports.
	}
}

// DisableCuDNNAttention switches off, for the whole process, the attention that libtorch prefers on recent GPUs.
// It makes a new plan for each shape, and here hardly two batches have the same one.
func DisableCuDNNAttention() { shim.DisableCuDNNAttention() }

// rehearsing makes the CPU take the code paths of a GPU. The variable also switches the kernels off.
var rehearsing = os.Getenv("ATEN_CPU_CAPABILITY") == "default"

// LikeGPU reports whether work on a device takes the paths of a GPU, which spend arithmetic and memory to save
// operations. A CPU does so only to test them.
func LikeGPU(device Device) bool { return device != CPU || rehearsing }

// WithoutKernels makes the CPU take the code paths of a GPU until restore is called. It is for tests, and nothing else
// may be running.
func WithoutKernels() (restore func()) {
	was, wasRehearsing := instructions, rehearsing
	instructions, rehearsing = shim.None, true
	return func() { instructions, rehearsing = was, wasRehearsing }
}

// Version names libtorch.
func Version() string { return shim.Version() }
