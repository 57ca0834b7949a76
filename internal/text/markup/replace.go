package markup

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"lingmess/internal/offsets"
)

// syntax says how text must be written at a place.
type syntax uint8

const (
	inChat       syntax = iota + 1
	inMarkedChat        // a transcript inside Markdown or HTML
	inSubRip
	inWebVTT
	inHTML
	inMarkdown

	frozen syntax = 1 << 7 // with any of those: the text must not change
)

// An Edit puts Text in the place of the source's bytes from Start to End.
type Edit struct {
	Start, End int
	Text       string
}

// Keep has [Prose.Replace] refuse any change to the ranges of Text that find returns. It is called once, and only if needed.
func (p *Prose) Keep(find func() []offsets.Range) {
	p.kept = append(p.kept, sync.OnceValue(func() (merged []offsets.Range) {
		for _, r := range slices.SortedFunc(slices.Values(find()), func(a, b offsets.Range) int { return a.Start - b.Start }) {
			if last := len(merged) - 1; last >= 0 && r.Start <= merged[last].End {
				merged[last].End = max(merged[last].End, r.End)
			} else {
				merged = append(merged, r)
			}
		}
		return merged
	}))
}

func (p *Prose) keepVerbatim() { p.Keep(func() []offsets.Range { return findVerbatim(p.Text) }) }

func (p *Prose) isKept(start, end int) bool {
	return slices.ContainsFunc(p.kept, func(find func() []offsets.Range) bool {
		kept := find()
		i := sort.Search(len(kept), func(i int) bool { return kept[i].End > start })
		return i < len(kept) && kept[i].Start < end
	})
}

// Replace turns a replacement in the prose into one in the source, escaped for its place. An empty range inserts text
// after a word. It reports false if markup or code would be lost: the range holds some, or a link may depend on it.
//
// Where text only adds to what it replaces, as an annotation does, the source's own spelling of that is kept.
func (p *Prose) Replace(start, end int, text string) (Edit, bool) {
	addition, onlyAdds := strings.CutPrefix(text, p.Text[start:end])
	if !onlyAdds || start == end {
		return p.replace(start, end, text)
	}
	edit, ok := p.replace(end, end, addition)
	if !ok {
		return Edit{}, false
	}
	from, _ := p.ToSource(start, end)
	return Edit{from, edit.End, p.source().Text[from:edit.End] + edit.Text}, true
}

func (p *Prose) replace(start, end int, text string) (Edit, bool) {
	if p.isKept(min(start, end-1), end) {
		return Edit{}, false
	}
	if p.under == nil {
		return Edit{start, end, text}, true
	}
	pieces := p.piecesIn(min(start, end-1), end)
	if len(pieces) == 0 {
		return Edit{}, false
	}
	for i, c := range pieces {
		if c.origin == code || c.origin == added || c.syntax&frozen != 0 || p.hidesMarkup && i > 0 && pieces[i-1].to != c.from {
			return Edit{}, false
		}
	}
	from, to := p.down(start, end)
	switch pieces[0].syntax {
	case inChat, inMarkedChat, inSubRip:
		text = oneLine.Replace(text)
	case inHTML, inWebVTT:
		text = htmlEscaper.Replace(text)
	case inMarkdown:
		text = p.escapeMarkdown(oneLine.Replace(text), p.under.Text[:from], p.under.Text[to:])
	}
	return p.under.replace(from, to, text)
}

var (
	oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ")
	// Quotes are special in attributes alone, and the apostrophe of "Ada's" should stay one for a search to find.
	htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", " ", "\r", " ")

	startsEntity = regexp.MustCompile(`^` + entity + `(?:;|$)`)
	startsBlock  = regexp.MustCompile(`^(?:[#>+=-]|\d+[.)](?: |$))`)
	inBrackets   = regexp.MustCompile(`^[^\[\]]*[^\[\]!]\[[^\[\]^!][^\[\]]*\]$`)
)

// escapeMarkdown escapes only what could be read as markup between before and after, so that "AT&T" stays as it is.
func (p *Prose) escapeMarkdown(text, before, after string) string {
	next, _ := utf8.DecodeRuneInString(after)
	keepsBrackets := inBrackets.MatchString(text) && !p.hasLinkDefs && !strings.ContainsRune("([", next) // "She [Maria]"
	blockMark := -1
	if indent := strings.TrimRight(before, " \t>-+*0123456789.)"); indent == "" || strings.ContainsAny(indent[len(indent)-1:], "\r\n") {
		blockMark = len(strings.TrimSpace(startsBlock.FindString(text))) - 1
	}

	var b strings.Builder
	previous := ' '
	for i, r := range text {
		escape := i == blockMark
		switch r {
		case '\\', '*', '`', '<', '|', '~':
			escape = true
		case '[', ']':
			escape = !keepsBrackets
		case '_':
			following, _ := utf8.DecodeRuneInString(text[i+1:])
			escape = !isAlphanumeric(previous) || !isAlphanumeric(following)
		case '&':
			match := startsEntity.FindString(text[i:])
			escape = strings.HasSuffix(match, ";") || match != "" && next == ';'
		case '!':
			escape = i == len(text)-1 && next == '['
		}
		if escape {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		previous = r
	}
	return b.String()
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
