package experts

import (
	"runtime"
	"slices"

	"github.com/sugarme/gotch/ts"

	"lingmess/categorize"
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
		k := len(candidates.Spans)
		candidates.check(x.Len(), mentions, k*k)

		shared, expert := m.pairs.score(s, x, candidates, tensor.Dropout(dropout))
		scores = exportScores(s, shared, expert, totalScore(s, mentions, shared, expert), tensor.Of(s, x.Device(), candidates.Types, k, k))
	})
	return scores, err
}

// PairsEach is [Scorer.Pairs] for documents that lie end to end in hidden and in candidates, of which the i-th has
// counts[i] spans. Types and the scores are vectors, with each document's [spans × spans] in turn.
//
// It is for a GPU: it does more arithmetic than Pairs, in a number of operations that does not grow with the documents'.
func (m *Scorer) PairsEach(hidden *ts.Tensor, candidates Candidates, counts []int, dropout Dropout) (scores *Scores, err error) {
	defer runtime.KeepAlive(m)
	err = tensor.Run(func(s *tensor.Scope) {
		x, mentions := s.Borrow(hidden, "experts: hidden"), s.Borrow(candidates.Mentions, "experts: Mentions")
		m.check(x, dropout)
		candidates.check(x.Len(), mentions, countPairs(counts, len(candidates.Spans)))

		kept := endpointsOf(candidates.Spans)
		sharedScorer, experts := m.pairs.scorersOf(s, x, kept, tensor.Dropout(dropout))
		spans, pairs := selectionsOf(s, x.Device(), kept.spans)[0].rows, s.Squares(x.Device(), counts)
		types := tensor.Of(s, x.Device(), candidates.Types)
		shared, expert := batchAntecedentScore(s, sharedScorer, spans, pairs), tensor.Tensor{}
		if len(experts) > 0 {
			expert = batchExpertScore(s, experts, spans, pairs, types)
		}
		scores = exportScores(s, shared, expert, batchTotalScore(s, mentions, shared, expert, pairs), types)
	})
	return scores, err
}

// countPairs fails unless the documents' counts add up to spans.
func countPairs(counts []int, spans int) (pairs int) {
	sum := 0
	for _, k := range counts {
		sum, pairs = sum+k, pairs+k*k
	}
	if sum != spans || slices.ContainsFunc(counts, func(k int) bool { return k < 0 }) {
		tensor.Failf("experts: %d spans cannot fall into documents of %v", spans, counts)
	}
	return pairs
}

// exportScores gives −∞ to the total of each pair that has no type.
func exportScores(s *tensor.Scope, shared, expert, total, types tensor.Tensor) *Scores {
	total = s.Where(s.Not(s.Is(types, float64(categorize.None))), total, tensor.NegativeInfinity)
	return &Scores{Shared: shared.Export(), Expert: expert.Export(), Total: total.Export()}
}

// Sum returns F of all pairs, candidates or not, for a caller who has changed or detached one of its parts.
// mentions is [spans], and the others are as in [Scores].
func Sum(mentions, shared, expert *ts.Tensor) (total *ts.Tensor, err error) {
	err = tensor.Run(func(s *tensor.Scope) {
		ofSpans := s.Borrow(mentions, "experts: mentions")
		borrowPairs := func(scores *ts.Tensor, name string) tensor.Tensor {
			x, shape := s.Borrow(scores, "experts: "+name), ofSpans.Shape()
			if len(shape) != 1 || !slices.Equal(x.Shape(), []int{shape[0], shape[0]}) {
				tensor.Failf("experts: mentions has the shape %v and %s %v, not [spans] and [spans, spans]", shape, name, x.Shape())
			}
			return x
		}
		var ofExperts tensor.Tensor
		if expert != nil {
			ofExperts = borrowPairs(expert, "expert")
		}
		total = totalScore(s, ofSpans, borrowPairs(shared, "shared"), ofExperts).Export()
	})
	return total, err
}

func (c Candidates) check(tokens int, mentions tensor.Tensor, pairs int) {
	k := len(c.Spans)
	checkSpans(c.Spans, tokens, tokens)
	if !slices.Equal(mentions.Shape(), []int{k}) || len(c.Types) != pairs {
		tensor.Failf("experts: %d spans need %d mention scores and %d types, not %v and %d",
			k, k, pairs, mentions.Shape(), len(c.Types))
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

// score returns f_a(c,q) and f_a^T(c,q), each [spans, spans]. The second is no tensor without experts.
func (m pairScorer) score(s *tensor.Scope, x tensor.Tensor, candidates Candidates, dropout tensor.Dropout) (shared, expert tensor.Tensor) {
	kept := endpointsOf(candidates.Spans)
	sharedScorer, experts := m.scorersOf(s, x, kept, dropout)
	all := selectionsOf(s, x.Device(), kept.spans)[0]
	shared = fastAntecedentScore(s, sharedScorer, all, all)
	if len(experts) > 0 {
		expert = fastExpertScore(s, experts, kept.spans, candidates.Types)
	}
	return shared, expert
}

// scorersOf gives each scorer its vectors of the kept starts and ends.
func (m pairScorer) scorersOf(s *tensor.Scope, x tensor.Tensor, kept endpoints, dropout tensor.Dropout) (shared bilinear, experts []bilinear) {
	starts := s.MLP(m.startMLP, s.Rows(x, kept.starts), dropout.At(2)) // [starts, slices × ffnn]
	ends := s.MLP(m.endMLP, s.Rows(x, kept.ends), dropout.At(3))       // [ends, slices × ffnn]
	return m.scorers(s, starts, ends)
}
