package markup

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
)

var extensions = map[string]Kind{
	".md": Markdown, ".markdown": Markdown, ".mdown": Markdown, ".mkd": Markdown, ".mdx": Markdown,
	".html": HTML, ".htm": HTML, ".xhtml": HTML,
	".chat": Chat, ".vtt": Chat, ".srt": Chat,
	".eml": Mail, ".mbox": Mail,
}

// KindOfName goes by a file's extension. It reports false for one that does not tell, such as ".txt".
func KindOfName(path string) (Kind, bool) {
	kind, ok := extensions[strings.ToLower(filepath.Ext(path))]
	return kind, ok
}

const commonTags = `(?:a|article|b|blockquote|body|code|div|em|h[1-6]|head|i|li|main|ol|p|pre|script|section|span|strong|style|table|title|ul)`

var (
	htmlPage = regexp.MustCompile(`(?i)\A\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?s:.*?)-->\s*)*<(?:!doctype html|html)[\s>]`)
	element  = regexp.MustCompile(`(?i)<` + commonTags + `(?:\s[^<>]*)?>[^<]*(?:<[^<>]*>[^<]*)*?</` + commonTags + `>`)

	// Plain text has none of these: a fence, a table's rule, a heading that opens the text, a link to an address.
	surelyMarkdown = regexp.MustCompile("(?m)^ *(?:```+[^`\\n]*|~~~+[\\w+#-]*\\r?)\\n(?s:.*?\\w.*?)^ *(?:```|~~~)" +
		`|^\|? ?:?-{3,}:? ?\| ?:?-{3,}|\A\s*#{1,3} \pL.*\r?\n\r?\n|\[[^\[\]\n]+\]\((?:https?://|\.{0,2}/)[^\s()]+\)`)
	// Plain text may have one of these.
	signsOfMarkdown = []*regexp.Regexp{
		regexp.MustCompile(`(?m)^#{1,6} \pL`),
		regexp.MustCompile(`(?m)^[-*] \S.*\n[-*] \S`),
		regexp.MustCompile(`\[[^\[\]\n]+\]\([^\s()]*[./#][^\s()]+\)`),
		regexp.MustCompile(`\*\*\pL[^*\n]*\*\*`),
		regexp.MustCompile("(?:^|\\s)`[^`'\\s][^`'\\n]*`"),
	}
	blankLine = regexp.MustCompile(`\n[ \t]*\r?\n|\r\r`)
	subRip    = regexp.MustCompile(`\A\s*(?:\d+\s+)?` + cueTime + ` *--> *` + cueTime)
)

// Detect goes by the start of a text. It answers [Text] when in doubt, and when the markup that it has guessed would hide
// words that may be prose.
func Detect(source string) Kind {
	const enough = 16 << 10
	head := clean(dropColours(&Prose{Text: source[:min(len(source), enough)]})).Text
	if htmlPage.MatchString(head) {
		return HTML
	}
	kind := guess(head)
	if (kind == Markdown || kind == HTML) && hidesProse(source, kind) {
		return Text
	}
	return kind
}

func guess(head string) Kind {
	mail := &mailParser{}
	if strings.Contains(head, ":") {
		mail = parseMail(head)
	}
	hasTags := strings.Contains(head, "</") && element.MatchString(head)
	switch {
	case frontMatter.MatchString(head):
		return Markdown
	case mail.hasHeader:
		return Mail
	case isWebVTT(head), subRip.MatchString(head),
		!strings.HasPrefix(head, "#") && !strings.Contains(head, "</p>") && isChat(head, parseChat(head)):
		return Chat
	case isMarkdown(head):
		return Markdown
	case hasTags && (strings.HasPrefix(strings.TrimSpace(head), "<") || !blankLine.MatchString(head)):
		return HTML
	case hasTags: // paragraphs with some tags in them
		return Markdown
	case mail.quotesAuthor:
		return Mail
	}
	return Text
}

func isMarkdown(head string) bool {
	if !strings.ContainsAny(head, "#*`~|[") {
		return false
	}
	signs := 0
	for _, sign := range signsOfMarkdown {
		if sign.MatchString(head) {
			signs++
		}
	}
	return signs > 1 || surelyMarkdown.MatchString(head)
}

// isChat reports whether two or more people take turns through much of a text. Records, glossaries and manuals have
// labels too, but few of their entries say "I" or ask a question.
func isChat(text string, lines []chatLine) bool {
	var turns, sure, personal, talking, paragraphs, spokenParagraphs, wordLines int
	speakers := map[string]bool{}
	for i, l := range lines {
		opensParagraph := i == 0 || l.breaks > 1
		if opensParagraph {
			paragraphs++
		}
		if l.Len() > 0 {
			wordLines++
		}
		if l.form == withRole { // The text has been judged already.
			return true
		}
		if l.speaker == "" || isNumber(l.In(text)) {
			continue
		}
		said := l.In(text)
		for _, next := range lines[i+1 : min(i+3, len(lines))] { // A time may stand between a name and its words.
			said = cmp.Or(said, next.In(text))
		}
		turns++
		speakers[l.speaker] = true
		if opensParagraph {
			spokenParagraphs++
		}
		if l.form == certain {
			sure++
		}
		if firstPerson.MatchString(said) {
			personal++
		} else if talk.MatchString(said) {
			talking++
		}
	}
	widespread := 3*turns >= wordLines || 3*spokenParagraphs >= paragraphs && 10*turns >= wordLines
	switch {
	case len(speakers) < 2 || !widespread:
		return false
	case sure == turns:
		return true
	case 4*len(speakers) > 3*turns: // Hardly anyone speaks twice.
		return personal > 0 && 3*(personal+talking) >= turns && 2*turns > len(lines)
	default:
		return 4*(personal+talking) >= turns
	}
}
