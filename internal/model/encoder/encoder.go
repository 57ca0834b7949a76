// Package encoder turns subword ids into vectors with BERT, DistilBERT, RoBERTa or Longformer.
// The four share one transformer; each architecture's file holds only what sets it apart.
package encoder

import (
	"cmp"
	"context"
	"strconv"

	"lingmess/internal/tensor"
)

// freshDeviation is that of weights that no file gives, as in transformers.
const freshDeviation = 0.02

// An Encoder is a transformer. Its parameters belong to the store that it was made in.
type Encoder struct {
	config           Config
	words            tensor.Table
	positions, types tensor.Tensor // [entries, hidden]
	norm             tensor.LayerNorm
	layers           []*layer
}

// Pass says how to run. The zero value predicts in float32.
type Pass struct {
	Dropout          tensor.Dropout
	AttentionDropout tensor.Dropout
	BFloat16         bool
	// Recompute keeps only each layer's input, for the scope's Backward to run the layer again.
	Recompute bool
	// Fixed, if positive, takes no gradient through the embeddings and this many layers.
	Fixed int
	// BetweenLayers, if set, is called before each layer. It may run another pass on the same thread.
	BetweenLayers func()
}

// New makes an encoder under Hugging Face's names for its weights.
func New(p tensor.Params, c Config) *Encoder {
	c.LayerNormEps = cmp.Or(c.ownEps, c.LayerNormEps)
	embeddings, fresh := p.Sub("embeddings"), tensor.Normal{Deviation: freshDeviation}
	e := &Encoder{
		config:    c,
		words:     embeddings.Table("word_embeddings.weight", fresh, c.Vocabulary, c.Hidden),
		positions: embeddings.New("position_embeddings.weight", fresh, c.Positions, c.Hidden),
		norm:      embeddings.LayerNorm("LayerNorm", c.Hidden, c.LayerNormEps),
	}
	if c.TokenTypes > 0 {
		e.types = embeddings.New("token_type_embeddings.weight", fresh, c.TokenTypes, c.Hidden)
	}
	for i := range c.Layers {
		e.layers = append(e.layers, newLayer(p.Sub(c.names.layers).Sub(strconv.Itoa(i)), c, i))
	}
	return e
}

// DenseLayers lists those of the lowest n layers.
func (e *Encoder) DenseLayers(n int) (dense []*tensor.Linear) {
	for _, l := range e.layers[:n] {
		dense = append(dense, l.queryKeyValue, l.attentionOutput, l.intermediate, l.output)
	}
	return dense
}

// Forward encodes segments that lie end to end in ids, each alone, and returns [tokens, hidden].
func (e *Encoder) Forward(ctx context.Context, s *tensor.Scope, ids []int32, segments []int, pass Pass) tensor.Tensor {
	x := e.run(s, tensor.Tensor{}, pass, pass.Fixed > 0, func(s *tensor.Scope, _ tensor.Tensor) tensor.Tensor {
		return s.Dropout(pass.Dropout.At(-1), e.embed(s, ids, segments))
	})
	for i, layer := range e.layers {
		if pass.BetweenLayers != nil {
			pass.BetweenLayers()
		}
		tensor.Check(ctx.Err())
		x = e.run(s, x, pass, i < pass.Fixed, func(s *tensor.Scope, x tensor.Tensor) tensor.Tensor {
			return layer.forward(s, x, segments, pass.Dropout.At(i), pass.AttentionDropout.At(i))
		})
	}
	return x
}

// run applies one step to x, and frees what nothing needs any longer.
func (e *Encoder) run(s *tensor.Scope, x tensor.Tensor, pass Pass, fixed bool, step tensor.Step) tensor.Tensor {
	cast := func(s *tensor.Scope, x tensor.Tensor) tensor.Tensor {
		if pass.BFloat16 {
			s.Autocast()
		}
		if fixed {
			s.RecordGradients(false)
		}
		return step(s, x)
	}
	if pass.Recompute && !fixed {
		return s.Checkpoint(x, cast)
	}
	defer s.Free(x)
	return s.Within(func(s *tensor.Scope) tensor.Tensor { return cast(s, x) })
}

func (e *Encoder) embed(s *tensor.Scope, ids []int32, segments []int) tensor.Tensor {
	positions := make([]int, 0, len(ids))
	for _, length := range segments {
		for i := range length {
			positions = append(positions, e.config.firstPosition+i)
		}
	}
	x := s.LookUp(e.words, ids)
	if e.types.Defined() {
		x = s.Residual(x, s.Select(e.types, 0, 0))
	}
	return s.Normalize(e.norm, x, s.Rows(e.positions, positions))
}
