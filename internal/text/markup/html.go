package markup

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"lingmess/internal/offsets"
)

// Elements that are in none of these sets, such as b, a and span, leave a sentence whole.
var (
	headings = setOf("h1 h2 h3 h4 h5 h6")
	blocks   = setOf(`address article aside blockquote body button caption center dd details dialog div dl dt fieldset figcaption
		figure footer form head header hgroup hr html legend li main menu nav ol optgroup option p pre section select summary
		table tbody td textarea tfoot th thead title tr ul`)
	notProse     = setOf("iframe math noembed noframes noscript pre rp rt script style svg template textarea xmp")
	codeElements = setOf("code kbd samp tt var")
)

// citation is a superscript that would else stick to a word, as in Moor<sup>[2]</sup>.
var citation = regexp.MustCompile(`^(?:[\d\s,*†‡\[\]–-]|&#\d+;)*$|^\[.*\]$`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// An htmlReader follows tags as they come and builds no tree, so that nesting costs nothing.
type htmlReader struct {
	*writer
	inside      string // the open element that is code or no prose, if any
	depth       int    // of elements of that name
	superscript bool
	outline     *outliner // or nil

	codeText         strings.Builder // of the open code element
	codeFrom, codeTo int
}

func readHTML(source *Prose, outline *outliner) *Prose {
	r := htmlReader{writer: newWriter(source, inHTML), outline: outline}
	r.read(source.Text, 0)
	r.leave()
	outline.closeFrom(r.writer, 0)
	return r.finish()
}

// read takes HTML that starts at a byte of the source.
func (r *htmlReader) read(text string, start int) {
	at := start
	tokens := html.NewTokenizer(strings.NewReader(text))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		end := at + len(tokens.Raw())
		switch kind {
		case html.TextToken:
			r.content(text[at-start:end-start], at)
		case html.SelfClosingTagToken:
			tokens.NextIsNotRawText() // XHTML's <script/>
			fallthrough
		case html.StartTagToken, html.EndTagToken:
			name, _ := tokens.TagName()
			r.tag(string(name), kind, at, end)
		}
		at = end
	}
}

func (r *htmlReader) content(text string, from int) {
	switch {
	case codeElements[r.inside]:
		r.codeText.WriteString(html.UnescapeString(text))
		r.codeTo = from + len(text)
	case r.inside == "pre":
		r.codeTo = from + len(text)
	case r.inside == "" && (!r.superscript || !citation.MatchString(text)):
		r.prose(text, from)
	}
}

func (r *htmlReader) tag(name string, kind html.TokenType, from, to int) {
	isBlock := blocks[name] || headings[name]
	if isBlock && codeElements[r.inside] && name != "pre" || name == "ruby" && (r.inside == "rt" || r.inside == "rp") {
		r.leave() // Its end tag is missing.
	}
	switch {
	case name == r.inside && kind == html.StartTagToken:
		r.depth++
	case name == r.inside && kind == html.EndTagToken:
		r.codeTo = to
		if r.depth--; r.depth == 0 {
			r.leave()
		}
	case r.inside != "":
		return
	case kind == html.StartTagToken && (notProse[name] || codeElements[name]):
		r.inside, r.depth, r.codeFrom = name, 1, from
	case name == "sup":
		r.superscript = kind == html.StartTagToken
	case name == "br" && r.gap == lineBreak:
		r.pause(blockBreak)
	case name == "br":
		r.pause(lineBreak)
	case headings[name] && kind == html.StartTagToken:
		r.pause(sectionBreak)
	}
	if isBlock {
		r.outline.tag(r.writer, name, kind == html.StartTagToken)
		r.inHeading(headings[name] && kind == html.StartTagToken)
		r.superscript = false
		r.pause(blockBreak)
	}
}

// inHeading keeps a heading from change, since its anchor may be made of its words.
func (r *htmlReader) inHeading(is bool) {
	if r.syntax &^= frozen; is {
		r.syntax |= frozen
	}
}

// leave ends the open element that is code or no prose.
func (r *htmlReader) leave() {
	if r.inside == "pre" {
		r.outline.code(offsets.Range{Start: r.codeFrom, End: r.codeTo}, true)
	}
	r.inlineCode(r.codeText.String(), r.codeFrom, r.codeTo)
	r.codeText.Reset()
	r.inside = ""
}
