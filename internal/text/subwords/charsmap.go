package subwords

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/sugarme/tokenizer/spm"
)

// A charsMap is SentencePiece's precompiled normalizer, as a rule NFKC with a few changes: a trie leads from
// characters to their replacement.
//
// Only the trie of sugarme/tokenizer is used. Its normalizer spells accents out as "U+0301", and deletes nothing.
type charsMap struct {
	trie         *spm.DoubleArray
	replacements string // each ends with a NUL
}

var errCharsMap = errors.New("the normalizer's precompiled_charsmap is damaged")

// newCharsMap reads the trie's size in bytes, the trie, and the replacements.
func newCharsMap(data []byte) (*charsMap, error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, errCharsMap
	}
	replacements, units := spm.Parse(data)
	if len(units) == 0 {
		return nil, errCharsMap
	}
	for i, unit := range units { // A search checks no index.
		if i > 0 && unit.Label() > 0xff { // a value, which no byte leads to
			continue
		}
		children := i ^ int(unit.Offset())
		if children|0xff >= len(units) || unit.HasLeaf() && units[children].Value() >= len(replacements) {
			return nil, errCharsMap
		}
	}
	return &charsMap{trie: spm.NewDoubleArrayFrom(units), replacements: string(replacements)}, nil
}

// normalize follows Hugging Face, not SentencePiece: a short grapheme cluster is replaced as a whole if it starts with
// a key, and any other one character by character.
func (m *charsMap) normalize(text string) string {
	const maxWholeBytes = 5
	var b strings.Builder
	b.Grow(len(text))
	for state := -1; text != ""; {
		var cluster string
		cluster, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if len(cluster) <= maxWholeBytes {
			if replacement, ok := m.replace(cluster); ok {
				b.WriteString(replacement)
				continue
			}
		}
		for _, r := range cluster {
			replacement, _ := m.replace(string(r))
			b.WriteString(replacement)
		}
	}
	return b.String()
}

// replace returns the replacement of the shortest key that text starts with, or else text.
func (m *charsMap) replace(text string) (string, bool) {
	offsets := m.trie.CommonPrefixSearch([]byte(text))
	if len(offsets) == 0 {
		return text, false
	}
	replacement, _, _ := strings.Cut(m.replacements[offsets[0]:], "\x00")
	return replacement, true
}
