package model

import (
	"strings"

	"lingmess/categorize"
	"lingmess/experts"
	"lingmess/internal/model/encoder"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
)

// Config gives the network's shape, and the settings that change its scores.
type Config struct {
	Encoder   encoder.Config
	Segmenter text.Segmenter
	Head      experts.Config
	// Categorizer chooses each pair's expert.
	Categorizer *categorize.Categorizer

	TopLambda    float64 // how many spans are kept, for each subword
	ExtraSpans   int     // and how many more, whatever the length
	MentionFloor float64 // if not 0, prediction keeps no span whose f_m is below it
	TidySpans    bool    // keep, in prediction, only spans of whole words within one sentence
	Cues         bool    // add the cue scorer, and keep only tidy spans in training too
	LinkBias     float64 // is added to f_a, in prediction
	Temperature  float64 // divides the scores from which confidences are made; 0 means 1

	EntityLinking bool     // is passed on in Scored
	EntityTypes   []string // that the model tells apart, if any
}

// Adapters learn in place of the encoder: one of low rank beside each dense layer, from some layer up.
type Adapters struct {
	Rank       int
	Scale      float64 // of their product
	FirstLayer int

	Base  tensor.Weights // the encoder without them
	Saved tensor.Weights // nil for new ones
}

// InEncoder reports whether a parameter is the encoder's, and not the head's.
func (c Config) InEncoder(parameter string) bool {
	return strings.HasPrefix(parameter, c.Encoder.Prefix+".")
}

// IsBilinear reports whether a parameter of the head is the W of some product x·Wy.
func IsBilinear(parameter string) bool {
	return parameter == "mention_s2e_classifier.weight" || strings.HasPrefix(parameter, "antecedent_") && strings.Contains(parameter, "weight")
}

// Below reports whether a parameter is in the encoder's embeddings or its lowest layers. With no layers, none is.
func (c Config) Below(layers int, parameter string) bool {
	return c.InEncoder(parameter) && layers > 0 && c.Encoder.LayerOf(strings.TrimPrefix(parameter, c.Encoder.Prefix+".")) < layers
}

// spanWidth is that of the hidden states at each of [Scored.RowsOf], side by side.
func (c Config) spanWidth() int {
	if c.Cues {
		return 3 * c.Encoder.Hidden
	}
	return 2 * c.Encoder.Hidden
}
