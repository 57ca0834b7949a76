package entity

import (
	"math"
	"slices"

	"lingmess/internal/text/english"
	"lingmess/internal/text/words"
)

// What the rules take off the log of an entity's odds. The word lists can be wrong, so most only make a link unlikely.
const (
	pronounClash = 3.0
	nounClash    = 2.0
	acronymBonus = 10.0
	subjectBonus = 2.5
	// A third-person pronoun nearly always has an antecedent, and the less likely the longer an entity has been silent.
	pronounBonus = 1.0
	fading       = 0.4
	sentence     = 20.0 // words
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
	if p.pronoun.Person == 3 {
		penalty := fading*math.Log1p(float64(max(l.spans[index].First-f.lastWord, 0))/sentence) - pronounBonus
		if !f.agreement.Has(p.agreement) {
			penalty += pronounClash
		} else if l.isNewSubject(f, index) {
			penalty -= subjectBonus
		}
		return penalty
	}
	isCalledSo := slices.ContainsFunc(f.names, p.name.Within)
	switch {
	case p.owner != 0 && f.owner != 0 && p.owner != f.owner, // "my router", from two speakers
		!isCalledSo && slices.ContainsFunc(f.names, p.name.Differs):
		return refusal
	case p.acronym != "" && l.spans[index].Score > 0 && slices.Contains(f.acronyms, p.acronym):
		return -acronymBonus
	case f.agreement.Has(p.agreement), isCalledSo && p.agreement.Has(english.Neuter): // "James", for Mary James
		return 0
	case isCalledSo: // "Mr. Parker", for Mrs. Parker
		return refusal
	}
	return nounClash
}

// noteSubject keeps the latest mention that opens a sentence, perhaps after one word such as "Then".
func (l *Linker) noteSubject(index int) {
	s := l.spans[index]
	if !l.ByEntity || !l.Lexicon.IsEnglish() || s.Score <= 0 || !s.Whole {
		return
	}
	opens := func(word int) bool { return word == 0 || word > 0 && words.EndsSentence(l.Words, word-1) }
	if opens(s.First) || opens(s.First-1) && !english.Prepositions[english.Fold(l.Words[s.First-1])] {
		l.subject = index
	}
}

// isNewSubject reports whether an entity's name opened the last sentence to start before "he" or "she". A model learns
// that "she" goes with the "she" before it, and is slow to see that somebody new has come in.
func (l *Linker) isNewSubject(f *facts, pronoun int) bool {
	p := l.profileOf(pronoun)
	if l.subject == None || p.pronoun.Role != english.Subject || !p.agreement.Has(english.Gendered) {
		return false
	}
	subject := l.spans[l.subject]
	return subject.Last < l.spans[pronoun].First && l.entities[subject.entity] == f && l.profileOf(l.subject).name != nil
}
