package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"lingmess/internal/text/words"
)

// clean makes texts that look the same be the same.
func clean(p *Prose) *Prose { return compose(dropInvisible(p)) }

// IsClean reports whether a plain text is its own prose.
func IsClean(text string) bool { return joinHyphenated(clean(&Prose{Text: text})).IsSource() }

// dropInvisible leaves out zero-width spaces, soft hyphens, direction marks and the like.
func dropInvisible(under *Prose) *Prose {
	b := newBuilder(under)
	from, previous := 0, ' '
	for at, r := range under.Text {
		if isFormat(r) && !shapes(previous, r) && !splitsWord(under.Text[at:]) {
			b.copy(from, at)
			from = at + utf8.RuneLen(r)
		} else {
			previous = r
		}
	}
	if from == 0 {
		return under
	}
	b.copy(from, len(under.Text))
	return b.finish()
}

// splitsWord reports whether text starts with a soft hyphen that is seen, at the end of a line.
func splitsWord(text string) bool {
	return strings.HasPrefix(text, softHyphen+"\n") || strings.HasPrefix(text, softHyphen+"\r")
}

func isFormat(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }

// shapes reports whether a format character changes what is seen: in an emoji, or in a script whose letters join.
func shapes(previous, r rune) bool {
	const nonJoiner, joiner, emojiStyle, firstTag = '\u200c', '\u200d', '\ufe0f', '\U000e0020'
	inEmoji := previous > unicode.MaxLatin1 && unicode.In(previous, unicode.So, unicode.Sk) || previous == emojiStyle || previous >= firstTag
	joins := '\u0600' <= previous && previous < '\u0e00' // from Arabic to Sinhala
	return inEmoji && (r == joiner || r >= firstTag) || joins && (r == joiner || r == nonJoiner)
}

// dropColours leaves out a terminal's colour codes, which would hide the labels of a chat that was saved from one.
func dropColours(under *Prose) *Prose {
	if !strings.Contains(under.Text, "\x1b[") {
		return under
	}
	b := newBuilder(under)
	b.hidesMarkup = true
	for at := 0; at < len(under.Text); {
		length := words.ColourCodeLength(under.Text[at:])
		if length == 0 {
			b.copy(at, at+1)
		}
		at += max(1, length)
	}
	return b.finish()
}

// compose joins letters and their combining accents (NFC), as the texts that models learn from have them.
func compose(under *Prose) *Prose {
	if norm.NFC.IsNormalString(under.Text) {
		return under
	}
	b, at := newBuilder(under), 0
	for _, code := range under.code { // An accent joins no letter across the edge of code.
		b.compose(at, code.Start)
		b.compose(code.Start, code.End)
		at = code.End
	}
	b.compose(at, len(under.Text))
	return b.finish()
}

func (b *builder) compose(at, stop int) {
	for at < stop {
		end := at + max(1, norm.NFC.NextBoundaryInString(b.under.Text[at:stop], true))
		char := b.under.Text[at:end]
		if composed := norm.NFC.String(char); composed != char && !strings.ContainsFunc(char, unicode.IsSpace) {
			b.add(composed, at, end, decoded)
		} else {
			b.copy(at, end)
		}
		at = end
	}
}
