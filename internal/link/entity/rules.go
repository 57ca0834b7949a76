package entity

import (
	"math"
	"slices"

	"lingmess/internal/text/english"
)

// What the rules take off the log of an entity's odds. The word lists can be wrong, so most only make a link unlikely.
const (
	pronounClash = 3.0
	nounClash    = 2.0
	acronymBonus = 10.0
	pronounBonus = 1.0 // A third-person pronoun nearly always has an antecedent.
)

var refusal = math.Inf(1)

// penalty says how much the words speak against a span's joining an entity.
func (l *Linker) penalty(index int, f *facts) float64 {
	if identity := l.spans[index].identity; identity != 0 && f.identity != 0 && identity != f.identity {
		return refusal
	}
	if !l.ByEntity {
		return 0
	}
	p := l.profileOf(index)
	if l.mistakesSpeaker(index, f) {
		return refusal
	}
	if p.Pronoun.Person == 3 {
		if !f.agreement.Has(p.Agreement) {
			return pronounClash - pronounBonus
		}
		return -pronounBonus
	}
	isCalledSo := slices.ContainsFunc(f.names, p.Name.Within)
	switch {
	case p.owner != 0 && f.owner != 0 && p.owner != f.owner, // "my router", from two speakers
		!isCalledSo && slices.ContainsFunc(f.names, p.Name.Differs):
		return refusal
	case p.Acronym != "" && l.spans[index].Score > 0 && slices.Contains(f.acronyms, p.Acronym):
		return -acronymBonus
	case f.agreement.Has(p.Agreement), isCalledSo && p.Agreement.Has(english.Neuter): // "James", for Mary James
		return 0
	case isCalledSo: // "Mr. Parker", for Mrs. Parker
		return refusal
	}
	return nounClash
}
