package score

import (
	"cmp"
	"slices"
	"strings"

	"lingmess/coref/corpus"
)

// relationWeight is how much more the CorefUD scorer values a zero's parent with its relation than the parent alone.
const relationWeight = 10

// matchZeros pairs the zero mentions of a sentence by what they depend on, since where an empty node stands is
// a convention. Zeros that have no parent in common are left to match by their place.
func matchZeros(key, response []*candidate) {
	zeros := func(mentions []*candidate) []*candidate {
		return unmatched(slices.DeleteFunc(slices.Clone(mentions), func(c *candidate) bool { return c.Zero == nil }))
	}
	key, response = zeros(key), zeros(response)
	inSentence := sameAs(response, func(c *candidate) int { return c.Zero.Sentence })
	pairBest(key, response, inSentence, func(k, r *candidate) float64 {
		keyRelations, keyParents := dependencies(k.Zero)
		relations, parents := dependencies(r.Zero)
		return relationWeight*dice(keyRelations, relations) + dice(keyParents, parents)
	})
}

// dependencies returns the sets in a DEPS column: "5:nsubj|7:obj" has those two relations, and the parents 5 and 7.
func dependencies(e *corpus.EmptyNode) (relations, parents map[string]bool) {
	relations, parents = map[string]bool{}, map[string]bool{}
	for relation := range strings.SplitSeq(e.Deps, "|") {
		if parent, _, found := strings.Cut(relation, ":"); found {
			relations[relation], parents[parent] = true, true
		}
	}
	return relations, parents
}

// dice is the F1 of two sets.
func dice(a, b map[string]bool) float64 {
	shared := ratio{total: float64(len(a) + len(b))}
	for member := range a {
		if b[member] {
			shared.found += 2
		}
	}
	return shared.value()
}

// compareZeros orders the heads of mentions that are next to the same word: words first, and then 5.2 before 5.10.
func compareZeros(a, b *corpus.EmptyNode) int {
	none := &corpus.EmptyNode{}
	a, b = cmp.Or(a, none), cmp.Or(b, none)
	return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID))
}
