package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lingmess/internal/setting"
	"lingmess/internal/store/atomicfile"
	"lingmess/internal/store/weights"
	"lingmess/internal/tensor"
)

// A Shipped model is a folder of adapters that a program carries. To predict, it is merged with its base once, and kept
// in the user's cache.
type Shipped struct {
	Files    fs.FS
	Digest   string // of the files, so that each release finds its own model in the cache
	Download string // the size of the base, for people
}

var large *Shipped

// ShipLarge gives the name [Large] its files. Only a program that calls it, while it starts, has to carry them.
func ShipLarge(model *Shipped) { large = model }

var errNoLarge = errors.New(`this program does not carry the large model: import "lingmess/coref/large" for it, or write ./large for a folder`)

// announce says what opening the adapters takes, and returns their files.
func (s *Shipped) announce(watcher Watcher) (fs.FS, error) {
	if s == nil {
		return nil, errNoLarge
	}
	adapters, _, err := readPEFTConfig(s.Files)
	if err == nil && watcher.Logger != nil {
		watcher.Logger.Info(fmt.Sprintf("the large model is made from %s: a download of %s from the Hugging Face hub, unless its cache has it",
			adapters.Base, s.Download))
	}
	return s.Files, err
}

// openLarge reads the merged model from the cache. If that has none, or a damaged one, it puts one there first.
func openLarge(ctx context.Context, watcher Watcher) (*Folder, error) {
	if large == nil {
		return nil, errNoLarge
	}
	if HasWeights(Large) {
		setting.Warn(watcher.Logger, `"large" is the shipped model; write ./large for the folder of that name`)
	}
	dir, err := cacheDir(Large + "-" + large.Digest)
	if err != nil {
		return nil, err
	}
	cached := func() (*Folder, error) { return read(ctx, Large, atomicfile.ReadFolder(dir), nil) }
	if f, err := cached(); err == nil {
		return f, nil
	}
	unlock, err := awaitLock(ctx, dir, watcher)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if f, err := cached(); err == nil { // Another process has made it meanwhile.
		return f, nil
	}
	adapted, err := OpenToTrain(ctx, Large, watcher)
	if err != nil {
		return nil, err
	}
	if watcher.Logger != nil {
		watcher.Logger.Info("merging the large model into " + dir + "; later uses need no network")
	}
	if err := errors.Join(adapted.saveMerged(ctx, dir), adapted.Close()); err != nil {
		return nil, cacheError(err)
	}
	return cached()
}

func cacheError(cause error) error {
	return fmt.Errorf("the large model cannot be kept in the cache, which LINGMESS_CACHE can move: %w", cause)
}

func cacheDir(name string) (string, error) {
	root := os.Getenv("LINGMESS_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", cacheError(err)
		}
		root = filepath.Join(user, "lingmess")
	}
	return filepath.Join(root, "models", name), nil
}

// awaitLock is [Lock], but waits for the holder to end.
func awaitLock(ctx context.Context, dir string, watcher Watcher) (unlock func(), err error) {
	for waited := false; ; waited = true {
		if unlock, err = Lock(dir); err == nil {
			return unlock, nil
		} else if !errors.Is(err, ErrLocked) {
			return nil, cacheError(err)
		}
		if !waited && watcher.Logger != nil {
			watcher.Logger.Info("waiting for another process, which is preparing the large model")
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// saveMerged writes the model in int8, one tensor at a time, so that it never is in memory whole.
func (f *Folder) saveMerged(ctx context.Context, dir string) error {
	var tensors []weights.Tensor
	source, prefix := f.Source(), f.Config.Encoder.Prefix+"."
	add := func(name string, from tensor.Weights) {
		shape, _ := from.Shape(name)
		tensors = append(tensors, weights.Tensor{Name: name, Shape: shape, Data: func() ([]float32, error) {
			count := int64(1)
			for _, size := range shape {
				count *= size
			}
			values := make([]float32, count)
			return values, errors.Join(ctx.Err(), from.Read(name, values))
		}})
	}
	for _, name := range f.Weights.Names() {
		add(name, f.Weights)
	}
	for _, name := range f.Adapters.base.Names() {
		part, inEncoder := strings.CutPrefix(name, prefix)
		unused := strings.HasPrefix(part, "pooler.") || strings.HasSuffix(part, "position_ids") || f.Config.Encoder.LayerOf(part) >= f.Config.Encoder.Layers
		if inEncoder && !unused {
			add(name, source.Encoder)
		}
	}
	files, err := f.Merged().files(tensors, Contents{Encoding: weights.Int8})
	if err != nil {
		return err
	}
	return atomicfile.WriteFolder(dir, files)
}
