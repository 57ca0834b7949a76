package link

import (
	"lingmess/internal/link/entity"
	"lingmess/internal/offsets"
	"lingmess/internal/text"
)

// forcedIn returns the subwords of the spans that must be kept and that start in a window. One that runs past the
// window's end is scored on what is inside.
func forcedIn(w text.Window, known entity.Knowledge) (spans []offsets.Span) {
	first, last := text.NoWord, text.NoWord
	for _, word := range w.Words {
		if last = max(last, word); first == text.NoWord {
			first = word
		}
	}
	forced := known.Forced(first, last)
	if len(forced) == 0 {
		return nil
	}
	subwords := map[int]offsets.Span{} // of each word
	for i, word := range w.Words {
		span, ok := subwords[word]
		if span.Last = i; !ok {
			span.First = i
		}
		subwords[word] = span
	}
	for _, span := range forced {
		from, hasStart := subwords[span.First]
		to, hasEnd := subwords[min(span.Last, last)]
		if hasStart && hasEnd { // A word of white space has no subword.
			spans = append(spans, offsets.Span{First: from.First, Last: to.Last})
		}
	}
	return spans
}

// uncut returns the forced span that a window's end has cut down to span, or else span.
func uncut(span offsets.Span, known entity.Knowledge) offsets.Span {
	if forced := known.Forced(span.First, span.First); len(forced) > 0 && forced[len(forced)-1].Last > span.Last {
		return forced[len(forced)-1]
	}
	return span
}

// raise lifts f_m to 0 where it is lower, and returns what it added. That a span is no mention must not count against
// the links of one that the caller gave.
func raise(scores []float32) (added []float32) {
	added = make([]float32, len(scores))
	for i, score := range scores {
		scores[i] = max(score, 0)
		added[i] = scores[i] - score
	}
	return added
}
