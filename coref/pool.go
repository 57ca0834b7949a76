package coref

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"lingmess/internal/link"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/setting"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
)

// A pool holds a resolver's model on each device, and the fixed set of threads that do all of its tensor work.
type pool struct {
	scheduler
	bfloat16 bool
	models   map[tensor.Device]*model.Model
	closing  sync.Once
}

const (
	// maxSplit bounds the batches that one CPU has in memory at once.
	maxSplit = 4
	// gpuLanes keeps a GPU busy while the host types the pairs of other batches, and links them.
	gpuLanes = 3
)

// equalParts is the most lanes, up to maxSplit, that cores divide into with none left over.
func equalParts(cores int) int {
	parts := maxSplit
	for cores%parts != 0 {
		parts--
	}
	return parts
}

// laneDevices gives the device of each lane. Every entry gets its first lane before any gets a second.
func laneDevices(entries []tensor.Device) []tensor.Device {
	gpus := slices.DeleteFunc(slices.Clone(entries), func(device tensor.Device) bool { return device == tensor.CPU })
	return slices.Concat(entries, slices.Repeat(gpus, gpuLanes-1))
}

func batchSubwordsOn(device tensor.Device) int {
	if device == tensor.CPU {
		return cpuBatchSubwords
	}
	return gpuBatchSubwords
}

func newPool(folder *store.Folder, devices []tensor.Device, o options) (*pool, error) {
	p := &pool{bfloat16: o.precision == BFloat16, models: map[tensor.Device]*model.Model{}}
	p.advance, p.batchSubwords = p.readWindows, batchSubwordsOn(devices[0])
	cores := cmp.Or(o.threads, tensor.DefaultCores())
	err := startLanes(&p.whole, laneDevices(devices), cores)
	if parts := equalParts(cores); err == nil && parts > 1 && slices.Equal(devices, []tensor.Device{tensor.CPU}) {
		err = startLanes(&p.split, slices.Repeat(devices, parts), cores)
	}
	for _, l := range slices.Concat(p.whole, p.split) {
		if err == nil && l.device == tensor.CPU && !p.bfloat16 && folder.Config.Encoder.RunsInKernels() {
			err = l.LeadTeam()
		}
	}
	for _, l := range p.whole {
		if err == nil && p.models[l.device] == nil {
			err = l.Run(func(*tensor.Scope) { p.load(l.device, folder, o) })
		}
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// startLanes adds a lane for each device. Those on the CPU share the cores.
func startLanes(lanes *[]*lane, devices []tensor.Device, cores int) error {
	for i, threads := range tensor.ShareCores(devices, cores) {
		worker, err := tensor.NewWorker(threads)
		if err != nil {
			return err
		}
		*lanes = append(*lanes, &lane{Worker: worker, device: devices[i]})
		if err := worker.Run(func(s *tensor.Scope) { s.UseDevice(devices[i]) }); err != nil {
			return err
		}
	}
	return nil
}

var dtypes = map[Precision]tensor.DType{Float32: tensor.Float32, Int8: tensor.Int8, BFloat16: tensor.BFloat16}

func (p *pool) load(device tensor.Device, folder *store.Folder, o options) {
	dtype := dtypes[cmp.Or(o.precision, Float32)]
	if o.precision == "" && tensor.HasKernels(device) && folder.StoredInInt8() {
		dtype = tensor.Int8
	}
	if dtype == tensor.Int8 && !tensor.HasKernels(device) {
		setting.Warn(o.logger, "int8 needs a CPU with AVX2: %v runs in float32", device)
		dtype = tensor.Float32
	}
	m, err := folder.BuildForInference(device, dtype)
	tensor.Check(err)
	p.models[device] = m
}

// width is the most batches that can run at once.
func (p *pool) width() int { return max(len(p.whole), len(p.split)) }

// readWindows is the scheduler's advance.
func (p *pool) readWindows(ctx context.Context, device tensor.Device, between func(), readings []*link.Reading) error {
	pass := encoder.Pass{BFloat16: p.bfloat16, BetweenLayers: between}
	switch err := tensor.Run(func(s *tensor.Scope) { link.Advance(ctx, s, p.models[device], pass, readings...) }); {
	case errors.Is(err, tensor.ErrOutOfMemory):
		tensor.TrimDevice(device)
		return setting.Errorf("%w on %v: %w; a smaller window (%v) needs less", ErrModel, device, err, setting.Name("WithWindow"))
	case err != nil:
		return fmt.Errorf("%w: %w", ErrModel, err)
	}
	return nil
}

func (p *pool) close() {
	p.closing.Do(func() {
		p.stop()
		for _, m := range p.models {
			m.Close()
		}
		for _, l := range p.whole {
			tensor.TrimDevice(l.device)
		}
		tensor.TrimMemory()
	})
}
