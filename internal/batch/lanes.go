package batch

import (
	"cmp"
	"slices"

	"lingmess/internal/tensor"
)

// Hardware says what a pool runs on.
type Hardware struct {
	Devices []tensor.Device // at least one; a device may come several times
	Cores   int             // that the entries for the CPU share; 0 for all
	// OnlyKernels says that on a CPU the network leaves libtorch's own operations little to do: see [tensor.Worker.LeadTeam].
	OnlyKernels bool
}

// Small inputs are run together, since the products of one alone are too small to fill the processor.
const (
	cpuBatchSize = 512   // tokens. More is no faster, and leaves cores idle for longer at the end.
	gpuBatchSize = 16384 // Launching a pass then takes little of its time, and its activations fit a small card.
	batchInputs  = 256
)

const (
	// maxSplit bounds the batches that one CPU has in memory at once.
	maxSplit = 4
	// gpuLanes keeps a GPU busy while the host does its part of other batches.
	gpuLanes = 3
)

// fullSize is the tokens of a full batch.
func (h Hardware) fullSize() int {
	if h.Devices[0] == tensor.CPU {
		return cpuBatchSize
	}
	return gpuBatchSize
}

// A lane is a thread that runs one batch at a time.
type lane struct {
	*tensor.Worker
	device tensor.Device
	batch  []*turn // nil while idle
}

// lanes are two ways to use the same hardware, of which only one is in use at a time.
type lanes struct {
	// whole has lanes for each entry of the device list. If that is one CPU, split divides the same cores into several,
	// which is faster whenever there is a batch for each: no core waits for another at the end of an operation.
	whole, split []*lane
}

// start leaves the lanes that it started to close, even if it fails.
func (ls *lanes) start(h Hardware) (err error) {
	h.Cores = cmp.Or(h.Cores, tensor.DefaultCores())
	gpus := slices.DeleteFunc(slices.Clone(h.Devices), func(device tensor.Device) bool { return device == tensor.CPU })
	// Every entry gets its first lane before any gets a second.
	if ls.whole, err = h.startLanes(slices.Concat(h.Devices, slices.Repeat(gpus, gpuLanes-1))); err != nil {
		return err
	}
	if parts := equalParts(h.Cores); parts > 1 && slices.Equal(h.Devices, []tensor.Device{tensor.CPU}) {
		ls.split, err = h.startLanes(slices.Repeat(h.Devices, parts))
	}
	return err
}

// startLanes starts one on each device. Those on the CPU share the cores.
func (h Hardware) startLanes(devices []tensor.Device) (started []*lane, err error) {
	for i, threads := range tensor.ShareCores(devices, h.Cores) {
		worker, err := tensor.NewWorker(threads)
		if err != nil {
			return started, err
		}
		started = append(started, &lane{Worker: worker, device: devices[i]})
		err = worker.Run(func(s *tensor.Scope) { s.UseDevice(devices[i]) })
		if err == nil && devices[i] == tensor.CPU && h.OnlyKernels {
			err = worker.LeadTeam()
		}
		if err != nil {
			return started, err
		}
	}
	return started, nil
}

// equalParts is the most lanes, up to maxSplit, that cores divide into with none left over.
func equalParts(cores int) int {
	parts := maxSplit
	for cores%parts != 0 {
		parts--
	}
	return parts
}

// width is the most batches that can run at once.
func (ls *lanes) width() int { return max(len(ls.whole), len(ls.split)) }

func (ls *lanes) close() {
	for _, l := range slices.Concat(ls.whole, ls.split) {
		l.Close()
	}
}
