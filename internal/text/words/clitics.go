package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lingmess/internal/text/lexicon"
)

// ownPrefixLength measures the elision, such as "l'", or the language's quotation mark that chars start with, if any.
func (s *cutter) ownPrefixLength(chars []rune) int {
	for _, elision := range s.rules.Elisions {
		if n := utf8.RuneCountInString(elision); n <= len(chars) && spells(chars[:n], elision) {
			return n
		}
	}
	return s.markLength(chars[0])
}

// ownSuffixLength measures the possessive ending or the language's quotation mark that chars end with, if any.
func (s *cutter) ownSuffixLength(chars []rune) int {
	if len(chars) == 0 {
		return 0
	}
	return max(longestEnding(chars, s.rules.PossessiveEndings), s.markLength(chars[len(chars)-1]))
}

func (s *cutter) markLength(r rune) int {
	if r >= utf8.RuneSelf && unicode.IsPunct(r) && s.lexicon.Mark(string(r)) != 0 {
		return 1
	}
	return 0
}

// ownInfixLength keeps a compound whole where the language does, and cuts before an inverted mark: "-¿Qué?".
func (s *cutter) ownInfixLength(chars []rune, i int) int {
	switch r := chars[i]; {
	case r == '-' && !s.rules.SplitHyphens && i+1 < len(chars) && unicode.IsLetter(chars[i+1]):
		return 0
	case r >= utf8.RuneSelf && strings.ContainsRune(s.infixes, r):
		return 1
	}
	return infixLength(chars, i)
}

// cliticStarts returns where each clitic at the end of a word starts, in order, or nil: "dár·se·lo", "a·-t-il".
func (s *cutter) cliticStarts(word []rune) []int {
	for _, clitics := range s.rules.Clitics {
		if starts := peel(word, clitics); starts != nil && !isURL(word) {
			return starts
		}
	}
	return nil
}

func peel(word []rune, clitics lexicon.Clitics) (starts []int) {
	const most = 3
	for len(starts) < most {
		n := longestEnding(word, clitics.Forms)
		if n == 0 || n == len(word) {
			break
		}
		word = word[:len(word)-n]
		starts = slices.Insert(starts, 0, len(word))
		if longestEnding(word, clitics.After) > 0 && !unicode.IsUpper(word[0]) { // not "Carlos"
			return starts
		}
	}
	if len(clitics.After) > 0 {
		return nil
	}
	return starts
}

// longestEnding measures the longest of endings that chars have, or returns 0.
func longestEnding(chars []rune, endings []string) (longest int) {
	for _, ending := range endings {
		if n := utf8.RuneCountInString(ending); n > longest && n <= len(chars) && spells(chars[len(chars)-n:], ending) {
			longest = n
		}
	}
	return longest
}

// spells compares chars with a word of the same length, whatever their case.
func spells(chars []rune, word string) bool {
	for _, r := range word {
		if chars[0] != r && unicode.ToLower(chars[0]) != unicode.ToLower(r) {
			return false
		}
		chars = chars[1:]
	}
	return true
}
