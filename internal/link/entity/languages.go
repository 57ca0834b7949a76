package entity

import (
	"lingmess/internal/text"
	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/words"
)

// A language other than English has no grammar here, so the rules go by its lexicon alone. It tells a span's head, its
// name, and what a pronoun can stand for, but not the gender or the number of a noun.

func (l *Linker) describeByLexicon(s text.Span) *profile {
	p, phrase := &profile{agreement: english.Anything, head: s.First}, l.Words[s.First:s.Last+1]
	if pro, ok := l.Lexicon.Pronoun(phrase[0]); ok && len(phrase) == 1 {
		if agreement := agreementOf(pro); pro.Person == lexicon.Third && agreement != 0 {
			p.pronoun.Person, p.agreement = 3, agreement
		}
		return p
	}
	head := l.Lexicon.Head(phrase)
	p.name, p.head = l.Lexicon.Name(phrase[:l.Lexicon.Core(phrase)]), s.First+head
	if l.Lexicon.IsList(phrase[:head+1]) || l.Lexicon.File().HeadFirst && l.Lexicon.IsList(phrase) {
		p.name, p.head = nil, listHead(s)
	}
	return p
}

func agreementOf(pro lexicon.Pronoun) (agreement english.Agreement) {
	for class, has := range [...]bool{pro.Masculine, pro.Feminine, pro.Neuter, pro.Plural} {
		if has {
			agreement |= english.Masculine << class
		}
	}
	return agreement
}

// addFirstPersons gives each speaker the forms of "I" that are outside quotations. "You" is left to the model, since
// in many languages it is also a plural, an impersonal pronoun or a form of "they".
func (k *Knowledge) addFirstPersons(source Source, speakers map[string]Identity) {
	quoted := text.Quoted(source.Lexicon, words.Texts(source.Text, source.Words))
	for i, speaker := range source.Speakers {
		if pro, _ := source.Lexicon.Pronoun(source.word(i)); pro.Person == lexicon.FirstSingular && !quoted[i] && speakers[speaker] != 0 {
			span := text.Span{First: i, Last: i}
			k.identities[span], k.forced = speakers[speaker], append(k.forced, span)
		}
	}
}

// isContentWord takes a folded word.
func isContentWord(language *lexicon.Lexicon, word string) bool {
	if language.IsEnglish() {
		return english.IsContentWord(word)
	}
	return language.IsContentWord(word)
}
