package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"lingmess/internal/store/atomicfile"
	"lingmess/internal/store/hub"
	"lingmess/internal/store/weights"
	"lingmess/internal/tensor"
)

// ownBase is the file in which a folder keeps a base that it could not find again by name: the built-in model, which
// another release may replace.
const ownBase = "base_model.safetensors"

// Adapters stand in a folder for an encoder: they hold its difference, of low rank, from a base that lies elsewhere.
type Adapters struct {
	Base             string // ownBase, a folder, or owner/name on the hub
	Rank, FirstLayer int

	scale float64
	base  *weights.Set
	saved tensor.Weights // nil for new ones
}

// openAdapters reads a folder's adapters, and finds their base.
func (f *Folder) openAdapters(ctx context.Context, files fs.FS, progress hub.Progress) error {
	a, modules, err := readPEFTConfig(files)
	if err != nil {
		return err
	}
	set, err := f.own(weights.OpenNamed(files, adapterWeightsFile))
	if err != nil {
		return err
	}
	if a.FirstLayer, err = f.Config.checkAdapters(set, modules, a.Rank); err != nil {
		return fmt.Errorf("%s: %w", adapterWeightsFile, err)
	}
	if a.base, err = f.own(openBase(ctx, files, a.Base, progress)); err != nil {
		return fmt.Errorf("its adapters apply to %s, which cannot be opened: %w", a.Base, err)
	}
	hash, err := a.base.SHA256()
	if want := f.Config.Extensions.BaseSHA256; err == nil && hash != want {
		err = fmt.Errorf("%s is not the encoder that its adapters were trained on: the SHA-256 of the weights is %s, and not %s", a.Base, hash, want)
	}
	a.saved, f.Adapters = peftWeights{set, f.Config.Encoder.Prefix + "."}, a
	return err
}

func openBase(ctx context.Context, files fs.FS, name string, progress hub.Progress) (*weights.Set, error) {
	if name == ownBase {
		return weights.OpenNamed(files, name)
	}
	dir, err := hub.Locate(ctx, name, progress)
	if err != nil && filepath.IsAbs(name) {
		return nil, fmt.Errorf("%w; if it has moved, correct %s in %s", err, baseKey, adapterConfigFile)
	} else if err != nil {
		return nil, err
	}
	return weights.Open(atomicfile.ReadFolder(dir))
}

// UseAdapters makes the model one that learns and is saved as adapters, from some layer up. Adapters that it has keep
// all that they know, so they may grow in rank and reach further down, but never shrink.
func (f *Folder) UseAdapters(rank, firstLayer int) (err error) {
	if a := f.Adapters; a != nil {
		a.Rank, a.FirstLayer = max(a.Rank, rank), min(a.FirstLayer, firstLayer)
		return nil
	}
	const scale = 2 // PEFT's usual lora_alpha is twice the rank.
	a := &Adapters{Base: f.Name, Rank: rank, FirstLayer: firstLayer, scale: scale, base: f.Weights}
	if f.Name == Builtin {
		a.Base = ownBase
	} else if info, absent := os.Stat(f.Name); absent == nil && info.IsDir() {
		if a.Base, err = filepath.Abs(f.Name); err != nil {
			return err
		}
	}
	f.Adapters = a
	f.Config.Extensions.BaseSHA256, err = f.Weights.SHA256()
	return err
}

// Merged describes the same model as one with an encoder of its own, to be saved so. Closing f closes it too.
func (f *Folder) Merged() *Folder {
	merged := *f
	merged.Adapters, merged.Config.Extensions.BaseSHA256 = nil, ""
	return &merged
}

// mergedWeights are a base's, with the adapters' products added. So prediction costs what it does without adapters.
type mergedWeights struct {
	encoderWeights
	adapters *Adapters
}

// adapterOf returns the names of A and B for a weight that has them.
func (w mergedWeights) adapterOf(name string) (down, up string, ok bool) {
	layer, extension := name[:len(name)-len(filepath.Ext(name))], filepath.Ext(name)
	_, ok = w.adapters.saved.Shape(layer + tensor.AdapterDown)
	return layer + tensor.AdapterDown, layer + tensor.AdapterUp, ok && extension == ".weight"
}

func (w mergedWeights) IsInt8(name string) bool {
	_, _, adapted := w.adapterOf(name)
	return !adapted && w.encoderWeights.IsInt8(name)
}

func (w mergedWeights) Read(name string, dst []float32) error {
	downName, upName, adapted := w.adapterOf(name)
	if err := w.encoderWeights.Read(name, dst); err != nil || !adapted {
		return err
	}
	saved := w.adapters.saved
	shape, _ := w.Shape(name)
	ofDown, _ := saved.Shape(downName) // [rank, in]
	ofUp, _ := saved.Shape(upName)     // [out, rank]
	if !slices.Equal(shape, []int64{ofUp[0], ofDown[1]}) {
		return fmt.Errorf("weight %s has the shape %v, but its adapter is for [%d %d]", name, shape, ofUp[0], ofDown[1])
	}
	down, up := make([]float32, ofDown[0]*ofDown[1]), make([]float32, ofUp[0]*ofUp[1])
	if err := errors.Join(saved.Read(downName, down), saved.Read(upName, up)); err != nil {
		return err
	}
	return tensor.Merge(dst, up, down, int(ofDown[0]), w.adapters.scale)
}
