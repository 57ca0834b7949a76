package model

import (
	"math"
	"slices"

	"lingmess/internal/model/scoring"
	"lingmess/internal/tensor"
)

// The names of the type classifier's parameters start so, and those of the ones that have a row for each type.
const (
	TypeClassifier = "entity_types."
	TypeClasses    = TypeClassifier + "classes."
)

// typeClassifier says what kind of thing a span names, such as a person or a place. The paper has no such part.
type typeClassifier struct {
	span    tensor.MLP
	classes *tensor.Linear
}

func newTypeClassifier(p tensor.Params, c Config) *typeClassifier {
	const width, deviation, epsilon = 128, 0.02, 1e-5
	p = p.Sub("entity_types")
	return &typeClassifier{p.MLP("span", c.spanWidth(), width, deviation, epsilon), p.Linear("classes", width, len(c.EntityTypes), deviation)}
}

// classify maps described, [spans, span width], to logits, [spans, types].
func (m *typeClassifier) classify(s *tensor.Scope, described tensor.Tensor, dropout tensor.Dropout) tensor.Tensor {
	return s.Linear(m.classes, s.MLP(m.span, described, dropout))
}

// guessTypes takes logits, [spans × types], and returns each span's likeliest type.
func guessTypes(logits []float32, types []string) (guesses []scoring.TypeGuess) {
	for row := range slices.Chunk(logits, len(types)) {
		top, total := slices.Max(row), 0.0
		for _, logit := range row {
			total += math.Exp(float64(logit - top))
		}
		guesses = append(guesses, scoring.TypeGuess{Type: types[max(0, slices.Index(row, top))], Probability: float32(1 / total)})
	}
	return guesses
}
