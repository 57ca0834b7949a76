package link

import (
	"slices"

	"lingmess/internal/text"
)

// Labels are a document's true entities.
type Labels struct {
	entityOf map[text.Span]int
	atWord   map[int][]int // the entities that have a mention over each word
}

// NewLabels puts each span in the first cluster that has it.
func NewLabels(clusters [][]text.Span) Labels {
	l := Labels{map[text.Span]int{}, map[int][]int{}}
	for entity, cluster := range slices.Backward(clusters) {
		for _, span := range cluster {
			l.entityOf[span] = entity
			for word := span.First; word <= span.Last; word++ {
				l.atWord[word] = append(l.atWord[word], entity)
			}
		}
	}
	return l
}

// KeepTrueAntecedents is [Reading.Prune] by labels. For each entity with which a span shares a word, the span keeps its
// best candidate among that entity's mentions.
func (r *Reading) KeepTrueAntecedents(from int, labels Labels) {
	for i := from; i < len(r.Spans); i++ {
		span, entities := r.Spans[i], []int(nil)
		for word := span.First; span.inText() && word <= span.Last; word++ {
			entities = append(entities, labels.atWord[word]...)
		}
		slices.Sort(entities)
		if entities = slices.Compact(entities); entities == nil {
			r.rows[i] = row{}
			continue
		}

		best := slices.Repeat([]Pair{{Antecedent: none}}, len(entities))
		for _, p := range r.Candidates(i) {
			words := r.Spans[p.Antecedent].Span
			entity, labelled := labels.entityOf[words]
			if !labelled || words == span.Span {
				continue
			}
			if at, ok := slices.BinarySearch(entities, entity); ok && (best[at].Antecedent == none || p.total() > best[at].total()) {
				best[at] = p
			}
		}
		r.rows[i] = row{}
		for _, p := range best {
			if p.Antecedent != none {
				r.rows[i].add(p)
			}
		}
	}
}

// total is F(c,q).
func (p Pair) total() float64 { return float64(p.Mention) + float64(p.Shared) + float64(p.Expert) }

func (r *row) add(p Pair) {
	r.candidates, r.types = append(r.candidates, p.Antecedent), append(r.types, p.Type)
	r.shared, r.expert = append(r.shared, p.Shared), append(r.expert, p.Expert)
}
