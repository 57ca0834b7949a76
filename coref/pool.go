package coref

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sugarme/gotch/nn"

	"lingmess/internal/encoder"
	"lingmess/internal/link"
	"lingmess/internal/model"
	"lingmess/internal/tensor"
)

// A pool runs all of a resolver's tensor work on a fixed set of threads, one lane for each entry of the device list.
type pool struct {
	pass   encoder.Pass
	lanes  []*lane
	idle   chan *lane
	stores []*nn.VarStore

	closing sync.Once
	closed  chan struct{}
}

type lane struct {
	*tensor.Worker
	device tensor.Device
	model  *model.Model // shared by the lanes of one device
}

func newPool(folder *model.Folder, devices []tensor.Device, o options) (*pool, error) {
	p := &pool{
		pass: encoder.Pass{BFloat16: o.precision == BFloat16},
		idle: make(chan *lane, len(devices)), closed: make(chan struct{}),
	}
	models := map[tensor.Device]*model.Model{}
	for i, threads := range tensor.ShareCores(devices, o.threads) {
		worker, err := tensor.NewWorker(threads)
		if err == nil {
			l := &lane{worker, devices[i], models[devices[i]]}
			p.lanes = append(p.lanes, l)
			p.idle <- l
			if l.model == nil {
				err = l.Run(func(s *tensor.Scope) { p.load(s, l, folder, o) })
				models[l.device] = l.model
			}
		}
		if err != nil {
			p.close()
			return nil, err
		}
	}
	return p, nil
}

var dtypes = map[Precision]tensor.DType{Float32: tensor.Float32, Int8: tensor.Int8, BFloat16: tensor.BFloat16}

func (p *pool) load(s *tensor.Scope, l *lane, folder *model.Folder, o options) {
	store := nn.NewVarStore(l.device.Gotch())
	p.stores = append(p.stores, store)
	var err error
	l.model, err = folder.Build(store, 0)
	tensor.Check(err)
	dtype := dtypes[o.precision]
	if dtype == tensor.Int8 && !tensor.CanQuantize(l.device) {
		o.warn(fmt.Sprintf("int8 needs a CPU with AVX2, and a libtorch with FBGEMM: %v runs in float32", l.device))
		dtype = tensor.Float32
	}
	l.model.Freeze(s, dtype)
}

// advance reads the next window of each reading on the first lane to come free.
func (p *pool) advance(ctx context.Context, readings []*link.Reading) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-p.closed:
		return ErrClosed
	case l := <-p.idle:
		defer func() { p.idle <- l }()
		err := l.Run(func(s *tensor.Scope) { link.Advance(ctx, s, l.model, p.pass, readings...) })
		if errors.Is(err, tensor.ErrOutOfMemory) {
			return fmt.Errorf("%v: %w; a smaller window (--window) needs less", l.device, err)
		}
		return err
	}
}

// usable fails once the pool is closed, even for work that needs no lane.
func (p *pool) usable() error {
	select {
	case <-p.closed:
		return ErrClosed
	default:
		return nil
	}
}

func (p *pool) close() {
	p.closing.Do(func() {
		close(p.closed)
		for range p.lanes {
			<-p.idle
		}
		for _, l := range p.lanes {
			l.Close()
			if l.model != nil {
				l.model.Close()
			}
		}
		for _, store := range p.stores {
			store.Destroy()
		}
		tensor.TrimMemory()
	})
}
