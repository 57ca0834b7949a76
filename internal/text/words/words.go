// Package words cuts text into words and sentences, as byte ranges of the text.
//
// The word rules are those of spaCy's English tokenizer, which the published models expect: between
// spaces, peel off punctuation from both ends, stop at a known exception or a URL, then cut what is
// left at inner punctuation. docs/inputs.md lists the few differences. Another language has the same rules,
// with the abbreviations, elisions and clitics of its lexicon in place of the English contractions.
package words

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lingmess/internal/offsets"
	"lingmess/internal/text/lexicon"
)

// A Splitter holds the word rules of one language.
type Splitter struct {
	lexicon     *lexicon.Lexicon
	exceptions  exceptionTable
	capitalises bool   // the lexicon's abbreviations and whole words may also start with a capital
	infixes     string // the marks to cut at, besides spaCy's
}

// English has spaCy's rules, whose lists spell out each form of a word.
func English(l *lexicon.Lexicon) Splitter {
	return Splitter{lexicon: l, exceptions: englishExceptions()}
}

// ByLexicon has the rules for any other language.
func ByLexicon(l *lexicon.Lexicon) Splitter {
	return Splitter{lexicon: l, exceptions: emoticons(), capitalises: true, infixes: "¿¡"}
}

// Split is [Splitter.Split] for English.
func Split(text string) []offsets.Range { return English(lexicon.English()).Split(text) }

// Split returns the words of text, in order, in linear time. Any bytes are accepted.
// What lies between words is white space, control characters, terminal colour codes and invisible format characters.
func (sp Splitter) Split(text string) []offsets.Range {
	s := cutter{Splitter: sp, rules: &sp.lexicon.File().Rules, words: make([]offsets.Range, 0, len(text)/5)}
	for at := 0; ; {
		start := skip(text, at, isSeparator)
		if start == len(text) {
			return s.words
		}
		at = len(text)
		if length := strings.IndexFunc(text[start:], isSeparator); length >= 0 {
			at = start + length
		}
		for start < at {
			start = s.read(text, start, at)
			s.splitChunk()
		}
	}
}

// skip returns the first place from at that is neither blank nor in a colour code.
func skip(text string, at int, blank func(rune) bool) int {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !blank(r) {
			break
		}
		at += max(size, ColourCodeLength(text[at:]))
	}
	return at
}

// ColourCodeLength measures the code that text starts with, if any. Text saved from a terminal has them.
func ColourCodeLength(text string) int {
	if rest, ok := strings.CutPrefix(text, "\x1b["); ok {
		if rest = strings.TrimLeft(rest, "0123456789;"); rest != "" && (rest[0] == 'm' || rest[0] == 'K') {
			return len(text) - len(rest) + 1
		}
	}
	return 0
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\u200b' || r == '\ufeff'
}

// cutter cuts one chunk at a time. Its methods take ranges of the chunk's characters.
type cutter struct {
	Splitter
	rules *lexicon.Rules

	chunk
	words    []offsets.Range
	cuts     []int // where each of the chunk's words so far ends
	suffixes []int // where each peeled suffix ends, the outermost first
}

func (s *cutter) splitChunk() {
	s.cuts = s.cuts[:0]
	from, inURL := 0, false
	for i := 0; i < len(s.chars); i++ {
		switch rest := s.chars[i:]; {
		case hasPrefix(rest, "://"):
			inURL = true
		case hasPrefix(rest, "]("): // a Markdown link
			s.splitPiece(from, i+1)
			from = i + 1
		case rest[0] == '—', !inURL && hasPrefix(rest, "--"):
			s.splitPiece(from, i)
			from = i + runLength(rest, rest[0])
			s.cuts = append(s.cuts, from)
			i = from - 1
		}
	}
	s.splitPiece(from, len(s.chars))

	from = 0
	for i, to := range s.cuts {
		// Peeling can take the full stop off an abbreviation that a later cut lays bare: "ex-Gov."
		if i+1 < len(s.cuts) && s.cuts[i+1] == to+1 && s.chars[to] == '.' && len(s.exception(s.chars[from:to+1])) == 1 {
			continue
		}
		s.words = append(s.words, offsets.Range{Start: s.places[from].Start, End: s.places[to-1].End})
		from = to
	}
}

// splitPiece peels a prefix and a suffix at a time, until neither is left or an exception is.
func (s *cutter) splitPiece(from, to int) {
	s.suffixes = s.suffixes[:0]
	for from < to && s.exception(s.chars[from:to]) == nil {
		prefix := cmp.Or(prefixLength(s.chars[from:to]), s.ownPrefixLength(s.chars[from:to]))
		suffix := cmp.Or(s.ownSuffixLength(s.chars[from+prefix:to]), suffixLength(s.chars[from+prefix:to]))
		if prefix == 0 && suffix == 0 {
			break
		}
		if prefix > 0 && s.exception(s.chars[from+prefix:to]) != nil {
			suffix = 0
		} else if suffix > 0 && s.exception(s.chars[from:to-suffix]) != nil {
			prefix = 0
		}
		if prefix > 0 {
			from += prefix
			s.cuts = append(s.cuts, from)
		}
		if suffix > 0 {
			s.suffixes = append(s.suffixes, to)
			to -= suffix
		}
	}
	s.splitCore(from, to)
	slices.Reverse(s.suffixes)
	s.cuts = append(s.cuts, s.suffixes...)
}

// splitCore cuts what peeling has left.
func (s *cutter) splitCore(from, to int) {
	core := s.chars[from:to]
	if ends := s.exception(core); ends != nil {
		for _, end := range ends {
			s.cuts = append(s.cuts, from+end)
		}
		return
	}
	starts := s.cliticStarts(core)
	if starts == nil {
		s.splitInfixes(from, to)
		return
	}
	s.splitInfixes(from, from+starts[0])
	for _, end := range append(starts[1:], len(core)) {
		s.cuts = append(s.cuts, from+end)
	}
}

// splitInfixes cuts at inner punctuation.
func (s *cutter) splitInfixes(from, to int) {
	core := s.chars[from:to]
	before, last := len(s.cuts), 0
	for i := 1; i < len(core); i++ {
		if n := s.ownInfixLength(core, i); n > 0 {
			if i > last {
				s.cuts = append(s.cuts, from+i)
			}
			last = i + n
			s.cuts = append(s.cuts, from+last)
			i = last - 1
		}
	}
	if last > 0 && isURL(core) {
		s.cuts, last = s.cuts[:before], 0
	}
	if last < len(core) {
		s.cuts = append(s.cuts, to)
	}
}

// Texts returns what stands at each place.
func Texts(text string, places []offsets.Range) []string {
	texts := make([]string, len(places))
	for i, place := range places {
		texts[i] = place.In(text)
	}
	return texts
}
