package mention

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lingmess/internal/text/english"
)

// The full stop of an initial or an abbreviation may end a sentence too. A model then sees one run of capitalised
// words, and takes "Firm A. Leo Berg" for one name.

var (
	// lettered are the nouns that a letter tells apart.
	lettered = english.SetOf(`annex appendix area bank block building candidate case category class client company concourse
		customer defendant division employee exhibit factory figure firm floor form gate grade group hall hepatitis hospital
		item lab level line lot model option part participant party patient person phase plan plant platform product project
		room schedule school section sector series server site stage student subject supplier table team tenant terminal tier
		tower type unit user vendor version vitamin ward wing witness zone`)
	// closing abbreviations are the last word of their name.
	closing = english.SetOf("inc. ltd. corp. co. llc. plc. bros. jr. sr. esq. ave. rd. blvd. etc. a.m. p.m.")
)

// InLastSentence returns where the mention words[first:last+1] starts, if it is a run of names that began in the
// sentence before. Else it returns first.
func InLastSentence(words []string, first, last int) int {
	for i := last; i > first; i-- {
		if opensSentence(words, i) && !slices.ContainsFunc(words[first:i], endsHead) {
			return i
		}
	}
	return first
}

func endsHead(word string) bool {
	return english.Prepositions[word] || english.Relatives[word] || word == "," || word == "and" || isQuote(Token{Folded: word})
}

// opensSentence reports whether the i-th word is the first of a sentence, by the two words before it and the one after.
func opensSentence(words []string, i int) bool {
	if !strings.HasSuffix(words[i-1], ".") || !isCapitalised(words[i]) {
		return false
	}
	stop, at := words[i-1], i-2
	if stop == "." && i > 1 {
		stop, at = words[i-2]+".", i-3
	}
	before := ""
	if at >= 0 {
		before = english.Fold(words[at])
	}
	word, folded := english.Fold(words[i]), english.Fold(stop)
	isOpener := english.GenderOfName(word) != 0 || english.IsFunctionWord(word) && len(word) > 1
	hasSurname := i+1 < len(words) && isSurname(words[i+1])
	switch {
	case isInitial(stop):
		isInName := !english.IsContentWord(before) || isInitial(before) || english.GenderOfName(before) != 0 || english.IsTitle(before) || english.IsPersonNoun(before)
		isNumeral := english.GenderOfName(before) != 0 && isRoman(folded[:1]) // "Henry V."
		return lettered[before] || isNumeral && isOpener && hasSurname || !isInName && isCapitalised(words[at]) && (isOpener || hasSurname || word == before)
	case closing[folded]:
		return isOpener || !corporate[strings.TrimSuffix(word, ".")] && !english.IsTitle(word) && hasSurname
	case english.IsTitle(folded):
		return false
	case strings.Count(stop, ".") > 1: // "U.S.", but not the initials of "J.K. Rowling"
		return isOpener && (before == "the" || folded == "u.s." || folded == "u.k." || folded == "d.c.")
	}
	return words[i-1] == "." && (isOpener && len(stop) > len("Hon.") || len(stop) > len("Supt."))
}

// isSurname guesses that a capitalised word ends a person's name. After a middle initial there is just one such word.
func isSurname(word string) bool {
	folded := english.Fold(word)
	return isCapitalised(word) && !nameSuffixes[folded] && !isRoman(folded) && english.NounAgreement(folded) != english.Plural && !english.IsGroupNoun(folded)
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

func isInitial(word string) bool {
	letter, size := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(letter) && word[size:] == "."
}

// withinSentence drops the names that a mention took from the sentence before.
func withinSentence(text string, tokens []Token) []Token {
	if !slices.ContainsFunc(tokens, func(t Token) bool { return strings.HasSuffix(t.Folded, ".") }) {
		return tokens
	}
	before, at := english.WordBefore(text, tokens[0].Start)
	words := append([]string{text[at : at+min(len(before), tokens[0].Start-at)]}, written(text, tokens)...)
	return tokens[InLastSentence(words, 1, len(tokens))-1:]
}

var letterAfter = regexp.MustCompile(`^ [A-HJ-Z](?:$|[\s.,;:!?)'’])`)

// withLetter ends "Firm A" at its letter, where the mention stopped before it or took the sentence's full stop.
func withLetter(text string, tokens []Token) []Token {
	n := len(tokens)
	if n > 1 && isInitial(tokens[n-1].Folded) && lettered[tokens[n-2].Folded] {
		return append(tokens[:n-1], Tokenize(text, tokens[n-1].Start, tokens[n-1].End-1)...)
	}
	if n > 0 && lettered[tokens[n-1].Folded] && letterAfter.MatchString(text[tokens[n-1].End:]) {
		return append(tokens, Tokenize(text, tokens[n-1].End, tokens[n-1].End+len(" A"))...)
	}
	return tokens
}

// CrossesSentences reports whether a sentence ends inside a phrase of text.
func (ph Phrase) CrossesSentences(text string) bool {
	words := written(text, ph.Words)
	for i := 1; i < len(words); i++ {
		if opensSentence(words, i) {
			return true
		}
	}
	return false
}

func written(text string, tokens []Token) []string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = text[t.Start:t.End]
	}
	return words
}
