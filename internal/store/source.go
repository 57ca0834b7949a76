package store

import (
	"strings"

	"lingmess/experts"
	"lingmess/internal/model"
	"lingmess/internal/store/weights"
	"lingmess/internal/text"
)

// Network returns the configuration of the network that the folder's Config now describes.
func (f *Folder) Network() model.Config {
	c := f.Config
	network := model.Config{
		Encoder: c.Encoder,
		Head: experts.Config{
			Hidden: c.Encoder.Hidden, FFNN: c.Head.FFNN, MaxSpanLength: c.Head.MaxSpanLength,
			LayerNormEps: c.Encoder.LayerNormEps, Experts: c.Experts,
		},
		Categorizer:   c.Lexicon().Categorizer(),
		TopLambda:     c.Head.TopLambda,
		ExtraSpans:    c.Extensions.ExtraSpans,
		MentionFloor:  c.Extensions.MentionFloor,
		TidySpans:     c.Extensions.TidySpans,
		Cues:          c.Extensions.Cues,
		EntityLinking: c.Extensions.EntityLinking,
		LinkBias:      c.Extensions.LinkBias,
		Temperature:   c.Extensions.Temperature,
		EntityTypes:   c.Extensions.EntityTypes,
	}
	if !c.readsWhole() {
		network.Segmenter = text.Segmenter{Length: c.Head.MaxSegment, Overlap: c.Extensions.SegmentOverlap}
	}
	return network
}

// Windower returns the settings with which a document is prepared for the folder's model.
func (f *Folder) Windower() text.Windower {
	return text.Windower{
		Tokenizer: f.tokenizer, Lexicon: f.Config.Lexicon(),
		StraightQuotes: f.Config.Extensions.StraightQuotes, Facts: f.Config.Extensions.Cues,
	}
}

// Source is valid until the folder is closed. Its encoder's weights are read by names that start with the encoder's
// prefix, whatever the file calls them.
func (f *Folder) Source() model.Source {
	prefix := f.Config.Encoder.Prefix + "."
	source := model.Source{Name: f.Name, Config: f.Network(), Encoder: encoderWeights{f.Weights, prefix}}
	if f.Config.HasHead {
		source.Head = f.Weights
	}
	if f.lacksSimilarity {
		source.Head = withSimilarity{f.Weights, int64(f.Config.Encoder.Hidden)}
	}
	if a := f.Adapters; a != nil {
		base := encoderWeights{a.base, prefix}
		source.Encoder, source.Adapters = base, &model.Adapters{Rank: a.Rank, Scale: a.scale, FirstLayer: a.FirstLayer, Base: base, Saved: a.saved}
		if a.saved != nil {
			source.Encoder = mergedWeights{base, a}
		}
	}
	return source
}

// encoderWeights finds an encoder's weights under the names that files give them: with or without its prefix,
// and with BERT's old names for LayerNorm.
type encoderWeights struct {
	*weights.Set
	prefix string
}

func (w encoderWeights) find(name string) string {
	old := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta").Replace(name)
	for _, candidate := range []string{name, strings.TrimPrefix(name, w.prefix), old, strings.TrimPrefix(old, w.prefix)} {
		if _, ok := w.Set.Shape(candidate); ok {
			return candidate
		}
	}
	return name
}

func (w encoderWeights) Shape(name string) ([]int64, bool) { return w.Set.Shape(w.find(name)) }

func (w encoderWeights) Read(name string, dst []float32) error { return w.Set.Read(w.find(name), dst) }

func (w encoderWeights) IsInt8(name string) bool { return w.Set.IsInt8(w.find(name)) }

func (w encoderWeights) ReadInt8(name string, values []int8, scales []float32) error {
	return w.Set.ReadInt8(w.find(name), values, scales)
}
