package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"

	"lingmess/internal/store/atomicfile"
	"lingmess/internal/store/builtin"
	"lingmess/internal/store/hub"
	"lingmess/internal/store/weights"
	"lingmess/internal/text/subwords"
)

// The names of the shipped models. A folder of either name is opened by a path, such as ./large.
const (
	Builtin = "builtin"
	Large   = "large"
)

// A Folder is an opened model folder: everything but the weights is in memory. Close it once the models are built.
type Folder struct {
	Name     string
	Config   Config
	Weights  *weights.Set // with adapters, only the head's
	Adapters *Adapters    // or nil

	tokenizerFiles  tokenizerFiles
	tokenizer       *subwords.Tokenizer
	lacksSimilarity bool
	opened          []*weights.Set
}

// A Watcher is told how opening a model goes. Both fields may be nil.
type Watcher struct {
	Download hub.Progress
	Logger   *slog.Logger
}

// Open opens a shipped model, a folder, or a model on the Hugging Face hub.
func Open(ctx context.Context, name string, watcher Watcher) (*Folder, error) {
	if name == Large {
		return openLarge(ctx, watcher)
	}
	return OpenToTrain(ctx, name, watcher)
}

// OpenToTrain is like [Open], but gives the large model as its adapters, where Open has them merged and in int8.
func OpenToTrain(ctx context.Context, name string, watcher Watcher) (*Folder, error) {
	files, err := locate(ctx, name, watcher)
	if err != nil {
		return nil, err
	}
	return read(ctx, name, files, watcher.Download)
}

func locate(ctx context.Context, name string, watcher Watcher) (fs.FS, error) {
	switch name {
	case Builtin:
		return builtin.Folder()
	case Large:
		return large.announce(watcher)
	}
	dir, err := hub.Locate(ctx, name, watcher.Download, func(files fs.FS) error { // An unsupported model is not worth its download.
		_, err := readDescription(files)
		return err
	})
	return atomicfile.ReadFolder(dir), err
}

func read(ctx context.Context, name string, files fs.FS, progress hub.Progress) (*Folder, error) {
	f, err := readDescription(files)
	if err == nil {
		f.Name = name
		if err = f.openWeights(ctx, files, progress); err != nil {
			err = errors.Join(err, f.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}
	return f, nil
}

func (f *Folder) openWeights(ctx context.Context, files fs.FS, progress hub.Progress) (err error) {
	if f.Weights, err = f.own(weights.Open(files)); err != nil {
		return err
	}
	// Folders that were renamed or converted do not always name their class; the weights tell.
	if _, ok := f.Weights.Shape("coref_start_all_mlps.dense.weight"); ok {
		f.Config.Experts = true
	}
	if e := &f.Config.Extensions; e.Cues && !e.Similarity {
		f.lacksSimilarity, e.Similarity = true, true
	}
	if err := f.Config.checkUses(f.Weights); err != nil || f.Config.Extensions.BaseSHA256 == "" {
		return err
	}
	return f.openAdapters(ctx, files, progress)
}

// own has Close close a set that was just opened.
func (f *Folder) own(set *weights.Set, err error) (*weights.Set, error) {
	if err == nil {
		f.opened = append(f.opened, set)
	}
	return set, err
}

// readDescription reads all but the weights.
func readDescription(files fs.FS) (*Folder, error) {
	raw, err := readText(files, configFile)
	if err != nil {
		return nil, err
	}
	f := new(Folder)
	if f.Config, err = parseConfig(raw); err != nil {
		return nil, fmt.Errorf("%s: %w", configFile, err)
	}
	if f.tokenizerFiles, err = readTokenizer(files); err != nil {
		return nil, err
	}
	if f.tokenizer, err = subwords.LoadWith(f.tokenizerFiles.definition, f.tokenizerFiles.settings); err != nil {
		return nil, err
	}
	return f, f.Config.checkTokenizer(f.tokenizer.Size())
}

func readText(files fs.FS, name string) ([]byte, error) {
	text, err := fs.ReadFile(files, name)
	return bytes.TrimPrefix(text, []byte("\ufeff")), err
}

// Close closes the weights' files.
func (f *Folder) Close() (err error) {
	if f.Name == Builtin {
		builtin.Release()
	}
	for _, set := range f.opened {
		err = errors.Join(err, set.Close())
	}
	return err
}

// StoredInInt8 reports whether the weights were exported in int8.
func (f *Folder) StoredInInt8() bool { return slices.ContainsFunc(f.Weights.Names(), f.Weights.IsInt8) }

// RequireHead fails for a bare encoder.
func (f *Folder) RequireHead() error {
	if !f.Config.HasHead {
		return fmt.Errorf("model %s is an encoder, not a coreference model: its %s has no coref_head; train from it first", f.Name, configFile)
	}
	return nil
}
