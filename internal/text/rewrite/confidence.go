package rewrite

import (
	"slices"

	"lingmess/internal/text/english"
)

// A Link gives the probability that an earlier mention of the same entity, by its index, is a mention's antecedent.
type Link struct {
	Antecedent  int
	Probability float64
}

// NameConfidences returns, for each of an entity's mentions, the chance that the entity's name is right for it: that
// its antecedents lead to a mention which says the name. links[i] are those of the i-th mention, and certain[i] says
// that it is known to be the entity. Where none is, the name is Label's, or else the first mention.
func (r reader) NameConfidences(mentions []Mention, links [][]Link, certain []bool) []float64 {
	if !slices.Contains(certain, true) {
		certain = r.saysName(mentions)
	}
	return followLinks(links, certain)
}

// followLinks gives each mention the chance that its antecedents lead to one that is named.
func followLinks(links [][]Link, named []bool) []float64 {
	follow := func(first float64, isSure func(i int) bool) []float64 {
		chances := make([]float64, len(named))
		for i := range chances {
			for _, link := range links[i] {
				chances[i] += link.Probability * chances[link.Antecedent]
			}
			if isSure(i) {
				chances[i] = 1
			} else if len(links[i]) == 0 {
				chances[i] = first
			}
		}
		return chances
	}
	// Links only look back, so a name that comes later holds for the first mention if its own links lead there.
	first := 0.0
	for i, chance := range follow(0, func(i int) bool { return i == 0 }) {
		if named[i] {
			first = max(first, chance)
		}
	}
	return follow(first, func(i int) bool { return named[i] })
}

// saysName marks the mentions that the name is right for, whatever they were linked to.
func (r reader) saysName(mentions []Mention) []bool {
	used, named := pronounsUsed(r.text, mentions), make([]bool, len(mentions))
	index, name := r.bestName(mentions, used)
	named[index] = true
	if name = shortened(name, used); len(name.Words) == 0 {
		return named
	}
	head := name.Words[name.Head()].Folded
	for i, m := range mentions {
		ph := r.read(m, used)
		if _, isPronoun := english.LookUpPronoun(r.text[m.Start:m.End]); !isPronoun && len(ph.Words) > 0 {
			own, full := ph.Name(), name.Name()
			named[i] = named[i] || own.Within(full) || full.Within(own) || own == nil && full == nil && ph.Words[ph.Head()].Folded == head
		}
	}
	return named
}
