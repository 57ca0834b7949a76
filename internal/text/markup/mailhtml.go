package markup

import (
	"strings"

	"golang.org/x/net/html"
)

var (
	notShown = setOf("script style title")
	// lineElements make a line in mail programs, where other blocks make a paragraph.
	lineElements = setOf("div li tr")
)

// A mailWriter writes the HTML of a mail as plain text, with ">" before what it quotes and backticks around code.
type mailWriter struct {
	strings.Builder
	gap                string // is written before the next word
	quotes, lineQuotes int    // how deep the quotation is here, and on the last line
}

func mailText(page string) string {
	var w mailWriter
	hidden, preformatted := false, false
	tokens := html.NewTokenizer(strings.NewReader(page))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		token, opens := tokens.Token(), kind == html.StartTagToken
		switch name := token.Data; {
		case kind == html.TextToken && !hidden:
			w.text(token.Data, preformatted)
		case kind == html.TextToken, kind == html.CommentToken, kind == html.DoctypeToken:
		case notShown[name]:
			if hidden = opens; !opens {
				tokens.NextIsNotRawText() // XHTML's <style/>
			}
		case name == "br":
			w.lineBreak()
		case codeElements[name] && opens:
			w.word("`")
		case codeElements[name]:
			w.WriteString("`")
		case name == "hr":
			w.pause(blockBreak)
			w.word("________")
			w.pause(blockBreak)
		case name == "blockquote" && opens:
			w.quotes++
		case name == "blockquote":
			w.quotes = max(0, w.quotes-1)
		case lineElements[name]:
			w.pause(lineBreak)
		case blocks[name], headings[name]:
			preformatted = name == "pre" && opens
			w.pause(blockBreak)
		}
	}
	return w.String()
}

func (w *mailWriter) pause(gap string) { w.gap = stronger(w.gap, gap) }

// lineBreak makes a paragraph of a second break.
func (w *mailWriter) lineBreak() {
	if w.gap == lineBreak {
		w.pause(blockBreak)
	}
	w.pause(lineBreak)
}

func (w *mailWriter) text(text string, preformatted bool) {
	for line := range strings.Lines(text) {
		if preformatted {
			w.word(strings.TrimSuffix(line, "\n"))
			if strings.HasSuffix(line, "\n") {
				w.lineBreak()
			}
			continue
		}
		if strings.TrimLeft(line, " \t\n\u00a0") != line {
			w.pause(space)
		}
		w.word(strings.Join(strings.Fields(line), space))
		if strings.TrimRight(line, " \t\n\u00a0") != line {
			w.pause(space)
		}
	}
}

func (w *mailWriter) word(text string) {
	const deepest = 20 // The marks of deeper quotations could outgrow the text.
	if text == "" {
		return
	}
	if w.quotes != w.lineQuotes {
		w.pause(lineBreak)
	}
	if w.Len() > 0 {
		w.WriteString(w.gap)
	}
	if w.Len() == 0 || strings.HasSuffix(w.gap, "\n") {
		w.WriteString(strings.Repeat("> ", min(w.quotes, deepest)))
	}
	w.WriteString(text)
	w.gap, w.lineQuotes = "", w.quotes
}
