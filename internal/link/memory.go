package link

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"lingmess/internal/model/scoring"
	"lingmess/internal/text/language"
)

// A kind of mention tells something different about its entity, so each kind has its own capacity in the memory.
type kind int

const (
	name        kind = iota // "Mrs. Weston": lets an entity return after any distance
	description             // "the old house"
	latest                  // whatever was said last, pronouns too: lets a sentence look back across the cut
	numKinds
)

// capacities says how many mentions of each kind are carried: in all, and for one entity.
var capacities = [numKinds]struct{ total, perEntity int }{name: {512, 3}, description: {192, 1}, latest: {64, 2}}

// memory holds the telling mentions of the windows read so far.
type memory struct {
	language language.Language
	mentions []*remembered       // in the order of the text
	entities map[int]entityFacts // of those mentions' entities
}

type remembered struct {
	scoring.Recalled
	span, entity int
	text         string
	is           [numKinds]bool
}

type entityFacts struct{ mentions, lastWord int }

func (m *memory) recalled() (recalled []scoring.Recalled) {
	for _, mention := range m.mentions {
		recalled = append(recalled, mention.Recalled)
	}
	return recalled
}

func (m *memory) spans() (spans []int) {
	for _, mention := range m.mentions {
		spans = append(spans, mention.span)
	}
	return spans
}

// update takes in spans[start:], whose words are given, and forgets what there is no room for.
// hidden(i) fetches the vectors of the i-th new span.
func (m *memory) update(spans []KeptSpan, start int, words [][]string, hidden func(i int) []float32) {
	facts := map[int]entityFacts{}
	maps.Copy(facts, m.entities)
	for _, span := range spans[start:] {
		facts[span.entity] = entityFacts{facts[span.entity].mentions + 1, span.Last}
	}
	pool := m.mentions
	for i, span := range spans[start:] {
		linked := facts[span.entity].mentions > 1
		if !span.whole || span.twin || !linked && overshadowed(spans[start:], i) {
			continue
		}
		phrase := strings.Join(words[i], " ")
		isName, isPronoun := m.language.Classify(phrase, words[i])
		pool = append(pool, &remembered{
			Recalled: scoring.Recalled{Score: span.Score, Words: words[i], Place: span.Span},
			span:     start + i, entity: span.entity, text: phrase,
			is: [numKinds]bool{name: isName, description: !isName && !isPronoun, latest: linked || span.Score > 0},
		})
	}

	m.mentions, m.entities = choose(pool, facts), map[int]entityFacts{}
	for _, mention := range m.mentions {
		m.entities[mention.entity] = facts[mention.entity]
		if mention.Hidden == nil {
			mention.Hidden = hidden(mention.span - start)
		}
	}
}

// overshadowed reports whether a likelier span shares an end with spans[i]. Most kept spans are such near misses.
func overshadowed(spans []KeptSpan, i int) bool {
	const nearby = 16
	return slices.ContainsFunc(spans[max(0, i-nearby):min(len(spans), i+nearby)], func(other KeptSpan) bool {
		return other.Score > spans[i].Score && (other.First == spans[i].First || other.Last == spans[i].Last)
	})
}

// choose fills each kind's capacity with the mentions that are most likely to be referred to again.
func choose(pool []*remembered, facts map[int]entityFacts) []*remembered {
	// worth is in words: an entity is worth as much as a rarer one that was seen that many words later.
	worth := func(k kind, mention *remembered) float64 {
		entity, score := facts[mention.entity], float64(mention.Score)
		frequency := math.Log2(float64(entity.mentions))
		switch k {
		case name:
			return float64(entity.lastWord) + 20_000*frequency + 1000*score
		case description:
			return float64(entity.lastWord) + 1000*frequency + 300*score
		default:
			return float64(mention.span)
		}
	}

	var chosen []*remembered
	for k, capacity := range capacities {
		ranked := slices.DeleteFunc(slices.Clone(pool), func(mention *remembered) bool { return !mention.is[k] })
		slices.SortStableFunc(ranked, func(a, b *remembered) int { return cmp.Compare(worth(kind(k), b), worth(kind(k), a)) })
		texts, left := map[int][]string{}, capacity.total
		for _, mention := range ranked {
			if taken := texts[mention.entity]; left > 0 && len(taken) < capacity.perEntity && !slices.Contains(taken, mention.text) {
				texts[mention.entity] = append(taken, mention.text)
				chosen = append(chosen, mention)
				left--
			}
		}
	}
	slices.SortFunc(chosen, func(a, b *remembered) int { return a.span - b.span })
	return slices.Compact(chosen)
}
