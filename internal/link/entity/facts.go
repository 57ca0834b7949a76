package entity

import (
	"cmp"
	"slices"

	"lingmess/internal/offsets"
	"lingmess/internal/text"
	"lingmess/internal/text/english"
	"lingmess/internal/text/language"
	"lingmess/internal/text/mention"
)

// A profile holds what is known of a span.
type profile struct {
	language.Description
	owner Identity // of the "my" or "your" that it starts with
}

// facts hold what an entity's mentions have told so far.
type facts struct {
	agreement       english.Agreement
	names           []mention.Name
	acronyms        []string
	identity, owner Identity
	mentions        int
	spokenOf        bool // it has a mention in the third person
	speaks          bool // its identity is a speaker's

	weighedFor, option int // the last span that had it as an option, and which
}

// noProfile is for spans whose words need not be read.
var noProfile = &profile{Description: language.Description{Agreement: english.Anything, Head: text.NoWord}}

func (l *Linker) profileOf(index int) *profile {
	s := &l.spans[index]
	if s.profile == nil {
		s.profile, l.read = noProfile, append(l.read, index)
		if (l.ByEntity || len(l.Known.forced) > 0) && s.First != text.NoWord && s.Last != text.NoWord {
			s.profile = &profile{Description: l.Language.Describe(l.Words, s.Span)}
			if s.profile.Owned {
				s.profile.owner = l.Known.identities[offsets.Span{First: s.First, Last: s.First}]
			}
		}
	}
	return s.profile
}

// forget drops, between windows, what can be worked out again, as most spans are never candidates again.
func (l *Linker) forget() {
	for _, index := range l.read {
		if f := l.entities[index]; f != nil && f.mentions == 1 {
			delete(l.entities, index)
		}
		l.spans[index].profile = nil
	}
	l.read = l.read[:0]
}

func (l *Linker) factsOf(entity int) *facts {
	f := l.entities[entity]
	if f == nil {
		f = &facts{agreement: english.Anything, weighedFor: None}
		l.absorb(f, entity)
		l.entities[entity] = f
	}
	return f
}

// absorb takes in a new mention. What was known first prevails.
func (l *Linker) absorb(f *facts, index int) {
	const mostNames = 8
	s, p := l.spans[index], l.profileOf(index)
	f.mentions++
	agreement := p.Agreement
	if p.Pronoun.Person == 3 && !agreement.Has(english.Gendered) { // A company is both "it" and "they".
		agreement = english.Neuter | english.Plural
	}
	if f.agreement.Has(agreement) {
		f.agreement &= agreement
	}
	if p.Name != nil && len(f.names) < mostNames && !slices.ContainsFunc(f.names, func(n mention.Name) bool { return slices.Equal(n, p.Name) }) {
		f.names = append(f.names, p.Name)
	}
	for _, acronym := range p.Acronyms {
		if len(f.acronyms) < mostNames && !slices.Contains(f.acronyms, acronym) {
			f.acronyms = append(f.acronyms, acronym)
		}
	}
	f.spokenOf, f.speaks = f.spokenOf || !l.takesPart(index), f.speaks || l.isSpeaker(index)
	f.identity, f.owner = cmp.Or(f.identity, s.identity), cmp.Or(f.owner, p.owner)
}
