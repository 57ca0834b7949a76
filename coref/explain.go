package coref

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"lingmess/internal/link"
)

// An Explanation is a resolved document with all the scores behind it. It stays valid after the resolver is closed.
type Explanation struct {
	*Document

	view    view // what reading's spans count the words of
	reading *link.Reading
	spans   map[Range]int // to the reading's index
}

// Explain resolves an input and keeps the score of every pair of spans. That takes up to 25 MB for each full window:
// for a long text, [Resolver.ExplainCorpus] keeps only the best.
func (r *Resolver) Explain(ctx context.Context, input Input) (*Explanation, error) {
	input.keep = func(view) link.Filter { return link.Best(0, nil) }
	resolved, err := r.resolveOne(ctx, input)
	if err != nil {
		return nil, err
	}
	return resolved.explanation(), nil
}

// explanation needs an input that kept pair scores.
func (r resolution) explanation() *Explanation {
	e := &Explanation{Document: r.Document, view: r.view, reading: r.reading, spans: map[Range]int{}}
	for _, index := range e.reading.ByWords() {
		if place := e.view.rangeOf(e.reading.Spans[index]); e.view.canMention(place) {
			e.spans[e.view.sourceRange(place)] = index
		}
	}
	return e
}

// Spans lists, in order, the spans that the model kept as possible mentions, whether or not they joined an entity.
func (e *Explanation) Spans() []Range {
	return slices.SortedFunc(maps.Keys(e.spans), func(a, b Range) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}

// Candidates returns the antecedents that a span was scored against, best first. It is false for a span that is not
// among Spans.
func (e *Explanation) Candidates(span Range) ([]Link, bool) {
	index, ok := e.spans[span]
	if !ok {
		return nil, false
	}
	var links []Link
	for _, pair := range e.reading.Candidates(index) {
		if l, ok := e.sourceLink(pair); ok {
			links = append(links, l)
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(b.Score(), a.Score()) })
	seen := map[Range]bool{span: true} // Spans that cut a word can cover the same words as another.
	return slices.DeleteFunc(links, func(l Link) bool {
		defer func() { seen[l.Antecedent] = true }()
		return seen[l.Antecedent]
	}), true
}

// Pair scores two of Spans, given in either order, as fastcoref's get_logit does. It is false for spans that were
// never compared: any that is not among Spans, or one in an earlier window that the memory did not carry forward.
func (e *Explanation) Pair(a, b Range) (Link, bool) {
	c, okA := e.spans[a]
	q, okB := e.spans[b]
	if okA && okB {
		for _, pair := range e.reading.Candidates(max(c, q)) {
			if pair.Antecedent == min(c, q) {
				return e.sourceLink(pair)
			}
		}
	}
	return Link{}, false
}

// sourceLink reports false for an antecedent that cannot be a mention, such as code.
func (e *Explanation) sourceLink(pair link.Pair) (Link, bool) {
	l := e.view.link(e.reading, pair)
	ok := e.view.canMention(l.Antecedent)
	l.Antecedent = e.view.sourceRange(l.Antecedent)
	return l, ok
}
