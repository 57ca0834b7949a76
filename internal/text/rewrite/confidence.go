package rewrite

import (
	"slices"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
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
	var chances []float64
	named := certain
	if slices.Contains(certain, true) {
		chances = followLinks(links, certain, nil)
	} else {
		chances, named = r.followToName(mentions, links)
	}
	persons := r.persons(mentions)
	if byName := spokenOf(mentions, persons, certain); byName != nil {
		doubtThirdPerson(chances, persons, links, byName)
	} else if pronounsUsed(r.text, mentions).Has(english.Gendered) && slices.ContainsFunc(persons, func(p person) bool { return p.labels }) {
		doubtThirdPerson(chances, persons, links, named) // It may be a chat that was not known for one.
	}
	r.doubtNarrator(chances, mentions, persons, named)
	return chances
}

// followLinks gives each mention the chance that its antecedents lead to one that is named, by none that is barred.
func followLinks(links [][]Link, named, barred []bool) []float64 {
	follow := func(first float64, isSure func(i int) bool) []float64 {
		chances := make([]float64, len(named))
		for i := range chances {
			for _, link := range links[i] {
				chances[i] += link.Probability * chances[link.Antecedent]
			}
			switch {
			case barred != nil && barred[i]:
				chances[i] = 0
			case isSure(i):
				chances[i] = 1
			case len(links[i]) == 0:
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

// followToName gives the chances in an entity that its mentions name, and marks those that say the name.
func (r reader) followToName(mentions []Mention, links [][]Link) (chances []float64, named []bool) {
	used, n := pronounsUsed(r.text, mentions), len(mentions)
	named, echoes, barred := make([]bool, n), make([]bool, n), make([]bool, n)
	index, name := r.bestName(mentions, used)
	name = shortened(name, used)
	for i, m := range mentions {
		relation := unrelated
		if i == index {
			relation = same
		} else if ph := r.read(m, used); len(name.Words) > 0 && len(ph.Words) > 0 && !mention.IsPronoun(r.text[m.Start:m.End]) {
			relation = r.relate(ph, name, used)
		}
		named[i], echoes[i], barred[i] = relation == same, relation == same || relation == echo, relation == contrary
	}
	chances = followLinks(links, named, barred)
	for i, chance := range followLinks(links, echoes, barred) {
		if mention.IsPronoun(r.text[mentions[i].Start:mentions[i].End]) {
			chances[i] = chance
		}
	}
	return chances, named
}

// A relation is what a phrase's own words say of a name, whatever it was linked to.
type relation int

const (
	unrelated relation = iota
	same
	echo     // "the foundation", for "the Ford Foundation": sure enough for its pronouns, but not to be replaced itself
	contrary // "the previous sprint", for "the next sprint", and "the UK" for "the US"
)

func (r reader) relate(ph, name mention.Phrase, used english.Agreement) relation {
	own, full := ph.Name(), name.Name()
	switch {
	case own.Matches(full):
		return same
	case own != nil && full != nil:
		// People go by many names.
		if used.Has(english.Gendered) || slices.Contains(ph.Acronyms(), name.Acronym(r.text)) || slices.Contains(name.Acronyms(), ph.Acronym(r.text)) {
			return unrelated
		}
		return contrary
	case own != nil || ph.Words[ph.Head()].Folded != name.Words[name.Head()].Folded:
		return unrelated
	case full != nil && isPlainDescription(ph):
		return echo
	case full != nil:
		return unrelated
	case addsTo(shortened(ph, used), name) && addsTo(name, shortened(ph, used)):
		return contrary
	}
	return same
}

// addsTo reports whether a phrase has a telling word that another lacks.
func addsTo(ph, other mention.Phrase) bool {
	return slices.ContainsFunc(ph.Words, func(t mention.Token) bool { return (t.IsNominal() || t.Folded == "other") && !other.Has(t.Folded) })
}
