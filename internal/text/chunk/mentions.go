package chunk

import (
	"slices"
	"sort"

	"lingmess/internal/offsets"
)

// A Mention says that an entity is spoken of from a byte of the prose on.
type Mention struct{ Start, Entity int }

// Mentions are those of one document, in order.
type Mentions []Mention

// Sorted puts mentions in order.
func Sorted(all []Mention) Mentions {
	slices.SortStableFunc(all, func(a, b Mention) int { return a.Start - b.Start })
	return all
}

func (m Mentions) in(prose offsets.Range) Mentions {
	from := func(at int) int { return sort.Search(len(m), func(i int) bool { return m[i].Start >= at }) }
	return m[from(prose.Start):from(prose.End)]
}

// Entities returns a chunk's, in the order of their first mentions in it.
func (m Mentions) Entities(c Chunk) (entities []int) {
	listed := map[int]bool{}
	for _, mention := range m.in(c.Prose) {
		if !listed[mention.Entity] {
			entities, listed[mention.Entity] = append(entities, mention.Entity), true
		}
	}
	return entities
}

// Topic returns what stands in for the headings of a chunk that has none, and starts in the middle of a paragraph: the
// first entity of that paragraph. That helps a search more than the entity that the paragraph mentions most.
func (m Mentions) Topic(c Chunk) (entity int, ok bool) {
	if earlier := m.in(c.lead); len(earlier) > 0 && len(c.Headings) == 0 {
		return earlier[0].Entity, true
	}
	return 0, false
}
