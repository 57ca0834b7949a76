package language

import (
	"lingmess/internal/offsets"
	"lingmess/internal/text"
	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/rewrite"
	"lingmess/internal/text/words"
)

// byLexicon is a language with no grammar in code. Its lexicon tells a span's head, its name, and what a pronoun can
// stand for, but not the gender or the number of a noun.
type byLexicon struct {
	words.Splitter
	lexicon *lexicon.Lexicon
}

func (l byLexicon) Lexicon() *lexicon.Lexicon       { return l.lexicon }
func (l byLexicon) Namer(text string) rewrite.Namer { return rewrite.Annotator(l.lexicon, text) }
func (byLexicon) CanReplace() bool                  { return false }

func (l byLexicon) Describe(all []string, span offsets.Span) Description {
	d, phrase := Description{Agreement: english.Anything, Head: span.First}, all[span.First:span.Last+1]
	if pro, ok := l.lexicon.Pronoun(phrase[0]); ok && len(phrase) == 1 {
		if agreement := agreementOf(pro); pro.Person == lexicon.Third && agreement != 0 {
			d.Pronoun.Person, d.Agreement = 3, agreement
		} else if pro.Person != lexicon.Third {
			d.Pronoun.Person = 1 // or 2, which no rule tells from it
		}
		return d
	}
	head := l.lexicon.Head(phrase)
	d.Name, d.Head = l.name(phrase), span.First+head
	if l.lexicon.IsList(phrase[:head+1]) || l.lexicon.File().HeadFirst && l.lexicon.IsList(phrase) {
		d.Name, d.Head = nil, listHead(span)
	}
	return d
}

func (l byLexicon) name(phrase []string) []string {
	return l.lexicon.Name(phrase[:l.lexicon.Core(phrase)])
}

func agreementOf(pro lexicon.Pronoun) (agreement english.Agreement) {
	for class, has := range [...]bool{pro.Masculine, pro.Feminine, pro.Neuter, pro.Plural} {
		if has {
			agreement |= english.Masculine << class
		}
	}
	return agreement
}

func (l byLexicon) Classify(phrase string, words []string) (isName, isPronoun bool) {
	_, isPronoun = l.lexicon.Pronoun(phrase)
	return l.name(words) != nil, isPronoun
}

func (byLexicon) InLastSentence(_ []string, span offsets.Span) int { return span.First }

func (l byLexicon) IsContentWord(word string) bool               { return l.lexicon.IsContentWord(word) }
func (l byLexicon) IsTitle(word string) bool                     { return l.lexicon.IsTitle(word) }
func (byLexicon) IsGivenName(string) bool                        { return false }
func (byLexicon) TitleFits(_, _ string) (fits, tellsGender bool) { return false, false }
func (byLexicon) IsVerb(_, _ string) bool                        { return false }

func (l byLexicon) Quoted(written string, places []offsets.Range) []bool {
	return text.Quoted(l.lexicon, words.Texts(written, places))
}

func (l byLexicon) Cited(written string, places []offsets.Range) []bool {
	return l.Quoted(written, places)
}

func (l byLexicon) MeansSpeaker(mention string) bool {
	pro, _ := l.lexicon.Pronoun(mention)
	return pro.Person == lexicon.FirstSingular
}

// Participant leaves "you" to the model, since in many languages it is also a plural, an impersonal pronoun or a form of "they".
func (l byLexicon) Participant(all []string, i int) Participant {
	if l.MeansSpeaker(all[i]) {
		return Speaker
	}
	if pro, _ := l.lexicon.Pronoun(all[i]); pro.Person == lexicon.FirstPlural {
		return Group
	}
	return Nobody
}
