package markup

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// The gaps between words, from the weakest.
const (
	space        = " "
	lineBreak    = "\n"
	blockBreak   = "\n\n"
	sectionBreak = "\n\n\n" // before a heading
)

// What is not plain words, in the text between tags.
const (
	address  = `(?:\b[a-zA-Z][a-zA-Z0-9+]{1,15}://|\bwww\.|\bmailto:)[^\s<>"]*[^\s<>"'.,;:!?)\]*_’”]|\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+`
	template = `\{\{[^{}]*\}\}|\{%[^{}]*%\}`
	entity   = `&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[a-zA-Z][a-zA-Z0-9]{1,31})`
	escaped  = `\\[[:punct:]]`
	note     = `\[\^[^\[\]\s]+\]:?|\[![A-Z]+\]|\{#[\w-]+\}` // a footnote's mark, an alert's, a heading's id
	backtick = "```[^`]+```|\\B`[^`\n]+`"
)

// The first group of each is code. The second is decoded, and any other match is left out.
var special = map[syntax]*regexp.Regexp{
	inChat:     regexp.MustCompile(`(` + address + `|` + backtick + `)`),
	inSubRip:   specialInCues,
	inWebVTT:   specialInCues,
	inHTML:     regexp.MustCompile(`(` + address + `|` + template + `)|(` + entity + `;?)`),
	inMarkdown: regexp.MustCompile(`(` + address + `|` + template + `)|(` + entity + `;|` + escaped + `)|` + note),
}

var specialInCues = regexp.MustCompile(`(` + address + `)|(` + entity + `;)|` + cueTag)

// A writer builds prose from the text between markup. It reduces each gap between words to one space or break.
type writer struct {
	*builder
	gap string // is written before the next word
}

func newWriter(under *Prose, s syntax) *writer {
	w := &writer{builder: newBuilder(under)}
	w.syntax, w.hidesMarkup = s, true
	return w
}

// pause asks for a gap. The strongest one wins.
func (w *writer) pause(gap string) { w.gap = stronger(w.gap, gap) }

func stronger(gap, other string) string {
	if len(other) > len(gap) || other == lineBreak && gap == space {
		return other
	}
	return gap
}

// word writes the gap, then text, which stands for under.Text[from:to].
func (w *writer) word(text string, from, to int, how origin) {
	done := w.done()
	if text == "" || from < done || (w.gap != "" || done == 0) && strings.TrimFunc(text, isFormat) == "" {
		return
	}
	switch between := w.under.Text[done:from]; {
	case w.text.Len() == 0:
	case w.gap == space && between == space:
		w.copy(done, from)
	case w.gap == space && between != "" && strings.TrimSpace(between) == "":
		w.add(space, done, from, decoded)
	default:
		w.add(w.gap, done, done, added)
	}
	w.gap = ""
	w.add(text, from, to, how)
}

// inlineCode writes code, which stands for under.Text[from:to] with its delimiters.
func (w *writer) inlineCode(text string, from, to int) {
	w.word(strings.Join(strings.Fields(text), space), from, to, code)
}

// prose writes text that holds no tags, and starts at the byte from.
func (w *writer) prose(text string, from int) {
	at := from
	if strings.ContainsAny(text, "@&\\[{`<") || strings.Contains(text, "://") || strings.Contains(text, "www.") {
		for _, match := range special[w.syntax&^frozen].FindAllStringSubmatchIndex(text, -1) {
			w.words(text[at-from:match[0]], at)
			at = from + match[1]
			if match[2] >= 0 {
				w.inlineCode(strings.Trim(text[match[0]:match[1]], "`"), from+match[0], at)
			} else if match[4] >= 0 {
				at = w.decode(from+match[0], at)
			}
		}
	}
	w.words(text[at-from:], at)
}

// decode writes the entity or escape that under.Text[from:to] starts with, and returns where that ends.
func (w *writer) decode(from, to int) int {
	raw := w.under.Text[from:to]
	text := html.UnescapeString(raw)
	if raw[0] == '\\' {
		text = raw[1:]
	}
	if _, size := utf8.DecodeRuneInString(text); strings.HasSuffix(raw, text[size:]) { // "&copy2024", or no entity at all
		text, to = text[:size], to-len(text[size:])
	}
	if strings.TrimSpace(text) == "" {
		text = space
	}
	w.word(text, from, to, decoded)
	return to
}

func (w *writer) words(text string, at int) {
	for {
		length := strings.IndexAny(text, " \t\r\n\f")
		if length < 0 {
			w.word(text, at, at+len(text), copied)
			return
		}
		w.word(text[:length], at, at+length, copied)
		w.pause(space)
		text, at = text[length+1:], at+length+1
	}
}
