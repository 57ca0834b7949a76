// Package model is the network. It takes windows of subword ids and returns scores, in training and in prediction:
//
//	encoder → mention scores → kept spans → pair types → pair scores
package model

import (
	"context"
	"fmt"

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
	cues    *cueScorer      // or nil
	types   *typeClassifier // or nil

	frozenEncoder, frozenHead tensor.Frozen // own the parameters that do not learn
}

// A Source is a saved model: all that a network is built from.
type Source struct {
	Name     string // for errors
	Config   Config
	Encoder  tensor.Weights // with any adapters merged in
	Head     tensor.Weights // nil for a bare encoder
	Adapters *Adapters      // if set, they learn in place of the encoder
}

// ForTraining builds a model whose parameters belong to vars. Those that the source lacks are drawn from seed: the head of
// a bare encoder, and any new adapters and entity types. With adapters, the encoder's own parameters stay out of vars, and
// Close frees them.
func ForTraining(source Source, vars *nn.VarStore, seed uint64) (_ *Model, err error) {
	c, root := source.Config, vars.Root()
	m := &Model{config: c, frozenEncoder: tensor.Frozen{Device: tensor.DeviceOf(vars.Device()), DType: tensor.Float32}}
	ofEncoder, ofHead := tensor.Params{Path: root, Weights: source.Encoder}, tensor.Params{Path: root, Weights: source.Head, Seed: seed}
	if a := source.Adapters; a != nil {
		ofEncoder = tensor.Params{Frozen: &m.frozenEncoder, Weights: a.Base, Adapters: &tensor.Adapters{
			Params: tensor.Params{Path: root, Weights: a.Saved, Grow: true, Seed: seed},
			Rank:   a.Rank, Scale: a.Scale,
			Covers: func(layer string) bool { return !c.Below(a.FirstLayer, layer) },
		}}
	}
	if err = m.build(ofEncoder, ofHead); err == nil && source.Head == nil {
		m.scorer, err = experts.New(root, c.Head, seed)
	} else if err == nil {
		m.scorer, err = experts.Load(root, c.Head, source.Head)
	}
	if err != nil {
		m.Close()
		return nil, fmt.Errorf("model %s: %w", source.Name, err)
	}
	return m, nil
}

// ForInference builds a model that only predicts, with its encoder's products in dtype, and in int8 the scorers' dense
// layers too. Close frees it.
func ForInference(source Source, device tensor.Device, dtype tensor.DType) (_ *Model, err error) {
	c := source.Config
	m := &Model{
		config:        c,
		frozenEncoder: tensor.Frozen{Device: device, DType: dtype},
		frozenHead:    tensor.Frozen{Device: device, DType: tensor.Float32},
	}
	err = m.build(tensor.Params{Frozen: &m.frozenEncoder, Weights: source.Encoder}, tensor.Params{Frozen: &m.frozenHead, Weights: source.Head})
	if err == nil && dtype == tensor.Int8 {
		m.scorer, err = experts.LoadInInt8(c.Head, source.Head)
	} else if err == nil {
		m.scorer, err = experts.LoadForInference(device.Gotch(), c.Head, source.Head)
	}
	if err != nil {
		m.Close()
		return nil, fmt.Errorf("model %s: %w", source.Name, err)
	}
	return m, nil
}

// build makes the encoder, and the parts of the head that the paper lacks.
func (m *Model) build(ofEncoder, ofHead tensor.Params) error {
	return tensor.Run(func(s *tensor.Scope) {
		ofEncoder.Scope, ofHead.Scope = s, s
		m.encoder = encoder.New(ofEncoder.Sub(m.config.Encoder.Prefix), m.config.Encoder)
		if m.config.Cues {
			m.cues = newCueScorer(ofHead.Sub("cues"), m.config)
		}
		if m.config.EntityTypes != nil {
			ofHead.Grow = ofHead.Frozen == nil // A corpus may bring new types.
			m.types = newTypeClassifier(ofHead, m.config)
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
	m.frozenHead.Close()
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
