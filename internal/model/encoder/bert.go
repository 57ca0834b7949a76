package encoder

import (
	"strconv"

	"lingmess/internal/tensor"
)

// layerNames are an architecture's names for the parts of a layer.
type layerNames struct {
	layers, queryKeyValue, attentionOutput, attentionNorm, intermediate, output, outputNorm string
}

// bertNames are also RoBERTa's and Longformer's.
var bertNames = layerNames{
	layers:          "encoder.layer",
	queryKeyValue:   "attention.self.query+key+value",
	attentionOutput: "attention.output.dense",
	attentionNorm:   "attention.output.LayerNorm",
	intermediate:    "intermediate.dense",
	output:          "output.dense",
	outputNorm:      "output.LayerNorm",
}

func configureBERT(config *Config, _ []byte) error {
	config.names = bertNames
	return nil
}

func newBERT(p tensor.Params, c Config) *Encoder {
	e := &Encoder{embeddings: newBERTEmbeddings(p, c)}
	for i := range c.Layers {
		l := newBERTLayer(p, c, i)
		l.attend = newAttention(c, i, l.queryKeyValue).attend
		e.layers = append(e.layers, l)
	}
	return e
}

// bertEmbeddings add up the vectors of a subword, its token type and its position.
type bertEmbeddings struct {
	words            tensor.Table
	positions, types tensor.Tensor // [entries, hidden], or none
	firstPosition    int
	norm             tensor.LayerNorm
}

func newBERTEmbeddings(p tensor.Params, c Config) bertEmbeddings {
	p = p.Sub("embeddings")
	fresh := tensor.Normal{Deviation: freshDeviation}
	e := bertEmbeddings{words: p.Table("word_embeddings.weight", fresh, c.Vocabulary, c.Hidden), firstPosition: c.firstPosition}
	if !c.relativeOnly {
		e.positions = p.New("position_embeddings.weight", fresh, c.Positions, c.Hidden)
	}
	e.norm = p.LayerNorm("LayerNorm", c.Hidden, c.LayerNormEps)
	if c.TokenTypes > 0 {
		e.types = p.New("token_type_embeddings.weight", fresh, c.TokenTypes, c.Hidden)
	}
	return e
}

func (e bertEmbeddings) embed(s *tensor.Scope, b *batch) tensor.Tensor {
	x := s.LookUp(e.words, b.ids)
	if e.types.Defined() {
		x = s.Residual(x, s.Select(e.types, 0, 0))
	}
	var places tensor.Tensor
	if e.positions.Defined() {
		places = s.Rows(e.positions, positions[int](b, e.firstPosition))
	}
	return s.Dropout(b.pass.Dropout.At(-1), s.Normalize(e.norm, x, places))
}

// A bertLayer is a post-norm transformer block:
//
//	x ← norm(x + attention(x))
//	x ← norm(x + output(GELU(intermediate(x))))
type bertLayer struct {
	queryKeyValue, attentionOutput, intermediate, output *tensor.Linear
	attentionNorm, outputNorm                            tensor.LayerNorm

	attend func(s *tensor.Scope, qkv tensor.Tensor, b *batch, drop dropouts) tensor.Tensor
}

// newBERTLayer leaves attend to its caller.
func newBERTLayer(p tensor.Params, c Config, index int) *bertLayer {
	p = p.Sub(c.names.layers).Sub(strconv.Itoa(index))
	return &bertLayer{
		queryKeyValue:   p.Linear(c.names.queryKeyValue, c.Hidden, 3*c.Hidden, freshDeviation),
		attentionOutput: p.Linear(c.names.attentionOutput, c.Hidden, c.Hidden, freshDeviation),
		attentionNorm:   p.LayerNorm(c.names.attentionNorm, c.Hidden, c.LayerNormEps),
		intermediate:    p.Linear(c.names.intermediate, c.Hidden, c.Intermediate, freshDeviation),
		output:          p.Linear(c.names.output, c.Intermediate, c.Hidden, freshDeviation),
		outputNorm:      p.LayerNorm(c.names.outputNorm, c.Hidden, c.LayerNormEps),
	}
}

func (l *bertLayer) forward(s *tensor.Scope, x tensor.Tensor, b *batch, drop dropouts) tensor.Tensor {
	x = s.Within(func(s *tensor.Scope) tensor.Tensor {
		attended := s.Linear(l.attentionOutput, l.attend(s, s.Linear(l.queryKeyValue, x), b, drop))
		return s.Normalize(l.attentionNorm, s.Dropout(drop.hidden.At(0), attended), x)
	})
	fed := s.FeedForward(l.intermediate, l.output, x)
	return s.Normalize(l.outputNorm, s.Dropout(drop.hidden.At(1), fed), x)
}

func (l *bertLayer) dense() []*tensor.Linear {
	return []*tensor.Linear{l.queryKeyValue, l.attentionOutput, l.intermediate, l.output}
}
