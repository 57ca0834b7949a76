// Package encoder turns subword ids into vectors with a transformer. BERT's is the plain one, and the file of each other
// architecture holds only what sets it apart.
package encoder

import (
	"cmp"
	"context"

	"lingmess/internal/tensor"
)

// freshDeviation is that of weights that no file gives, as in transformers.
const freshDeviation = 0.02

// An Encoder is a transformer. Its parameters belong to the store that it was made in.
type Encoder struct {
	embeddings embeddings
	layers     []layer
}

type embeddings interface {
	// embed returns [tokens, hidden].
	embed(s *tensor.Scope, b *batch) tensor.Tensor
}

type layer interface {
	// forward maps x, [tokens, hidden], to the same shape, and leaves x as it is.
	forward(s *tensor.Scope, x tensor.Tensor, b *batch, drop dropouts) tensor.Tensor
	dense() []*tensor.Linear
}

// dropouts are those of one layer.
type dropouts struct{ hidden, attention tensor.Dropout }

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
	return architectures[c.ModelType].build(p, c)
}

// DenseLayers lists those of the lowest n layers.
func (e *Encoder) DenseLayers(n int) (dense []*tensor.Linear) {
	for _, l := range e.layers[:n] {
		dense = append(dense, l.dense()...)
	}
	return dense
}

// Forward encodes segments that lie end to end in ids, each alone, and returns [tokens, hidden].
func (e *Encoder) Forward(ctx context.Context, s *tensor.Scope, ids []int32, segments []int, pass Pass) tensor.Tensor {
	b := newBatch(s, ids, segments, pass)
	x := e.run(s, tensor.Tensor{}, pass, pass.Fixed > 0, func(s *tensor.Scope, _ tensor.Tensor) tensor.Tensor {
		return e.embeddings.embed(s, b)
	})
	for i, layer := range e.layers {
		if pass.BetweenLayers != nil {
			pass.BetweenLayers()
		}
		tensor.Check(ctx.Err())
		x = e.run(s, x, pass, i < pass.Fixed, func(s *tensor.Scope, x tensor.Tensor) tensor.Tensor {
			return layer.forward(s, x, b, dropouts{pass.Dropout.At(i), pass.AttentionDropout.At(i)})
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
