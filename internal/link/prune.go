package link

import (
	"cmp"
	"slices"

	"lingmess/internal/text"
)

// Prune frees most of what KeepPairs holds for Spans[from:], so that a long document can be explained in little memory.
// A span that is not wanted keeps no candidate. The others keep their top best, or all if top is 0.
func (r *Reading) Prune(from, top int, wanted func(text.Span) bool) {
	for i := from; i < len(r.Spans); i++ {
		if span := r.Spans[i]; !span.inText() || !wanted(span.Span) {
			r.rows[i] = row{}
		} else if top > 0 {
			r.rows[i] = r.bestCandidates(i, top)
		}
	}
}

// bestCandidates counts spans over the same words as one.
func (r *Reading) bestCandidates(span, top int) (best row) {
	pairs, seen := r.Candidates(span), map[text.Span]bool{r.Spans[span].Span: true}
	slices.SortFunc(pairs, func(a, b Pair) int { return cmp.Or(cmp.Compare(b.total(), a.total()), a.Antecedent-b.Antecedent) })
	for _, p := range pairs {
		if len(best.candidates) == top {
			break
		}
		if words := r.Spans[p.Antecedent].Span; !seen[words] {
			seen[words] = true
			best.add(p)
		}
	}
	return best
}
