package coref

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"lingmess/internal/batch"
	"lingmess/internal/model/scoring"
	"lingmess/internal/setting"
	"lingmess/internal/store"
	"lingmess/internal/text/language"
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
	catalogs   *catalogs
	pool       *batch.Pool[scoring.Request, scoring.Result]
	logger     *slog.Logger
}

// Builtin opens the model that is embedded in the program. It needs no network and no files.
func Builtin(opts ...Option) (*Resolver, error) {
	return Load(context.Background(), store.Builtin, opts...)
}

// Load opens a model folder, a model on the Hugging Face hub by its "owner/name", "builtin", or "large" in a
// program that imports lingmess/coref/large. It reads the folders that this module's trainer saves, and fastcoref's.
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
	devices, err := parseDevices(o.devices)
	if err != nil {
		return nil, err
	}

	r := &Resolver{logger: o.logger}
	if r.folder, err = store.Open(ctx, name, store.Watcher{Download: o.download, Logger: o.logger}); err != nil {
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
	if r.catalogs, err = newCatalogs(language.Of(r.folder.Config.Lexicon()), o.known); err != nil {
		return nil, err
	}
	if r.pool, err = openPool(r.folder, devices, o); err != nil {
		return nil, err
	}
	return r, nil
}

// FindsSingletons reports whether the model has learned the entities that [WithSingletons] asks for.
func (r *Resolver) FindsSingletons() bool { return r.opened() && r.folder.Config.Extensions.Singletons }

// MinConfidence is how sure a name must be for this model's results to be rewritten with it, where the caller does not say.
func (r *Resolver) MinConfidence() float64 {
	if !r.opened() {
		return DefaultMinConfidence
	}
	return cmp.Or(r.folder.Config.Extensions.MinConfidence, DefaultMinConfidence)
}

// Close frees the model. Calls that are under way end first, some with [ErrClosed]. Closing again does nothing.
func (r *Resolver) Close() error {
	if r.opened() {
		r.pool.Close()
	}
	return nil
}

func (r *Resolver) opened() bool { return r != nil && r.pool != nil }
