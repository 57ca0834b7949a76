package parallel

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sugarme/gotch"

	"lingmess/internal/tensor"
)

var errNoDevices = errors.New("no devices were given")

// ParseDevices reads a list such as "cuda:0,cuda:1" or "cpu,cpu". A device may stand in it more than once.
// "cuda" is cuda:0, and the empty list is cuda:0 where there is a GPU, else cpu.
// A device that this machine lacks is an error.
func ParseDevices(list string) ([]gotch.Device, error) { return parseDevices(list, tensor.GPUs()) }

func parseDevices(list string, gpus int) ([]gotch.Device, error) {
	if strings.TrimSpace(list) == "" {
		list = "cpu"
		if gpus > 0 {
			list = "cuda"
		}
	}
	var devices []gotch.Device
	for name := range strings.SplitSeq(list, ",") {
		device, ok := parseDevice(strings.ToLower(strings.TrimSpace(name)))
		if !ok {
			return nil, fmt.Errorf("unknown device %q in %q: use cpu, cuda or cuda:N, with commas between", name, list)
		}
		if err := checkDevice(device, gpus); err != nil {
			return nil, err
		}
		devices = append(devices, device)
	}
	return devices, nil
}

func parseDevice(name string) (gotch.Device, bool) {
	switch name {
	case "cpu":
		return gotch.CPU, true
	case "cuda":
		return gotch.CudaBuilder(0), true
	}
	digits, ok := strings.CutPrefix(name, "cuda:")
	index, err := strconv.ParseUint(digits, 10, 31)
	return gotch.CudaBuilder(uint(index)), ok && err == nil
}

func checkDevice(device gotch.Device, gpus int) error {
	switch {
	case device.Name == gotch.CPU.Name:
		return nil
	case device.Name != gotch.CUDA.Name:
		return fmt.Errorf("unknown device %+v: use gotch.CPU or gotch.CudaBuilder", device)
	case gpus == 0:
		return fmt.Errorf("device cuda:%d does not exist: there is no GPU, or libtorch is not a CUDA build", device.Value)
	case device.Value < 0 || device.Value >= gpus:
		return fmt.Errorf("device cuda:%d does not exist: the last GPU is cuda:%d", device.Value, gpus-1)
	}
	return nil
}

// existing converts a caller's devices, which must all be there.
func existing(devices ...gotch.Device) ([]tensor.Device, error) {
	if len(devices) == 0 {
		return nil, errNoDevices
	}
	converted := make([]tensor.Device, len(devices))
	for i, device := range devices {
		if err := checkDevice(device, tensor.GPUs()); err != nil {
			return nil, err
		}
		converted[i] = tensor.DeviceOf(device)
	}
	return converted, nil
}
