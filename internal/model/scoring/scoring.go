// Package scoring holds what the network is asked about a window, and what it answers, as plain Go values.
// So package link, which asks, needs no tensors.
package scoring

import (
	"lingmess/categorize"
	"lingmess/internal/offsets"
	"lingmess/internal/text"
)

// A Request asks for the scores of one window.
type Request struct {
	Window     text.Window
	Following  int            // the subwords of the document's next window, or 0 if this is its last
	Recalled   []Recalled     // candidates for every span
	Forced     []offsets.Span // in subwords; kept whatever they score, and however long they are
	OnlyForced bool           // keep no other span
}

// Sizes counts the subwords of this window and of the next.
func (r Request) Sizes() (own, next int) { return len(r.Window.IDs), r.Following }

// Recalled is a mention from an earlier window, with all that is needed to score it as an antecedent.
type Recalled struct {
	Hidden []float32 // from [Result.Hidden]
	Score  float32   // f_m
	Words  []string
	Place  offsets.Span
}

// A Result holds one window's scores. The axes named "all" run over the recalled mentions, then the kept spans.
// Its matrices and Hidden read the network's own memory, and are valid only in the scope that made them.
type Result struct {
	Spans    []offsets.Span    // the kept spans, in subwords and in order
	Words    [][]string        // [all]
	Mentions []float32         // f_m: [all]
	Types    []categorize.Type // [all × all]

	EntityTypes []TypeGuess // one for each of Spans; nil for a model without types

	Shared Matrix // f_a
	Expert Matrix // f_a^T; zeros for a model without experts
	Total  Matrix // F

	// Hidden copies the encoder's vectors for one of Spans, to recall it by. It is nil for a document's last window.
	Hidden func(span int) []float32

	Temperature   float64 // softmax(F / Temperature) gives probabilities that can be believed
	EntityLinking bool    // the model asks for links to whole entities
}

// A Matrix is [all, all], with [q, c] for c as the antecedent of q. It can take 20 MB, so it is copied out in parts.
type Matrix interface {
	// Rows copies n rows, from the given one on, end to end.
	Rows(from, n int) []float32
	// Pick returns, for each row, its value in the column that is listed for it.
	Pick(columns []int) []float32
}
