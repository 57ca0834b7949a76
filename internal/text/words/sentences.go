package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"lingmess/internal/offsets"
	"lingmess/internal/text/lexicon"
)

const (
	terminators = ".!?…。！？"
	closers     = `"'”’»)]}」』）*_`
)

// Sentences is [SentencesIn] for English.
func Sentences(text string, words []offsets.Range) []int {
	return SentencesIn(lexicon.English(), text, words)
}

// SentencesIn returns the number of words in each sentence of text. Each is above 0, and they add up
// to len(words). A sentence ends at a blank line, before a Markdown heading or list item, and after
// closing punctuation unless a lower-case word or a comma follows.
func SentencesIn(language *lexicon.Lexicon, text string, words []offsets.Range) []int {
	var lengths []int
	first := 0
	ended := false // the words so far end in a terminator, and perhaps closers
	for i := 1; i < len(words); i++ {
		previous, word := text[words[i-1].Start:words[i-1].End], text[words[i].Start:words[i].End]
		gap := text[words[i-1].End:words[i].Start]
		ended = consistsOf(previous, terminators) || ended && mayClose(language, previous)
		abbreviated := strings.HasSuffix(previous, ".") && language.OpensSentence(word)
		if startsBlock(gap, word) || abbreviated || ended && startsSentence(language, gap, word) {
			lengths, first, ended = append(lengths, i-first), i, false
		}
	}
	if len(words) > 0 {
		lengths = append(lengths, len(words)-first)
	}
	return lengths
}

func startsBlock(gap, word string) bool {
	breaks := max(strings.Count(gap, "\n"), strings.Count(gap, "\r"))
	return breaks > 1 || breaks == 1 && (word == "-" || consistsOf(word, "#•")) || strings.Contains(gap, "\u2029")
}

func mayClose(language *lexicon.Lexicon, word string) bool {
	return consistsOf(word, closers) || language.Mark(word)&lexicon.Closes != 0
}

func startsSentence(language *lexicon.Lexicon, gap, word string) bool {
	// A mark that may also open, as a straight quote does, closes only if it touches the word before; the others always do.
	mayOpen := consistsOf(word, `"'*_`) || language.Mark(word)&lexicon.Opens != 0
	if mayClose(language, word) && (gap == "" || !mayOpen) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(word)
	return !unicode.IsLower(first) && !in(first, terminators+",;:")
}

func consistsOf(word, set string) bool { return word != "" && strings.Trim(word, set) == "" }

// SentenceEnds marks the last word of each sentence, for words that come without their text. A sentence ends at final
// punctuation, with any closing marks that follow it.
func SentenceEnds(tokens []string) []bool {
	const final, closing = ".!?。！？", ")]”’»"
	ends, stopped := make([]bool, len(tokens)), false
	for i, word := range tokens {
		stopped = consistsOf(word, final) || stopped && consistsOf(word, closing)
		ends[i] = i == len(ends)-1 || stopped && !consistsOf(tokens[i+1], final+closing)
	}
	return ends
}

// EndsSentence reports whether tokens[i] is a full stop or the like, with no lower-case word after it.
//
// It is the network's rule, and plainer than that of [Sentences], since a corpus gives words without the text between
// them. Saved models were trained with it, so it must never change.
func EndsSentence(tokens []string, i int) bool {
	if strings.Trim(tokens[i], ".!?。") != "" {
		return false
	}
	return i+1 == len(tokens) || !lexicon.StartsLower(tokens[i+1])
}
