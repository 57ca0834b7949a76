package encoder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lingmess/internal/tensor"
)

// Config is what an encoder needs of a Hugging Face config.json.
type Config struct {
	ModelType    string  `json:"model_type"`
	Vocabulary   int     `json:"vocab_size"`
	Hidden       int     `json:"hidden_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	Intermediate int     `json:"intermediate_size"`
	Positions    int     `json:"max_position_embeddings"`
	TokenTypes   int     `json:"type_vocab_size"`
	LayerNormEps float64 `json:"layer_norm_eps"`
	Activation   string  `json:"hidden_act"`
	PositionKind string  `json:"position_embedding_type"`
	Dropout      float64 `json:"hidden_dropout_prob"`

	// Prefix stands before the encoder's weights, with a dot, in a file that also holds a head.
	// transformers calls it base_model_prefix.
	Prefix string `json:"-"`

	names         layerNames
	ownEps        float64   // if set, the encoder's ε; LayerNormEps is then the head's alone
	firstPosition int       // the position of a segment's first subword
	radius        []int     // of each layer's sliding window, or 0 where it has none; nil if no layer has one
	rotaryBase    []float64 // of each of ModernBERT's layers
	buckets       buckets   // of DeBERTa's distances
	relativeOnly  bool      // the embeddings have no positions
}

// maxLayers bounds what a config.json can make us allocate.
const maxLayers = 1024

// architectures say what is particular to each model_type.
var architectures = map[string]struct {
	configure func(config *Config, raw []byte) error // completes a Config
	build     func(p tensor.Params, c Config) *Encoder
}{
	"bert":        {configureBERT, newBERT},
	"deberta-v2":  {configureDeBERTa, newDeBERTa},
	"distilbert":  {configureDistilBERT, newBERT},
	"longformer":  {configureLongformer, newBERT},
	"modernbert":  {configureModernBERT, newModernBERT},
	"roberta":     {configureRoBERTa, newBERT},
	"xlm-roberta": {configureXLMRoBERTa, newBERT},
}

// ParseConfig reads and checks the encoder's part of config.json.
func ParseConfig(raw []byte) (Config, error) {
	config := Config{TokenTypes: 2, LayerNormEps: 1e-12, Activation: "gelu", Dropout: 0.1}
	if err := json.Unmarshal(raw, &config); err != nil {
		return Config{}, err
	}
	architecture, ok := architectures[config.ModelType]
	if !ok {
		return Config{}, fmt.Errorf("model_type %q is not supported; these are: %s",
			config.ModelType, strings.Join(slices.Sorted(maps.Keys(architectures)), ", "))
	}
	if config.Layers > maxLayers {
		return Config{}, fmt.Errorf("num_hidden_layers is %d; it can be at most %d", config.Layers, maxLayers)
	}
	config.Prefix = config.ModelType
	if err := architecture.configure(&config, raw); err != nil {
		return Config{}, err
	}
	return config, config.check()
}

// setActivation is for an encoder that names its activation under another key than hidden_act, which is then the head's.
// Whichever of the two is not GELU is left for check to refuse.
func (c *Config) setActivation(name string) {
	if c.Activation == "gelu" {
		c.Activation = name
	}
}

func (c Config) check() error {
	for _, size := range []struct {
		name  string
		value int
	}{
		{"vocab_size", c.Vocabulary}, {"hidden_size", c.Hidden}, {"num_hidden_layers", c.Layers},
		{"num_attention_heads", c.Heads}, {"intermediate_size", c.Intermediate},
		{"max_position_embeddings", c.MaxSegment()},
	} {
		if size.value <= 0 {
			return fmt.Errorf("%s is missing or too small", size.name)
		}
	}
	switch {
	case c.Hidden%c.Heads != 0:
		return fmt.Errorf("hidden_size %d is not a multiple of the %d attention heads", c.Hidden, c.Heads)
	case c.Activation != "gelu":
		return fmt.Errorf("the activation %q is not supported; only gelu is", c.Activation)
	case cmp.Or(c.PositionKind, "absolute") != "absolute":
		return fmt.Errorf("position_embedding_type %q is not supported; only absolute is", c.PositionKind)
	}
	return nil
}

// MaxSegment is the most subwords that can be encoded together.
func (c Config) MaxSegment() int { return c.Positions - c.firstPosition }

// LayerOf returns the layer that a parameter belongs to, from 0, or −1 for one of the embeddings.
func (c Config) LayerOf(parameter string) (layer int) {
	if strings.HasPrefix(parameter, modernBERTFinalNorm+".") {
		return c.Layers - 1
	}
	if _, err := fmt.Sscanf(parameter, c.names.layers+".%d", &layer); err != nil {
		return -1
	}
	return layer
}

// Banded reports whether some layers have a sliding window, so that a document is read whole and not in segments.
func (c Config) Banded() bool { return c.radius != nil }

// RunsInKernels reports whether a CPU's kernels do all of a layer's arithmetic. They leave ModernBERT's rotations and
// gates, and DeBERTa's attention, to libtorch.
func (c Config) RunsInKernels() bool { return c.rotaryBase == nil && c.buckets == buckets{} }
