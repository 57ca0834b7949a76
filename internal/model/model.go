// Package model is the network. It takes windows of subword ids and returns scores, in training and in prediction:
//
//	encoder → mention scores → kept spans → pair types → pair scores
package model

import (
	"context"

	"github.com/sugarme/gotch/nn"

	"lingmess/experts"
	"lingmess/internal/model/encoder"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
)

func init() { tensor.DisableCuDNNAttention() }

// A Model is the network on one device.
type Model struct {
	config  Config
	encoder *encoder.Encoder
	scorer  *experts.Scorer
	cues    *cueScorer // or nil

	frozenEncoder, frozenCues tensor.Frozen // own the parameters, in a model for inference
}

// Weights are the saved parameters that a model starts from.
type Weights struct {
	Encoder tensor.Weights
	Head    tensor.Weights // nil for a bare encoder
}

// ForTraining builds a model whose parameters belong to vars. A bare encoder gets a head that is drawn from seed.
func ForTraining(c Config, weights Weights, vars *nn.VarStore, seed uint64) (_ *Model, err error) {
	m, root := &Model{config: c}, vars.Root()
	err = m.build(tensor.Params{Path: root, Weights: weights.Encoder}, tensor.Params{Path: root, Weights: weights.Head, Seed: seed})
	if err != nil {
		return nil, err
	}
	if weights.Head == nil {
		m.scorer, err = experts.New(root, c.Head, seed)
	} else {
		m.scorer, err = experts.Load(root, c.Head, weights.Head)
	}
	return m, err
}

// ForInference builds a model that only predicts, with its encoder's products in dtype, and in int8 the scorers' dense
// layers too. Close frees it.
func ForInference(c Config, weights Weights, device tensor.Device, dtype tensor.DType) (_ *Model, err error) {
	m := &Model{
		config:        c,
		frozenEncoder: tensor.Frozen{Device: device, DType: dtype},
		frozenCues:    tensor.Frozen{Device: device, DType: tensor.Float32},
	}
	err = m.build(tensor.Params{Frozen: &m.frozenEncoder, Weights: weights.Encoder}, tensor.Params{Frozen: &m.frozenCues, Weights: weights.Head})
	if err == nil && dtype == tensor.Int8 {
		m.scorer, err = experts.LoadInInt8(c.Head, weights.Head)
	} else if err == nil {
		m.scorer, err = experts.LoadForInference(device.Gotch(), c.Head, weights.Head)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// build makes the encoder and the cue scorer.
func (m *Model) build(ofEncoder, ofCues tensor.Params) error {
	return tensor.Run(func(s *tensor.Scope) {
		ofEncoder.Scope, ofCues.Scope = s, s
		m.encoder = encoder.New(ofEncoder.Sub(m.config.Encoder.Prefix), m.config.Encoder)
		if m.config.Cues {
			m.cues = newCueScorer(ofCues.Sub("cues"), m.config)
		}
	})
}

// PackInt8 makes the encoder's lowest layers, which must never change again, multiply in int8. Close frees their copies.
func (m *Model) PackInt8(layers int) { m.frozenEncoder.PackInt8(m.encoder.DenseLayers(layers)...) }

// Tune changes the link bias and the temperature. Nothing may be using the model.
func (m *Model) Tune(linkBias, temperature float64) {
	m.config.LinkBias, m.config.Temperature = linkBias, temperature
}

// Close frees what the model owns: for inference, all of it.
func (m *Model) Close() {
	m.frozenEncoder.Close()
	m.frozenCues.Close()
	if m.scorer != nil {
		m.scorer.Close()
	}
}

// Encode returns each window's hidden states, [subwords, hidden], from one pass over them all.
func (m *Model) Encode(ctx context.Context, s *tensor.Scope, windows []text.Window, pass encoder.Pass) []tensor.Tensor {
	segments := m.config.Segmenter.Cut(windows)
	x := m.encoder.Forward(ctx, s, segments.IDs, segments.Lengths, pass)
	if len(segments.Rows) < len(segments.IDs) {
		x = s.Rows(x, segments.Rows)
	}
	lengths := make([]int, len(windows))
	for i, w := range windows {
		lengths[i] = len(w.IDs)
	}
	if m.cues != nil {
		x = m.cues.addShapes(s, x, windows...)
	}
	return s.Split(x, 0, lengths...)
}
