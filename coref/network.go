package coref

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"lingmess/internal/batch"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/model/scoring"
	"lingmess/internal/setting"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/parallel"
)

// A scorer takes a window through [model.Model.Predict], on some device and in a batch with whatever other windows
// wait, and lends its scores to a function.
type scorer = batch.Run[scoring.Request, scoring.Result]

// A network is the model on one device, as package batch runs it.
type network struct {
	*model.Model
	bfloat16 bool
}

func (n network) Pass(ctx context.Context, s *tensor.Scope, between func(), requests []scoring.Request) []scoring.Result {
	return n.Predict(ctx, s, encoder.Pass{BFloat16: n.bfloat16, BetweenLayers: between}, requests...)
}

// openPool builds the model on each device.
func openPool(folder *store.Folder, devices []tensor.Device, o options) (*batch.Pool[scoring.Request, scoring.Result], error) {
	bfloat16 := o.precision == BFloat16
	hardware := batch.Hardware{Devices: devices, Cores: o.threads, OnlyKernels: !bfloat16 && folder.Config.Encoder.RunsInKernels()}
	return batch.Open(hardware, func(device tensor.Device) (batch.Network[scoring.Request, scoring.Result], error) {
		m, err := model.ForInference(folder.Source(), device, o.dtype(folder, device))
		return network{m, bfloat16}, err
	})
}

func parseDevices(list string) ([]tensor.Device, error) {
	parsed, err := parallel.ParseDevices(list)
	devices := make([]tensor.Device, len(parsed))
	for i, device := range parsed {
		devices[i] = tensor.DeviceOf(device)
	}
	return devices, err
}

var dtypes = map[Precision]tensor.DType{Float32: tensor.Float32, Int8: tensor.Int8, BFloat16: tensor.BFloat16}

// dtype is the arithmetic of a folder's model on a device.
func (o options) dtype(folder *store.Folder, device tensor.Device) tensor.DType {
	switch {
	case o.precision == "" && tensor.HasKernels(device) && folder.StoredInInt8():
		return tensor.Int8
	case o.precision == Int8 && !tensor.HasKernels(device):
		setting.Warn(o.logger, "int8 needs a CPU with AVX2: %v runs in float32", device)
		return tensor.Float32
	}
	return dtypes[cmp.Or(o.precision, Float32)]
}

// networkError puts a scorer's error in this package's terms.
func networkError(err error) error {
	failure, failed := errors.AsType[*batch.PassError](err)
	switch {
	case errors.Is(err, batch.ErrClosed):
		return ErrClosed
	case !failed:
		return err
	case errors.Is(err, tensor.ErrOutOfMemory):
		return setting.Errorf("%w on %v: %w; a smaller window (%v) needs less", ErrModel, failure.Device, failure.Err, setting.Name("WithWindow"))
	}
	return fmt.Errorf("%w: %w", ErrModel, failure.Err)
}
