package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lingmess/internal/model"
	"lingmess/internal/setting"
	"lingmess/internal/store/atomicfile"
	"lingmess/internal/store/weights"
	"lingmess/internal/tensor"
)

// The files of a model folder.
const (
	WeightsFile         = "model.safetensors"
	configFile          = "config.json"
	tokenizerFile       = "tokenizer.json"
	tokenizerConfigFile = "tokenizer_config.json"
)

// HasWeights reports whether saving into dir would replace or hide a model.
func HasWeights(dir string) bool {
	return slices.ContainsFunc([]string{WeightsFile, WeightsFile + ".index.json", "pytorch_model.bin", "pytorch_model.bin.index.json"}, func(name string) bool {
		_, err := fs.Stat(atomicfile.ReadFolder(dir), name)
		return err == nil
	})
}

// RequireVacant fails if saving into dir, which holds no model, would replace or remove a file.
func RequireVacant(dir string) error {
	for _, name := range []string{configFile, tokenizerFile, tokenizerConfigFile, adapterConfigFile, adapterWeightsFile, ownBase} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return setting.Errorf("%w: saving into %s would replace its %s, which is no model's: write elsewhere, or set %v",
				setting.ErrInvalid, dir, name, setting.Name("Overwrite"))
		}
	}
	return nil
}

// RemoveWeights takes from dir the weights that [Folder.Save] put there, if any.
func RemoveWeights(dir string) error {
	if err := atomicfile.Recover(dir); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(dir, WeightsFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Contents are what goes into a folder's weights file.
type Contents struct {
	Variables []tensor.Variable
	Encoding  weights.Encoding
	Metadata  map[string]string
}

// Save writes a Hugging Face folder with f's configuration and tokenizer. A model that is there is replaced whole or
// not at all, and other files stay. The caller holds the [Lock] of dir, or of the run that dir belongs to.
func (f *Folder) Save(dir string, contents Contents) error {
	files, err := f.files(f.Config.ofNamedTypes(fileTensors(contents.Variables)), contents)
	if err != nil {
		return err
	}
	if err := atomicfile.WriteFolder(dir, files); err != nil {
		return err
	}
	for _, name := range []string{adapterConfigFile, adapterWeightsFile, ownBase} {
		if files[name] == nil { // An earlier model's mean nothing here, but transformers would apply them.
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
	return nil
}

// files returns a function to write each file of the folder.
func (f *Folder) files(tensors []weights.Tensor, contents Contents) (files map[string]func(io.Writer) error, err error) {
	saved := f.Config
	saved.Extensions.TokenizerSize = f.tokenizer.Size()
	config, err := saved.marshal()
	if err != nil {
		return nil, err
	}
	tokenizer, tokenizerConfig, err := f.tokenizerFiles.marshal()
	if err != nil {
		return nil, err
	}
	files = map[string]func(io.Writer) error{}
	if f.Adapters != nil {
		prefix := f.Config.Encoder.Prefix + "."
		adapters := slices.DeleteFunc(slices.Clone(tensors), func(t weights.Tensor) bool { return !strings.HasPrefix(t.Name, prefix) })
		tensors = slices.DeleteFunc(tensors, func(t weights.Tensor) bool { return strings.HasPrefix(t.Name, prefix) })
		if files, err = f.Adapters.peftFiles(adapters, prefix); err != nil {
			return nil, err
		}
	}
	files[configFile], files[tokenizerFile] = atomicfile.Bytes(config), atomicfile.Bytes(tokenizer)
	files[tokenizerConfigFile] = atomicfile.Bytes(tokenizerConfig)
	files[WeightsFile] = func(w io.Writer) error { return weights.Write(w, tensors, contents.Encoding, contents.Metadata) }
	return files, nil
}

// fileTensors undoes the stacking of parameters. A GPU's values are copied one tensor at a time, as they are written.
func fileTensors(variables []tensor.Variable) (tensors []weights.Tensor) {
	for _, variable := range variables {
		names := tensor.PartNames(variable.Name)
		var shape []int64
		for _, size := range variable.Shape() {
			shape = append(shape, int64(size))
		}
		shape[0] /= int64(len(names))
		for i, name := range names {
			tensors = append(tensors, weights.Tensor{Name: name, Shape: shape, Data: func() (values []float32, err error) {
				err = tensor.Run(func(s *tensor.Scope) {
					if part := s.Chunk(s.Detach(variable.Tensor), 0, len(names))[i]; part.Device() == tensor.CPU {
						values = tensor.Memory[float32](part) // The variable keeps it alive.
					} else {
						values = tensor.Values[float32](s, part)
					}
				})
				return values, err
			}})
		}
	}
	return tensors
}

// ofNamedTypes leaves out the entity types that the network has room for, but the configuration does not name: those
// that a run has not begun to learn.
func (c Config) ofNamedTypes(tensors []weights.Tensor) (kept []weights.Tensor) {
	types := int64(len(c.Extensions.EntityTypes))
	for _, t := range tensors {
		if all, rows := t.Data, t.Shape[0]; strings.HasPrefix(t.Name, model.TypeClasses) {
			t.Shape = slices.Concat([]int64{types}, t.Shape[1:])
			t.Data = func() ([]float32, error) {
				values, err := all()
				return values[:int64(len(values))/rows*types], err
			}
		}
		if types > 0 || !strings.HasPrefix(t.Name, model.TypeClassifier) {
			kept = append(kept, t)
		}
	}
	return kept
}
