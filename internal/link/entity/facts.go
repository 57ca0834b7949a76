package entity

import (
	"cmp"
	"slices"
	"strings"

	"lingmess/internal/text"
	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// A profile holds what a span's words tell.
type profile struct {
	pronoun   english.Pronoun // of no person for any other span
	agreement english.Agreement
	name      mention.Name
	acronyms  []string // that its name may have
	acronym   string   // that it is
	owner     Identity // of the "my" or "your" that it starts with
	head      int      // a word of the document that only other readings of the same mention have as theirs
}

// facts hold what an entity's mentions have told so far.
type facts struct {
	agreement          english.Agreement
	names              []mention.Name
	acronyms           []string
	identity, owner    Identity
	mentions, lastWord int

	weighedFor, option int // the last span that had it as an option, and which
}

// noProfile is for spans whose words need not be read.
var noProfile = &profile{agreement: english.Anything, head: text.NoWord}

func (l *Linker) profileOf(index int) *profile {
	s := &l.spans[index]
	if s.profile == nil {
		s.profile, l.read = noProfile, append(l.read, index)
		if (l.ByEntity || len(l.Known.forced) > 0) && s.First != text.NoWord && s.Last != text.NoWord {
			s.profile = l.describe(s.Span.Span)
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

func (l *Linker) describe(s text.Span) *profile {
	if !l.Lexicon.IsEnglish() {
		return l.describeByLexicon(s)
	}
	written := strings.Join(l.Words[s.First:s.Last+1], " ")
	p := &profile{agreement: english.Anything, head: s.First}
	if pro, ok := english.LookUpPronoun(written); ok {
		if p.pronoun = pro; pro.Person == 3 && pro.Role != english.Demonstrative {
			p.agreement = pro.Class
		}
		return p
	}
	ph := mention.Read(written, 0, len(written), 0)
	if len(ph.Words) == 0 {
		return p
	}
	p.agreement, p.name, p.acronyms, p.acronym = ph.Agreement(), ph.Name(), ph.Acronyms(), ph.Acronym(written)
	for open := max(s.Last-2, s.First+1); open <= s.Last+1 && open+2 < len(l.Words); open++ { // "magnetic resonance imaging (MRI)"
		if word := l.Words[open+1]; l.Words[open] == "(" && l.Words[open+2] == ")" && abbreviates(word, ph) {
			p.acronyms = append(p.acronyms, word)
		}
	}
	if first := ph.Words[0].Folded; first == "my" || first == "your" {
		p.owner = l.Known.identities[text.Span{First: s.First, Last: s.First}]
	}
	head := ph.Head()
	if before := (mention.Phrase{Words: ph.Words[:head]}); before.Has("and") || before.Has("or") || before.Has("of") {
		p.head = listHead(s) // "Tom and Ada" is not Ada, nor are "two of the cooks" the cooks.
		return p
	}
	for at := len(l.Words[p.head]) + 1; at <= ph.Words[head].Start; at += len(l.Words[p.head]) + 1 {
		p.head++
	}
	return p
}

// listHead stands for the head of a span that has no one word for it. It is the index of no word.
func listHead(s text.Span) int { return -2 - s.First }

// abbreviates reports whether a word in capitals starts as a phrase does, less its article.
func abbreviates(word string, ph mention.Phrase) bool {
	at := slices.IndexFunc(ph.Words, mention.Token.IsNominal)
	return at >= 0 && len(word) > 1 && word == strings.ToUpper(word) && strings.HasPrefix(strings.ToLower(word), ph.Words[at].Folded[:1])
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
	agreement := p.agreement
	if p.pronoun.Person == 3 && !agreement.Has(english.Gendered) { // A company is both "it" and "they".
		agreement = english.Neuter | english.Plural
	}
	if f.agreement.Has(agreement) {
		f.agreement &= agreement
	}
	if p.name != nil && len(f.names) < mostNames && !slices.ContainsFunc(f.names, func(n mention.Name) bool { return slices.Equal(n, p.name) }) {
		f.names = append(f.names, p.name)
	}
	for _, acronym := range p.acronyms {
		if len(f.acronyms) < mostNames && !slices.Contains(f.acronyms, acronym) {
			f.acronyms = append(f.acronyms, acronym)
		}
	}
	f.identity, f.owner, f.lastWord = cmp.Or(f.identity, s.identity), cmp.Or(f.owner, p.owner), max(f.lastWord, s.Last)
}
