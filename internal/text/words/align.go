package words

import (
	"unicode"
	"unicode/utf8"

	"lingmess/internal/offsets"
)

// Align finds the given tokens in text, in order. It reports false unless the two are the same,
// leaving aside what [Split] leaves between words. A token of white space alone gets an empty range.
func Align(text string, tokens []string) ([]offsets.Range, bool) {
	words := make([]offsets.Range, len(tokens))
	at := 0
	for i, token := range tokens {
		start := -1
		for token != "" {
			wanted, size := utf8.DecodeRuneInString(token)
			found, foundSize := utf8.DecodeRuneInString(text[at:])
			switch {
			case unicode.IsSpace(wanted):
				token = token[size:]
			case text[at:at+foundSize] == token[:size]:
				if start < 0 {
					start = at
				}
				token, at = token[size:], at+size
			case isBlank(found):
				at += max(foundSize, ColourCodeLength(text[at:]))
			default:
				return nil, false
			}
		}
		if start < 0 {
			start = at
		}
		words[i] = offsets.Range{Start: start, End: at}
	}
	if skip(text, at, isBlank) < len(text) {
		return nil, false
	}
	return words, true
}

func isBlank(r rune) bool { return isSeparator(r) || isFormat(r) }
