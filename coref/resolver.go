package coref

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"lingmess/internal/setting"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/parallel"
)

// ErrClosed is the error of a call on a closed [Resolver].
var ErrClosed = errors.New("the resolver is closed")

// ErrModel is in the chain of an error that the model met while it ran, such as running out of memory. An input that
// is refused gives another.
var ErrModel = errors.New("the model failed")

var errNotOpened = errors.New("the resolver is nil, or was not opened by Load or Builtin")

// A Resolver is a loaded model. It is safe for use by many goroutines, and holds memory outside Go's heap until Close.
type Resolver struct {
	folder     *store.Folder
	window     int
	singletons bool
	pool       *pool
	logger     *slog.Logger
}

// Builtin opens the model that is embedded in the program. It needs no network and no files.
func Builtin(opts ...Option) (*Resolver, error) {
	return Load(context.Background(), store.Builtin, opts...)
}

// Load opens a model folder, a model on the Hugging Face hub by its "owner/name", or "builtin".
// It reads the folders that this module's trainer saves, and fastcoref's.
func Load(ctx context.Context, name string, opts ...Option) (_ *Resolver, err error) {
	var o options
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	if _, ok := dtypes[o.precision]; !ok && o.precision != "" {
		return nil, fmt.Errorf("the precision %q is none of %s, %s and %s", o.precision, Float32, Int8, BFloat16)
	}
	if o.threads, err = setting.Threads("WithThreads", o.threads, o.logger); err != nil {
		return nil, err
	}
	parsed, err := parallel.ParseDevices(o.devices)
	if err != nil {
		return nil, err
	}
	devices := make([]tensor.Device, len(parsed))
	for i, device := range parsed {
		devices[i] = tensor.DeviceOf(device)
	}

	r := &Resolver{logger: o.logger}
	if r.folder, err = store.Open(ctx, name, o.download); err != nil {
		return nil, err
	}
	defer func() { _ = r.folder.Close() }() // It is only read.
	if err := r.folder.RequireHead(); err != nil {
		return nil, err
	}
	if r.window, err = r.folder.Config.Window(o.window); err != nil {
		return nil, err
	}
	if r.singletons = o.singletons && r.folder.Config.Extensions.Singletons; r.singletons != o.singletons {
		setting.Warn(o.logger, "model %s was not trained to find singletons, so it returns none", name)
	}
	if r.pool, err = newPool(r.folder, devices, o); err != nil {
		return nil, err
	}
	return r, nil
}

// Close frees the model. Calls that are under way end first, some with [ErrClosed]. Closing again does nothing.
func (r *Resolver) Close() error {
	if r.opened() {
		r.pool.close()
	}
	return nil
}

// Resolve finds the entities of a text. Short texts of calls that overlap in time share a pass of the model, which can
// change the last digits of a score. A call never waits for others to arrive.
func (r *Resolver) Resolve(ctx context.Context, text string) (*Document, error) {
	return r.ResolveInput(ctx, Input{Text: text})
}

// ResolveInput is Resolve for a text whose words or speakers are known.
func (r *Resolver) ResolveInput(ctx context.Context, input Input) (*Document, error) {
	j := r.start(ctx, input)
	r.read(ctx, j)
	return r.finish(j)
}

func (r *Resolver) opened() bool { return r != nil && r.pool != nil }

// usable fails for a resolver that is closed or was never opened, even where the work needs no model.
func (r *Resolver) usable() error {
	if !r.opened() {
		return errNotOpened
	}
	return r.pool.usable()
}
