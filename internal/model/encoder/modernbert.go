package encoder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"lingmess/internal/tensor"
)

const modernBERTFinalNorm = "final_norm"

// The values of "layer_types" in config.json.
const (
	globalLayer = "full_attention"
	localLayer  = "sliding_attention"
)

// ropeParameters describe the rotary embedding of one type of layer.
type ropeParameters struct {
	Type string  `json:"rope_type"`
	Base float64 `json:"rope_theta"`
}

// configureModernBERT: a pre-norm transformer without biases, with rotary positions and a gated feed-forward layer.
// Every third layer attends to the whole text, and the others within a sliding window.
func configureModernBERT(config *Config, raw []byte) error {
	fields := struct {
		Activation    string  `json:"hidden_activation"`
		Eps           float64 `json:"norm_eps"`
		AttentionBias bool    `json:"attention_bias"`
		MLPBias       bool    `json:"mlp_bias"`
		NormBias      bool    `json:"norm_bias"`
		Window        int     `json:"local_attention"`

		GlobalEvery int      `json:"global_attn_every_n_layers"`
		GlobalBase  float64  `json:"global_rope_theta"`
		LocalBase   *float64 `json:"local_rope_theta"` // null stands for the global one
		RopeScaling any      `json:"rope_scaling"`
		// transformers 5 writes these two in place of the four above.
		LayerTypes []string                  `json:"layer_types"`
		Rope       map[string]ropeParameters `json:"rope_parameters"`
	}{Activation: "gelu", Eps: 1e-5, Window: 128, GlobalEvery: 3, GlobalBase: 160_000, LocalBase: new(10_000.0)}
	if err := json.Unmarshal(raw, &fields); err != nil {
		return err
	}
	switch {
	case fields.AttentionBias || fields.MLPBias || fields.NormBias:
		return errors.New("ModernBERT with attention_bias, mlp_bias or norm_bias is not supported")
	case fields.RopeScaling != nil:
		return errors.New("rope_scaling is not supported")
	case fields.Window < 2 || fields.GlobalEvery < 1:
		return fmt.Errorf("local_attention is %d and global_attn_every_n_layers %d; they must be at least 2 and 1", fields.Window, fields.GlobalEvery)
	case fields.LayerTypes != nil && len(fields.LayerTypes) < config.Layers:
		return fmt.Errorf("layer_types names %d of the %d layers", len(fields.LayerTypes), config.Layers)
	case config.Heads > 0 && config.Hidden/config.Heads%2 != 0:
		return fmt.Errorf("rotary positions need heads of an even width, and these have %d", config.Hidden/config.Heads)
	}
	for i := range config.Layers {
		kind := localLayer
		if fields.LayerTypes != nil {
			kind = fields.LayerTypes[i]
		} else if i%fields.GlobalEvery == 0 {
			kind = globalLayer
		}
		radius, base := 0, fields.GlobalBase
		if kind == localLayer {
			radius, base = fields.Window/2, *cmp.Or(fields.LocalBase, &base)
		}
		rope := fields.Rope[kind]
		base = cmp.Or(rope.Base, base)
		if kind != localLayer && kind != globalLayer || cmp.Or(rope.Type, "default") != "default" || base <= 0 {
			return fmt.Errorf("layer %d, of type %q with rope_type %q and rope_theta %v, is not supported", i, kind, rope.Type, base)
		}
		config.radius, config.rotaryBase = append(config.radius, radius), append(config.rotaryBase, base)
	}
	config.Prefix, config.names.layers, config.LayerNormEps, config.PositionKind = "model", "layers", fields.Eps, ""
	config.setActivation(fields.Activation)
	return nil
}

func newModernBERT(p tensor.Params, c Config) *Encoder {
	norm := func(p tensor.Params, name string) *tensor.LayerNorm {
		return new(p.LayerNormWithoutBias(name, c.Hidden, c.LayerNormEps))
	}
	e := &Encoder{embeddings: modernBERTEmbeddings{
		words: p.Table("embeddings.tok_embeddings.weight", tensor.Normal{Deviation: freshDeviation}, c.Vocabulary, c.Hidden),
		norm:  norm(p, "embeddings.norm"),
	}}
	for i := range c.Layers {
		own := p.Sub(c.names.layers).Sub(strconv.Itoa(i))
		l := &modernBERTLayer{
			queryKeyValue:   own.LinearWithoutBias("attn.Wqkv", c.Hidden, 3*c.Hidden, freshDeviation),
			attentionOutput: own.LinearWithoutBias("attn.Wo", c.Hidden, c.Hidden, freshDeviation),
			mlpNorm:         norm(own, "mlp_norm"),
			intermediate:    own.LinearWithoutBias("mlp.Wi", c.Hidden, 2*c.Intermediate, freshDeviation),
			output:          own.LinearWithoutBias("mlp.Wo", c.Intermediate, c.Hidden, freshDeviation),
			rotaryBase:      c.rotaryBase[i],
		}
		l.attention = newAttention(c, i, l.queryKeyValue)
		if i > 0 {
			l.attentionNorm = norm(own, "attn_norm")
		}
		if i == c.Layers-1 {
			l.finalNorm = norm(p, modernBERTFinalNorm)
		}
		e.layers = append(e.layers, l)
	}
	return e
}

type modernBERTEmbeddings struct {
	words tensor.Table
	norm  *tensor.LayerNorm
}

func (e modernBERTEmbeddings) embed(s *tensor.Scope, b *batch) tensor.Tensor {
	return s.Normalize(*e.norm, s.LookUp(e.words, b.ids), tensor.Tensor{})
}

// A modernBERTLayer is a pre-norm transformer block:
//
//	x ← x + attention(norm(x))
//	x ← x + output(GeGLU(intermediate(norm(x))))
type modernBERTLayer struct {
	queryKeyValue, attentionOutput, intermediate, output *tensor.Linear

	attentionNorm *tensor.LayerNorm // nil in the first layer, whose input has just been normalised
	mlpNorm       *tensor.LayerNorm
	finalNorm     *tensor.LayerNorm // nil in all but the last layer
	attention     attention
	rotaryBase    float64
}

func (l *modernBERTLayer) forward(s *tensor.Scope, x tensor.Tensor, b *batch, drop dropouts) tensor.Tensor {
	x = s.Within(func(s *tensor.Scope) tensor.Tensor {
		normal := x
		if l.attentionNorm != nil {
			normal = s.NormalizeCopy(*l.attentionNorm, x)
		}
		rotation := b.rotation(x.Device(), x.Shape()[1]/l.attention.heads, l.rotaryBase)
		qkv := s.Rotate(rotation, s.Linear(l.queryKeyValue, normal), l.attention.heads)
		attended := s.Linear(l.attentionOutput, l.attention.attend(s, qkv, b, drop))
		return s.Residual(s.Dropout(drop.hidden, attended), x)
	})
	gated := s.GeGLU(s.Linear(l.intermediate, s.NormalizeCopy(*l.mlpNorm, x)))
	x = s.Residual(s.Linear(l.output, gated), x)
	if l.finalNorm != nil {
		x = s.Normalize(*l.finalNorm, x, tensor.Tensor{})
	}
	return x
}

func (l *modernBERTLayer) dense() []*tensor.Linear {
	return []*tensor.Linear{l.queryKeyValue, l.attentionOutput, l.intermediate, l.output}
}
