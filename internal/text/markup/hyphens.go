package markup

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
)

const (
	softHyphen = "\u00ad"
	hyphens    = `\-‐¬` + softHyphen // as a class of characters; OCR programs write "¬"
)

var (
	hyphenatedEnd = regexp.MustCompile(`[` + hyphens + `][ \t]*[\r\n]\s*`)
	compound      = regexp.MustCompile(`\pL+(?:-\pL+)+`)
)

// joinHyphenated makes one word of what a line's end has split, as in text from a PDF. A compound keeps its hyphen.
func joinHyphenated(under *Prose) *Prose {
	b, at := newBuilder(under), 0
	b.hidesMarkup = true
	compounds := sync.OnceValue(func() map[string]bool { return findCompounds(under.Text) })
	for _, split := range matches(hyphenatedEnd, under.Text) {
		before := strings.TrimRightFunc(under.Text[:split.Start], isLetterOrMark)
		after := strings.TrimLeftFunc(under.Text[split.End:], isLetterOrMark)
		head, tail := under.Text[len(before):split.Start], under.Text[split.End:len(under.Text)-len(after)]
		hyphen := strings.TrimSpace(split.In(under.Text))
		if head == "" || tail == "" || under.hidesMarkup && strings.Contains(split.In(under.Text), blockBreak) {
			continue
		}
		isCompound := strings.HasSuffix(before, "-") || strings.HasPrefix(after, "-") && !hyphenatedEnd.MatchString(after[:min(len(after), 3)])
		switch {
		case lexicon.StartsLower(tail) || isCapitals(head) && isCapitals(tail):
			isCompound = isCompound || english.IsCompound(strings.ToLower(head), strings.ToLower(tail)) || compounds()[strings.ToLower(head+"-"+tail)]
		case !lexicon.StartsLower(head) && len(head) > 1: // Jean-Luc
			isCompound = true
		default:
			continue
		}
		b.copy(at, split.Start)
		if isCompound && hyphen != softHyphen {
			b.copy(split.Start, split.Start+len(hyphen))
		}
		at = split.End
	}
	if at == 0 {
		return under
	}
	b.copy(at, len(under.Text))
	return b.finish()
}

// findCompounds returns the pairs of words that the text joins by a hyphen within a line, in lower case.
func findCompounds(text string) map[string]bool {
	pairs := map[string]bool{}
	for _, found := range compound.FindAllString(text, -1) {
		parts := strings.Split(strings.ToLower(found), "-")
		for i := range parts[1:] {
			pairs[parts[i]+"-"+parts[i+1]] = true
		}
	}
	return pairs
}

func isLetterOrMark(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func isCapitals(word string) bool {
	return len(word) > 1 && !strings.ContainsFunc(word, unicode.IsLower)
}
