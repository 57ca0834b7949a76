package experts

import (
	"errors"
	"fmt"

	"github.com/sugarme/gotch/nn"

	"lingmess/internal/tensor"
)

// Config gives a Scorer's sizes.
type Config struct {
	Hidden        int     // width of the encoder's output
	FFNN          int     // width of each scorer's vectors
	MaxSpanLength int     // in tokens
	LayerNormEps  float64 // the encoder's
	Experts       bool    // add the six experts to the shared scorer
}

// Dropout is for training; the zero value drops nothing. The same seed gives the same masks.
type Dropout struct {
	Rate float64
	Seed uint64
}

// Weights gives saved parameters by name, as row-major float32.
type Weights interface {
	Shape(name string) (shape []int64, ok bool)
	Read(name string, dst []float32) error
}

// A Scorer holds the mention scorer, the shared scorer and the experts.
type Scorer struct {
	config   Config
	mentions mentionScorer
	pairs    pairScorer
}

// New adds a Scorer to a VarStore, with fresh parameters drawn from seed.
func New(path *nn.Path, config Config, seed uint64) (*Scorer, error) {
	return build(tensor.Params{Path: path, Seed: seed}, config)
}

// Load adds a Scorer to a VarStore, with saved parameters. A missing or misshapen one is an error that names it.
func Load(path *nn.Path, config Config, weights Weights) (*Scorer, error) {
	if weights == nil {
		return nil, errors.New("experts: no weights")
	}
	return build(tensor.Params{Path: path, Weights: weights}, config)
}

func build(p tensor.Params, config Config) (scorer *Scorer, err error) {
	if p.Path == nil {
		return nil, errors.New("experts: no VarStore path")
	}
	if min(config.Hidden, config.FFNN, config.MaxSpanLength) <= 0 || config.LayerNormEps <= 0 {
		return nil, fmt.Errorf("experts: every size must be positive in %+v", config)
	}
	err = tensor.Run(func(s *tensor.Scope) {
		p.Scope = s
		scorer = &Scorer{config, newMentionScorer(p, config), newPairScorer(p, config)}
	})
	return scorer, err
}

// check fails unless x is an encoder's output for one document, and dropout is usable.
func (m *Scorer) check(x tensor.Tensor, dropout Dropout) {
	if shape := x.Shape(); len(shape) != 2 || shape[0] == 0 || shape[1] != m.config.Hidden {
		tensor.Failf("experts: the hidden states have the shape %v, not [tokens, %d]", shape, m.config.Hidden)
	}
	if !(dropout.Rate >= 0 && dropout.Rate < 1) {
		tensor.Failf("experts: the dropout rate %v is not in [0, 1)", dropout.Rate)
	}
}

// denseDeviation is that of fresh dense layers, as in transformers.
const denseDeviation = 0.02

// bilinearDeviation starts x·Wy at a deviation of ¼ for normalised x and y, so that no candidate leads by chance.
func bilinearDeviation(width int) float64 { return 0.25 / float64(width) }

func newMLP(p tensor.Params, name string, config Config, width int) tensor.MLP {
	return p.MLP(name, config.Hidden, width, denseDeviation, config.LayerNormEps)
}
