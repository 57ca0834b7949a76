package store

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"lingmess/internal/store/atomicfile"
	"lingmess/internal/store/weights"
	"lingmess/internal/tensor"
)

// Adapters are stored as Hugging Face's PEFT stores them, so that it can apply them to transformers' AutoModel.
const (
	adapterConfigFile  = "adapter_config.json"
	adapterWeightsFile = "adapter_model.safetensors"
	baseKey            = "base_model_name_or_path"
	peftPrefix         = "base_model.model." // stands in place of the encoder's
)

// peftConfig is adapter_config.json.
type peftConfig struct {
	Type     string   `json:"peft_type"`
	Base     string   `json:"base_model_name_or_path"`
	Revision string   `json:"revision,omitempty"`
	Rank     int      `json:"r"`
	Alpha    float64  `json:"lora_alpha"`
	Modules  []string `json:"target_modules"`

	// These change the arithmetic, and are refused.
	RankStabilised bool           `json:"use_rslora,omitempty"`
	AlphaPattern   map[string]any `json:"alpha_pattern,omitempty"`
}

func readPEFTConfig(files fs.FS) (a *Adapters, modules []string, err error) {
	var c peftConfig
	if err := readJSON(files, adapterConfigFile, &c); err != nil {
		return nil, nil, err
	}
	if c.Type != "LORA" || c.RankStabilised || len(c.AlphaPattern) > 0 || c.Rank <= 0 || c.Alpha <= 0 || c.Base == "" {
		return nil, nil, fmt.Errorf("%s must describe plain LORA, with a positive r and lora_alpha, and with %s", adapterConfigFile, baseKey)
	}
	if c.Revision != "" {
		c.Base += "@" + c.Revision
	}
	return &Adapters{Base: c.Base, Rank: c.Rank, scale: c.Alpha / float64(c.Rank)}, c.Modules, nil
}

// checkAdapters fails unless a file holds an A and a B of the rank for each module, and nothing else. It returns the
// lowest layer that has one.
func (c Config) checkAdapters(set *weights.Set, modules []string, rank int) (firstLayer int, err error) {
	firstLayer = c.Encoder.Layers
	for _, module := range modules {
		down, _ := set.Shape(peftPrefix + module + tensor.AdapterDown)
		up, _ := set.Shape(peftPrefix + module + tensor.AdapterUp)
		if len(down) != 2 || len(up) != 2 || down[0] != int64(rank) || up[1] != int64(rank) {
			return 0, fmt.Errorf("%s lacks a lora_A and a lora_B of rank %d", module, rank)
		}
		layer := c.Encoder.LayerOf(module)
		if layer < 0 {
			return 0, fmt.Errorf("%s is in none of the encoder's layers", module)
		}
		firstLayer = min(firstLayer, layer)
	}
	if count := len(set.Names()); count != 2*len(modules) {
		return 0, fmt.Errorf("it holds %d tensors, but %s names %d modules, with two each", count, adapterConfigFile, len(modules))
	}
	return firstLayer, nil
}

// peftWeights reads adapters by names that start with the encoder's prefix.
type peftWeights struct {
	set    *weights.Set
	prefix string
}

func (w peftWeights) find(name string) string { return peftPrefix + strings.TrimPrefix(name, w.prefix) }

func (w peftWeights) Shape(name string) ([]int64, bool) { return w.set.Shape(w.find(name)) }

func (w peftWeights) Read(name string, dst []float32) error { return w.set.Read(w.find(name), dst) }

// peftFiles returns the files of the adapters, whose tensors start with the encoder's prefix.
func (a *Adapters) peftFiles(tensors []weights.Tensor, prefix string) (map[string]func(io.Writer) error, error) {
	c := peftConfig{Type: "LORA", Base: a.Base, Rank: a.Rank, Alpha: a.scale * float64(a.Rank)}
	if name, revision, ok := strings.Cut(a.Base, "@"); ok && !strings.HasPrefix(name, "/") {
		c.Base, c.Revision = name, revision
	}
	tensors = slices.Clone(tensors)
	for i, t := range tensors {
		name := strings.TrimPrefix(t.Name, prefix)
		if module, ok := strings.CutSuffix(name, tensor.AdapterDown); ok {
			c.Modules = append(c.Modules, module)
		}
		tensors[i].Name = peftPrefix + name
	}
	config, err := json.MarshalIndent(c, "", "  ")
	files := map[string]func(io.Writer) error{
		adapterConfigFile:  atomicfile.Bytes(append(config, '\n')),
		adapterWeightsFile: func(w io.Writer) error { return weights.Write(w, tensors, weights.Float32, nil) },
	}
	if a.Base == ownBase {
		files[ownBase] = a.base.CopyFiles
	}
	return files, err
}
