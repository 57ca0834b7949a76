package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"lingmess/internal/offsets"
)

// chunk is the text between two separators, as the rules see it. One rune stands for each
// character that a reader sees, so no rule can cut an accent off its letter or an emoji in two.
type chunk struct {
	chars  []rune
	places []offsets.Range // the bytes of each character
}

// longestChunk bounds the memory for a text with no spaces, at 20 bytes a character. A longer run is read in parts.
const longestChunk = 1 << 16

// read takes characters from text[start:end], and returns where it stopped.
func (c *chunk) read(text string, start, end int) int {
	c.chars, c.places = c.chars[:0], c.places[:0]
	for start < end && len(c.chars) < longestChunk {
		char, size := rune(text[start]), 1
		if char >= utf8.RuneSelf || start+1 < end && text[start+1] >= utf8.RuneSelf {
			cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(text[start:end], -1)
			char, size = standIn(cluster), len(cluster)
		}
		if char != invisible {
			c.chars = append(c.chars, char)
			c.places = append(c.places, offsets.Range{Start: start, End: start + size})
		}
		start += size
	}
	return start
}

// invisible stands for a soft hyphen, a direction mark or the like, which the rules look through.
const invisible rune = -1

// standIn returns the rune that the rules see for a grapheme cluster.
func standIn(cluster string) rune {
	if strings.TrimLeftFunc(cluster, isFormat) == "" {
		return invisible
	}
	if strings.ContainsRune(cluster, '\u20e3') { // a keycap is an emoji, though it starts with a digit
		return '☺'
	}
	switch r, _ := utf8.DecodeRuneInString(norm.NFC.String(cluster)); r {
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	default:
		return r
	}
}

func isFormat(r rune) bool { return unicode.Is(unicode.Cf, r) }
