package experts

import (
	"errors"
	"fmt"

	"github.com/sugarme/gotch"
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

	// One of these keeps the parameters alive. gotch frees a tensor that nothing refers to.
	stored *tensor.Stored
	frozen *tensor.Frozen
}

// New adds a Scorer to a VarStore, with fresh parameters drawn from seed.
func New(path *nn.Path, config Config, seed uint64) (*Scorer, error) {
	return build(tensor.Params{Path: path, Seed: seed}, config)
}

// Load adds a Scorer to a VarStore, with saved parameters. A missing or misshapen one is an error that names it.
func Load(path *nn.Path, config Config, weights Weights) (*Scorer, error) {
	if weights == nil {
		return nil, errNoWeights
	}
	return build(tensor.Params{Path: path, Weights: weights}, config)
}

// LoadForInference is like [Load], for a Scorer that only predicts. It is faster, since it keeps its parameters in the
// layout that the processor reads best, and they take no gradient. It owns them until [Scorer.Close].
func LoadForInference(device gotch.Device, config Config, weights Weights) (*Scorer, error) {
	return loadFrozen(&tensor.Frozen{Device: tensor.DeviceOf(device), DType: tensor.Float32}, config, weights)
}

// LoadInInt8 is like [LoadForInference] on the CPU, with the dense layers in int8 if the processor has AVX2.
// It is faster, and its scores are a little less exact. The pairs' bilinear forms stay in float32.
func LoadInInt8(config Config, weights Weights) (*Scorer, error) {
	return loadFrozen(&tensor.Frozen{Device: tensor.CPU, DType: tensor.Int8}, config, weights)
}

func loadFrozen(frozen *tensor.Frozen, config Config, weights Weights) (*Scorer, error) {
	if weights == nil {
		return nil, errNoWeights
	}
	scorer, err := build(tensor.Params{Frozen: frozen, Weights: weights}, config)
	if err != nil {
		frozen.Close()
	}
	return scorer, err
}

var errNoWeights = errors.New("experts: no weights")

// Close frees the parameters of a Scorer that only predicts; those in a VarStore stay there. No call may be under way,
// and later ones fail.
func (m *Scorer) Close() {
	if m.frozen != nil {
		m.frozen.Close()
	}
	m.stored, m.frozen = nil, nil
}

func build(p tensor.Params, config Config) (scorer *Scorer, err error) {
	if p.Path == nil && p.Frozen == nil {
		return nil, errors.New("experts: no VarStore path")
	}
	if min(config.Hidden, config.FFNN, config.MaxSpanLength) <= 0 || config.LayerNormEps <= 0 {
		return nil, fmt.Errorf("experts: every size must be positive in %+v", config)
	}
	err = tensor.Run(func(s *tensor.Scope) {
		m := &Scorer{config: config, stored: new(tensor.Stored), frozen: p.Frozen}
		p.Scope, p.Stored = s, m.stored
		m.mentions, m.pairs = newMentionScorer(p, config), newPairScorer(p, config)
		scorer = m
	})
	return scorer, err
}

// check fails unless the scorer has its parameters, x is an encoder's output for one document, and dropout is usable.
func (m *Scorer) check(x tensor.Tensor, dropout Dropout) {
	if m.stored == nil {
		tensor.Failf("experts: the scorer is closed")
	}
	if m.stored.Dropped() {
		tensor.Failf("experts: the scorer's VarStore was destroyed, or its tensors were replaced")
	}
	if shape := x.Shape(); len(shape) != 2 || shape[0] == 0 || shape[1] != m.config.Hidden {
		tensor.Failf("experts: the hidden states have the shape %v, not [tokens, %d]", shape, m.config.Hidden)
	}
	if !(dropout.Rate >= 0 && dropout.Rate < 1) {
		tensor.Failf("experts: the dropout rate %v is not in [0, 1)", dropout.Rate)
	}
}
