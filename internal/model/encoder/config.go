package encoder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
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

	firstPosition int   // the position of a segment's first subword
	radius        []int // of each layer's sliding window; nil for full attention
	names         layerNames
	ownEps        float64 // if set, the encoder's ε; LayerNormEps is then the head's alone
}

// architectures complete a Config with what is particular to each model_type.
var architectures = map[string]func(config *Config, raw []byte) error{
	"bert":        configureBERT,
	"distilbert":  configureDistilBERT,
	"longformer":  configureLongformer,
	"roberta":     configureRoBERTa,
	"xlm-roberta": configureXLMRoBERTa,
}

// ParseConfig reads and checks the encoder's part of config.json.
func ParseConfig(raw []byte) (Config, error) {
	config := Config{TokenTypes: 2, LayerNormEps: 1e-12, Activation: "gelu", Dropout: 0.1}
	if err := json.Unmarshal(raw, &config); err != nil {
		return Config{}, err
	}
	configure, ok := architectures[config.ModelType]
	if !ok {
		return Config{}, fmt.Errorf("model_type %q is not supported; these are: %s",
			config.ModelType, strings.Join(slices.Sorted(maps.Keys(architectures)), ", "))
	}
	config.Prefix = config.ModelType
	if err := configure(&config, raw); err != nil {
		return Config{}, err
	}
	return config, config.check()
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
	if _, err := fmt.Sscanf(parameter, c.names.layers+".%d", &layer); err != nil {
		return -1
	}
	return layer
}

// Banded reports whether attention has a sliding window, so that a document is read whole and not in segments.
func (c Config) Banded() bool { return c.radius != nil }
