package lexicon

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Mark says what a quotation mark can do. It is 0 for any other word.
type Mark uint8

// A straight mark does both.
const (
	Opens Mark = 1 << iota
	Closes
)

func (l *Lexicon) addSpelling() {
	for _, word := range slices.Concat(l.file.Abbreviations, l.file.WholeWords) {
		word = Straighten(word)
		l.whole[word] = true
		if at := strings.IndexFunc(word, unicode.IsLetter); at >= 0 {
			letter, size := utf8.DecodeRuneInString(word[at:])
			if capitalised := word[:at] + string(unicode.ToUpper(letter)) + word[at+size:]; !l.whole[capitalised] {
				l.whole[capitalised] = false
			}
		}
	}
	for _, pair := range l.file.QuotationMarks {
		for i, role := range []Mark{Opens, Closes} {
			l.marks[pair[i]] |= role
			l.marks[Straighten(pair[i])] |= role
		}
	}
}

// Mark looks a word up among the quotation marks.
func (l *Lexicon) Mark(word string) Mark { return l.marks[word] }

// IsWhole reports whether a word, in UTF-8 and with straight quotes, must not be cut.
func (l *Lexicon) IsWhole(word []byte, orCapitalised bool) bool {
	listed, ok := l.whole[string(word)]
	return listed || ok && orCapitalised
}

// OpensSentence knows the words that tell, after an abbreviation, that its full stop also ended a sentence.
func (l *Lexicon) OpensSentence(word string) bool {
	return slices.Contains(l.File().SentenceOpeners, word)
}
