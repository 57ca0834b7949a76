package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"lingmess/internal/store/atomicfile"
	"lingmess/internal/store/builtin"
	"lingmess/internal/store/hub"
	"lingmess/internal/store/weights"
	"lingmess/internal/text/subwords"
)

// Builtin names the embedded model.
const Builtin = "builtin"

// A Folder is an opened model folder: everything but the weights is in memory. Close it once the models are built.
type Folder struct {
	Name    string
	Config  Config
	Weights *weights.Set

	tokenizerFiles tokenizerFiles
	tokenizer      *subwords.Tokenizer
}

// Open opens the built-in model, a folder, or a model on the Hugging Face hub.
func Open(ctx context.Context, name string, progress hub.Progress) (*Folder, error) {
	files, err := locate(ctx, name, progress)
	if err != nil {
		return nil, err
	}
	folder, err := read(files)
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}
	folder.Name = name
	return folder, nil
}

func locate(ctx context.Context, name string, progress hub.Progress) (fs.FS, error) {
	if name == Builtin {
		return builtin.Folder()
	}
	dir, err := hub.Locate(ctx, name, progress, func(files fs.FS) error { // An unsupported model is not worth its download.
		_, err := readDescription(files)
		return err
	})
	return atomicfile.ReadFolder(dir), err
}

func read(files fs.FS) (*Folder, error) {
	f, err := readDescription(files)
	if err != nil {
		return nil, err
	}
	if f.Weights, err = weights.Open(files); err != nil {
		return nil, err
	}
	// Folders that were renamed or converted do not always name their class; the weights tell.
	if _, ok := f.Weights.Shape("coref_start_all_mlps.dense.weight"); ok {
		f.Config.Experts = true
	}
	if err := f.Config.checkUses(f.Weights.Names()); err != nil {
		return nil, errors.Join(err, f.Weights.Close())
	}
	return f, nil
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
func (f *Folder) Close() error {
	if f.Name == Builtin {
		builtin.Release()
	}
	return f.Weights.Close()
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
