package markup

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"
)

var (
	// enclosed is markup with all that it holds. Each runs to the end if it is not closed, which keeps the search linear.
	enclosed = regexp.MustCompile("(?is)````.*?(?:````+|$)|```.*?(?:```|$)|~~~.*?(?:~~~|$)|" + `<!--.*?(?:-->|$)|\$\$.*?(?:\$\$|$)|` +
		`<script[\s>].*?(?:</script>|$)|<style[\s>].*?(?:</style>|$)|<svg[\s>].*?(?:</svg>|$)|<pre[^<>]*>\s*<code.*?(?:</pre>|$)`)
	brackets = regexp.MustCompile(`(?:\[[^\[\]]*)?\](?:\([^()]*\))?`) // a link's address, an image, a footnote's mark
	angles   = regexp.MustCompile(`<(?:[^<>"]|"[^<"]*")*>`)
	// settingLine is a line of front matter as programs write it, whose key is in lower case.
	settingLine = regexp.MustCompile(`^(?:[\s#\[+.-]|["']?[a-z][\w-]*["']?[ \t]*[:=]|$)`)
	plainWord   = regexp.MustCompile(`(?:^|[\s<|"“])\pL{2,}(?:[\s,!?>@。]|[.:](?:\s|$)|$)`)
)

// hidesProse reports whether reading a source as Markdown or HTML would leave out a word that is not surely markup.
func hidesProse(source string, kind Kind) bool {
	p, err := readMarkup(&Prose{Text: source}, kind)
	if err != nil {
		return true
	}
	at := 0
	if kind == Markdown {
		at = settingsLength(source)
	}
	for _, c := range append(p.pieces, piece{from: len(source)}) {
		isApostrophe := c.origin == code && source[c.from] == '`' && isASCIILetter(source[max(0, c.from-1):c.from]) // don`t
		if isApostrophe || at < c.from && holdsProse(source[at:c.from]) {
			return true
		}
		at = max(at, c.to)
	}
	return false
}

// settingsLength measures a source's front matter, or returns 0 if that could be prose between two rules.
func settingsLength(source string) int {
	body := strings.TrimPrefix(source, "\ufeff")
	matter := frontMatter.FindString(body)
	for _, line := range splitLines(matter) {
		if !settingLine.MatchString(line.In(matter)) {
			return 0
		}
	}
	return len(source) - len(body) + len(matter)
}

// holdsProse judges a stretch that a reader has left out.
func holdsProse(hidden string) bool {
	const end = "\n\x00"
	if !hasLetter(hidden) {
		return false
	}
	hidden, isClosed := strings.CutSuffix(enclosed.ReplaceAllStringFunc(hidden+end, func(block string) string {
		if inside := strings.Trim(block, "`~$"); inside != block && readsAsProse(inside) { // The marks may only part two scenes.
			return inside
		}
		return "\n"
	}), end)
	hidden = angles.ReplaceAllStringFunc(hidden, func(tag string) string {
		if isTag(tag) {
			return " "
		}
		return tag
	})
	hidden = brackets.ReplaceAllString(hidden, " ")
	for _, line := range splitLines(hidden) {
		if plainWord.MatchString(line.In(hidden)) && !isCodeLine(line.In(hidden)) {
			return true
		}
	}
	return !isClosed
}

// isTag tells <td nowrap=1> and <details open> from <Maria>, <maria@example.org> and the middle of "a<b and c>d".
func isTag(tag string) bool {
	if strings.Contains(tag, `="`) || strings.Contains(tag, `='`) || strings.ContainsAny(tag[1:2], "/!?") || strings.HasSuffix(tag, "/>") {
		return true
	}
	for word := range strings.FieldsSeq(strings.ToLower(tag[1 : len(tag)-1])) {
		if atom.Lookup([]byte(word)) == 0 && !strings.ContainsAny(word, "=-:") || strings.Contains(word, "@") && !strings.Contains(word, "=") {
			return false
		}
	}
	return true
}
