package text

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/words"
)

// WordFacts are what the cue scorer knows of one word of a document. Saved models depend on every rule and number here.
type WordFacts struct {
	Shape             uint8 // below Shapes
	Sentence, Speaker int32 // numbers that tell them apart
	Quotation         int32 // counted from 1; 0 in narration
}

// The ways in which a word is written.
const (
	uncased = iota
	lower
	capitalised
	opening // capitalised, as any first word of a sentence is
	capitals
	numCases
)

// Shapes counts the shapes of a word: its case, and whether each neighbour is capitalised. Shape 0 also serves for no word.
const Shapes = numCases * 4

// ReadFacts describes a document's words, whose quotation marks are straight. speakers may be nil.
func ReadFacts(language *lexicon.Lexicon, tokens, speakers []string) []WordFacts {
	facts, speakerIDs := make([]WordFacts, len(tokens)), map[string]int32{}
	var sentence, quotations int32
	quoted, opens := false, true
	for i, word := range tokens {
		if mark := language.Mark(word); mark != 0 {
			if quoted = mark == lexicon.Opens || mark != lexicon.Closes && opensQuotation(tokens, i, quoted); quoted {
				quotations++
				opens = true
			}
		}
		written := caseOf(word)
		if written == capitalised && opens {
			written = opening
		}
		opens = opens && written == uncased
		facts[i] = WordFacts{Shape: uint8(4*written + 2*capitalAt(tokens, i-1) + capitalAt(tokens, i+1)), Sentence: sentence}
		if quoted {
			facts[i].Quotation = quotations
		}
		if speakers != nil {
			speakerIDs[speakers[i]] = cmp.Or(speakerIDs[speakers[i]], int32(len(speakerIDs)+1))
			facts[i].Speaker = speakerIDs[speakers[i]]
		}
		if words.EndsSentence(tokens, i) {
			sentence++
			opens = true
		}
	}
	return facts
}

// Quoted marks the words that are inside quotation marks, which may be curly.
func Quoted(language *lexicon.Lexicon, tokens []string) []bool {
	quoted := make([]bool, len(tokens))
	for i, facts := range ReadFacts(language, straightened(tokens), nil) {
		quoted[i] = facts.Quotation > 0
	}
	return quoted
}

func straightened(tokens []string) []string {
	straight := make([]string, len(tokens))
	for i, word := range tokens {
		straight[i] = lexicon.Straighten(word)
	}
	return straight
}

func caseOf(word string) int {
	first, size := utf8.DecodeRuneInString(word)
	switch {
	case unicode.IsLower(first):
		return lower
	case !unicode.IsUpper(first):
		return uncased
	case len(word) > size && !strings.ContainsFunc(word, unicode.IsLower):
		return capitals
	default:
		return capitalised
	}
}

// IsCapitalised reports whether a word starts with a capital.
func IsCapitalised(word string) bool { return caseOf(word) >= capitalised }

// capitalAt is 1 if there is such a word and it starts with a capital, else 0.
func capitalAt(tokens []string, i int) int {
	if i >= 0 && i < len(tokens) && IsCapitalised(tokens[i]) {
		return 1
	}
	return 0
}

// opensQuotation judges a mark that both opens and closes. It takes them in turn, unless the neighbours tell better, so
// that one stray mark does not flip all the rest.
func opensQuotation(tokens []string, i int, quoted bool) bool {
	isAnyOf := func(i int, marks string) bool { return strings.Trim(tokens[i], marks) == "" }
	switch {
	case i == 0 || isAnyOf(i-1, ":("):
		return true
	case i+1 == len(tokens) || isAnyOf(i+1, `,.;:)"`) || isAnyOf(i-1, ",.!?") && caseOf(tokens[i+1]) == lower:
		return false
	default:
		return !quoted
	}
}
