package tensor

import (
	"fmt"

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

// Version names libtorch.
func Version() string { return shim.Version() }
