package mention

import (
	"slices"
	"strings"
	"unicode"

	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/words"
)

// A Token is a word of a phrase.
type Token struct {
	offsets.Range
	Folded  string
	Capital bool // it has one, anywhere
	Acronym bool // it would be a function word but for its capitals: "US"
}

// A Phrase is the part of a mention that can serve as a name: "Ada" of "Ada, who left" and of "Ada's".
type Phrase struct {
	Words         []Token
	PossessiveEnd int  // where the "'s" that was taken off ends, or 0
	Restricted    bool // a clause that narrows it down was taken off: "people who smoke"
}

// Start is the offset of its first byte. It needs a word.
func (ph Phrase) Start() int { return ph.Words[0].Start }

// End is the offset after its last byte. It needs a word.
func (ph Phrase) End() int { return ph.Words[len(ph.Words)-1].End }

// Has reports whether one of its words, folded, is word.
func (ph Phrase) Has(word string) bool {
	return slices.ContainsFunc(ph.Words, func(t Token) bool { return t.Folded == word })
}

// Read finds the phrase of the mention text[start:end]. used holds the classes of its entity's pronouns, if known.
func Read(text string, start, end int, used english.Agreement) Phrase {
	if h, ok := readHandle(text, start, end); ok {
		return h
	}
	all := withLetter(text, withinSentence(text, Tokenize(text, start, end)))
	kept := cutWhere(cutWhere(all, startsTail), startsBareClause)
	ph := newPhrase(text, kept, used)
	ph.Restricted = len(kept) < len(all) && english.IsWord(all[len(kept)].Folded)
	return ph
}

func newPhrase(text string, tokens []Token, used english.Agreement) Phrase {
	ph := Phrase{Words: tokens}
	if n := len(ph.Words); n > 1 && endsInPossessive(ph.Words) {
		owner := Phrase{Words: ph.Words[:n-1], PossessiveEnd: ph.End()}
		if used.Has(english.Gendered) || !owner.IsProper() || !followsSubject(text, ph.End()) {
			ph = owner // but "McDonald's is" keeps it
		}
	}
	ph.Words = withoutPunctuation(ph.Words)
	return ph
}

// Tokenize splits text[start:end] into words.
func Tokenize(text string, start, end int) []Token {
	places := words.Split(text[start:end])
	tokens := make([]Token, len(places))
	for i, place := range places {
		place.Start, place.End = place.Start+start, place.End+start
		word := text[place.Start:place.End]
		tokens[i] = Token{place, english.Fold(word), strings.ContainsFunc(word, unicode.IsUpper), english.IsAcronym(word)}
	}
	return tokens
}

func endsInPossessive(tokens []Token) bool {
	n := len(tokens)
	return tokens[n-1].Folded == "'s" ||
		tokens[n-1].Folded == "'" && strings.HasSuffix(tokens[n-2].Folded, "s") && !slices.ContainsFunc(tokens[:n-1], isQuote)
}

// followsSubject reports whether a verb phrase, and so no possessed noun, starts at a byte offset.
func followsSubject(text string, at int) bool {
	next, end := english.WordAfter(text, at)
	later, _ := english.WordAfter(text, end)
	return english.Auxiliaries[next] && next != "will" || english.IsPast(next) && (english.StartsObject(later) || english.Prepositions[later] || later == ".")
}

// withoutPunctuation trims the ends, but keeps a quote whose partner is inside: the "Eagle".
func withoutPunctuation(tokens []Token) []Token {
	isKept := func(t Token) bool {
		return t.Folded == "'s" || strings.ContainsFunc(t.Folded, func(r rune) bool { return !unicode.IsPunct(r) || r == '%' || r == '#' })
	}
	first := slices.IndexFunc(tokens, isKept)
	if first < 0 {
		return nil
	}
	end := len(tokens)
	for !isKept(tokens[end-1]) {
		end--
	}
	if slices.ContainsFunc(tokens[first:end], isQuote) {
		if first > 0 && isQuote(tokens[first-1]) {
			first--
		}
		if end < len(tokens) && isQuote(tokens[end]) {
			end++
		}
	}
	return tokens[first:end]
}

func isQuote(t Token) bool { return strings.Contains(`"'“”‘`, t.Folded) }

// IsNominal reports whether a word says enough to stand in a name.
func (t Token) IsNominal() bool {
	switch {
	case t.Acronym, t.IsHandle(), t.Capital && (t.Folded == "will" || t.Folded == "may"):
		return true
	case !english.IsWord(t.Folded), english.Quantities[t.Folded]:
		return false
	}
	return !english.IsFunctionWord(t.Folded)
}

// particles may stand, in lower case, inside a proper name.
var particles = english.SetOf("the of and for on upon de del della di da du la le van von der den bin ibn al el y & - . , 's")

// IsProper reports whether the phrase is all capitalised words, with particles and numbers between.
func (ph Phrase) IsProper() bool {
	named := false
	for i, t := range ph.Words {
		switch {
		case t.Capital && t.IsNominal(), t.IsHandle():
			named = true
		case i == 0 && t.Folded != "the" && english.IsFunctionWord(t.Folded): // "His Majesty", "A Dane"
			return false
		case !t.Capital && !particles[t.Folded] && strings.ContainsFunc(t.Folded, unicode.IsLetter):
			return false
		}
	}
	return named
}

// Head returns the index of the word that says what the phrase is: the last before any preposition or clause.
// A quantity is passed over, so the head of "two of the cooks" is "cooks". It needs a word.
func (ph Phrase) Head() int {
	for i := 1; i < len(ph.Words); i++ {
		word, before := ph.Words[i].Folded, ph.Words[i-1].Folded
		isModifier := english.Prepositions[word] && !english.Quantities[before] && !english.Determiners[before] || english.Relatives[word]
		if isModifier && !ph.hyphenated(i) {
			return i - 1
		}
	}
	return len(ph.Words) - 1
}

// hyphenated reports whether the i-th word is part of a compound, as "in" is of "mother-in-law" and "in-house".
func (ph Phrase) hyphenated(i int) bool {
	return i > 0 && ph.Words[i-1].Folded == "-" || i+1 < len(ph.Words) && ph.Words[i+1].Folded == "-"
}
