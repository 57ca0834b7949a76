package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/sugarme/gotch/nn"

	"lingmess/experts"
	"lingmess/internal/model"
	"lingmess/internal/store/weights"
	"lingmess/internal/tensor"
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
		TidySpans:     c.Extensions.TidySpans,
		Cues:          c.Extensions.Cues,
		EntityLinking: c.Extensions.EntityLinking,
		Similarity:    c.Extensions.Cues && c.Extensions.Similarity,
		LinkBias:      c.Extensions.LinkBias,
		Temperature:   c.Extensions.Temperature,
	}
	if !c.readsWhole() {
		network.Segmenter = text.Segmenter{Length: c.Head.MaxSegment, Overlap: c.Extensions.SegmentOverlap}
	}
	return network
}

// Windows prepares a document for the folder's model, as [text.Windower.Windows] says.
func (f *Folder) Windows(ctx context.Context, words, speakers []string, limit int) ([]text.Window, error) {
	windower := text.Windower{
		Tokenizer: f.tokenizer, Lexicon: f.Config.Lexicon(),
		StraightQuotes: f.Config.Extensions.StraightQuotes, Facts: f.Config.Extensions.Cues,
	}
	return windower.Windows(ctx, words, speakers, limit)
}

// Build loads the folder's weights into vars, for training. For a bare encoder it draws a head from seed.
func (f *Folder) Build(vars *nn.VarStore, seed uint64) (*model.Model, error) {
	return f.named(model.ForTraining(f.Network(), f.savedWeights(), vars, seed))
}

// BuildForInference builds a model that only predicts, with its encoder's products in dtype. The caller closes it.
func (f *Folder) BuildForInference(device tensor.Device, dtype tensor.DType) (*model.Model, error) {
	return f.named(model.ForInference(f.Network(), f.savedWeights(), device, dtype))
}

// named puts the folder's name into the error of a build.
func (f *Folder) named(m *model.Model, err error) (*model.Model, error) {
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", f.Name, err)
	}
	return m, nil
}

func (f *Folder) savedWeights() model.Weights {
	saved := model.Weights{Encoder: f.EncoderWeights()}
	if f.Config.HasHead {
		saved.Head = f.Weights
	}
	return saved
}

// EncoderWeights are read by names that start with the encoder's prefix, whatever the file calls them.
func (f *Folder) EncoderWeights() tensor.Weights {
	return encoderWeights{f.Weights, f.Config.Encoder.Prefix + "."}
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
