package experts

import (
	"runtime"
	"slices"

	"github.com/sugarme/gotch/ts"

	"lingmess/categorize"
	"lingmess/internal/pairscore"
	"lingmess/internal/tensor"
)

// Candidates are the spans of one document that are scored against each other.
type Candidates struct {
	Spans []Span
	// Mentions is f_m of each span, [spans].
	Mentions *ts.Tensor
	// Types is row-major [spans, spans], as categorize gives it: [q, c] is T(c,q), or None where c is no candidate of q.
	Types []categorize.Type
}

// Scores are [spans, spans], with [q, c] for c as the antecedent of q.
type Scores struct {
	Shared *ts.Tensor // f_a; meaningless where c is no candidate
	Expert *ts.Tensor // f_a^t of each pair's own type; nil without experts
	Total  *ts.Tensor // F; −∞ where c is no candidate
}

// Drop frees the scores.
func (s *Scores) Drop() { tensor.Drop(s.Shared, s.Expert, s.Total) }

// Pairs scores each candidate as the antecedent of each span, from hidden, [tokens, Hidden].
func (m *Scorer) Pairs(hidden *ts.Tensor, candidates Candidates, dropout Dropout) (scores *Scores, err error) {
	defer runtime.KeepAlive(m)
	err = tensor.Run(func(s *tensor.Scope) {
		x, mentions := s.Borrow(hidden, "experts: hidden"), s.Borrow(candidates.Mentions, "experts: Mentions")
		m.check(x, dropout)
		candidates.check(x.Len(), mentions)
		k := len(candidates.Spans)

		f := pairscore.Scores{Mentions: mentions}
		f.Shared, f.Expert = m.pairs.score(s, x, candidates, tensor.Dropout(dropout))
		f.Sum(s)
		allowed := s.Not(s.Is(tensor.Of(s, x.Device(), candidates.Types, k, k), float64(categorize.None)))
		total := s.Where(allowed, f.Total, tensor.NegativeInfinity)
		scores = &Scores{Shared: f.Shared.Export(), Expert: f.Expert.Export(), Total: total.Export()}
	})
	return scores, err
}

func (c Candidates) check(tokens int, mentions tensor.Tensor) {
	k := len(c.Spans)
	checkSpans(c.Spans, tokens, tokens)
	if !slices.Equal(mentions.Shape(), []int{k}) || len(c.Types) != k*k {
		tensor.Failf("experts: %d spans need %d mention scores and %d types, not %v and %d",
			k, k, k*k, mentions.Shape(), len(c.Types))
	}
	if k > 0 && slices.Max(c.Types) > categorize.None {
		tensor.Failf("experts: %d is not a pair type", slices.Max(c.Types))
	}
}

// pairScorer holds one slice of each parameter for each scorer: the experts in order, if any, and last the shared one.
type pairScorer struct {
	startMLP, endMLP tensor.MLP
	weights, biases  [numForms]tensor.Tensor // [slices, ffnn, ffnn] and [slices, ffnn]; without experts, no first axis
	slices           int
}

// score returns f_a(c,q) and f_a^T(c,q)(c,q), each [spans, spans]. The second is no tensor without experts.
func (m pairScorer) score(s *tensor.Scope, x tensor.Tensor, candidates Candidates, dropout tensor.Dropout) (shared, expert tensor.Tensor) {
	kept := endpointsOf(candidates.Spans)
	starts := s.MLP(m.startMLP, s.Rows(x, kept.starts), dropout.At(2)) // [starts, slices × ffnn]
	ends := s.MLP(m.endMLP, s.Rows(x, kept.ends), dropout.At(3))       // [ends, slices × ffnn]

	sharedScorer, experts := m.scorers(s, starts, ends)
	all := selectionsOf(s, x.Device(), kept.spans)[0]
	shared = sharedScorer.score(s, all, all)
	if len(experts) > 0 {
		expert = scoreByType(s, experts, kept.spans, candidates.Types)
	}
	return shared, expert
}
