package evaluate

import (
	"math"
	"slices"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
)

// chains gives the neighbours of each of a document's mentions in its entity, on one side. They are nil at the ends.
type chains struct {
	previous, next []*score.Mention
	entityOf       answerKey
}

func (d *document) chains(side func(mention) reading) chains {
	c := chains{make([]*score.Mention, len(d.mentions)), make([]*score.Mention, len(d.mentions)), answerKey{}}
	latest := map[int]int{}
	for i, m := range d.mentions {
		r := side(m)
		if !r.exists() {
			continue
		}
		if before, ok := latest[r.entity]; ok {
			c.previous[i], c.next[before] = new(side(d.mentions[before]).Mention), &r.Mention
		}
		if latest[r.entity] = i; isRun(r.Mention) {
			c.entityOf[r.Span] = r.entity
		}
	}
	return c
}

// isRun reports whether a mention is one run of words, as all that a model sees are.
func isRun(m score.Mention) bool { return len(m.Words) == 1 && m.Zero == nil }

// A labelledResult is a resolved document, with the scores that the model gave to the links of its labels, if those
// were asked for.
type labelledResult struct {
	coref.Result
	trueLinks map[coref.Range][]coref.Link
}

// modelLinks holds some of a model's scores, by the later span of each pair.
type modelLinks struct {
	chosen map[corpus.Span]corpus.Span
	scored map[corpus.Span][]scoredLink // the true links from the best down, and then the chosen one
}

type scoredLink struct {
	antecedent corpus.Span
	score      float64
}

func newModelLinks(result labelledResult) modelLinks {
	first, last := map[int]int{}, map[int]int{} // words, by the bytes at which they start and end
	for i, word := range result.Words {
		if word.Start < word.End {
			first[word.Start], last[word.End] = i, i
		}
	}
	wordsOf := func(r coref.Range) (corpus.Span, bool) {
		from, hasStart := first[r.Start]
		to, hasEnd := last[r.End]
		return corpus.Span{from, to}, hasStart && hasEnd
	}

	l := modelLinks{map[corpus.Span]corpus.Span{}, map[corpus.Span][]scoredLink{}}
	add := func(span corpus.Span, link coref.Link) (corpus.Span, bool) {
		antecedent, ok := wordsOf(link.Antecedent)
		if ok { // The digits that are dropped differ from one processor to the next.
			l.scored[span] = append(l.scored[span], scoredLink{antecedent, math.Round(link.Score()*1e4) / 1e4})
		}
		return antecedent, ok
	}
	for place, links := range result.trueLinks {
		if span, ok := wordsOf(place); ok {
			for _, link := range links {
				add(span, link)
			}
		}
	}
	for _, entity := range result.Entities {
		for _, m := range entity.Mentions {
			if span := (corpus.Span{m.FirstWord, m.LastWord}); m.Link != nil {
				if antecedent, ok := add(span, *m.Link); ok {
					l.chosen[span] = antecedent
				}
			}
		}
	}
	return l
}

// choice returns the antecedent that the model gave a mention of its response, or nil.
func (l modelLinks) choice(response reading) *score.Mention {
	if antecedent, ok := l.chosen[response.Span]; ok && response.exists() {
		return new(plainMention(antecedent))
	}
	return nil
}

// best returns the antecedent of m that scored best among the other mentions of the key's entity, or nil.
func (l modelLinks) best(m score.Mention, key reading, entityOf answerKey) *score.Mention {
	for _, link := range l.scored[m.Span] {
		if entity, ok := entityOf[link.antecedent]; ok && entity == key.entity && link.antecedent != key.Span && isRun(m) {
			return new(plainMention(link.antecedent))
		}
	}
	return nil
}

// score is nil if it is not known.
func (l modelLinks) score(antecedent, m score.Mention) *float64 {
	at := slices.IndexFunc(l.scored[m.Span], func(link scoredLink) bool { return link.antecedent == antecedent.Span })
	if at < 0 || !isRun(antecedent) || !isRun(m) {
		return nil
	}
	return new(l.scored[m.Span][at].score)
}
