// Package markup finds the prose in a document as its user holds it, and keeps a map back to the user's bytes.
//
// A document passes through steps, each of which makes a [Prose] from the one before:
//
//	source → without tags and code → without invisible characters → composed → without speakers' labels, or with full stops
//	       → with the words joined that a line's end has split
//
// A step that has nothing to do is left out, so clean plain text is its own prose. docs/inputs.md gives the rules.
//
// A guess may cost a replacement, but never causes one and never hides prose. So what may be code is kept from change in
// a text of any kind, a label that is not understood ends a turn, and [Detect] checks what its answer would leave out.
package markup

import (
	"fmt"
	"strings"
)

// Kind says how a text is written. The zero value is the same as [Text].
type Kind string

// The kinds of text.
const (
	Text     Kind = "text"
	Markdown Kind = "markdown"
	HTML     Kind = "html"
	Chat     Kind = "chat"
	Mail     Kind = "mail"
)

// IsPlain reports whether all of such a text is prose.
func (k Kind) IsPlain() bool { return k == "" || k == Text }

// Read finds the prose of a source, in linear time.
// Any bytes are accepted, except Markdown that passes a limit and a mail that needs [DecodeMail].
func Read(source string, kind Kind) (*Prose, error) {
	p := &Prose{Text: source}
	if kind != HTML { // whose own indentation and tags say nothing of code
		p.keepVerbatim()
	}
	switch kind {
	case "", Text:
		return joinHyphenated(clean(p)), nil
	case Chat:
		if p = clean(dropColours(p)); isSubtitles(p.Text) {
			return readSubtitles(p), nil
		}
		return readTurns(p, parseChat(p.Text), inChat), nil
	case Mail:
		if isEncodedMail(source) {
			return nil, errEncodedMail
		}
		p = clean(p)
		return readTurns(p, parseMail(p.Text).lines, inChat), nil
	}
	p, err := readMarkup(p, kind)
	if err != nil {
		return nil, err
	}
	p = clean(p)
	if lines := parseChat(p.Text); isChat(p.Text, lines) { // an interview or minutes
		return readTurns(p, lines, inMarkedChat), nil
	}
	return joinHyphenated(endSentences(p)), nil
}

func readMarkup(source *Prose, kind Kind) (*Prose, error) {
	switch kind {
	case Markdown:
		return readMarkdown(source, nil)
	case HTML:
		p := readHTML(source, nil)
		p.keepVerbatim()
		return p, nil
	}
	return nil, fmt.Errorf("the markup %q is none of %s, %s, %s, %s and %s", kind, Text, Markdown, HTML, Chat, Mail)
}

// Nothing is the prose of a source that has none.
func Nothing(source string) *Prose { return newBuilder(&Prose{Text: source}).finish() }

const addedStop = " ." // The space keeps "Plan B" from ending in an initial.

// endSentences gives a full stop to each heading, item or cell that has none, since a model sees words and no layout.
func endSentences(under *Prose) *Prose {
	b := newBuilder(under)
	at := 0
	for block := range strings.SplitAfterSeq(under.Text, blockBreak) {
		end := at + len(strings.TrimRight(block, "\n"))
		b.copy(at, end)
		bare := strings.TrimRight(under.Text[at:end], `"'”’»)] `)
		if end > at && strings.TrimRight(bare, ".!?…:。！？") == bare {
			b.add(addedStop, end, end, added)
		}
		at += len(block)
		b.copy(end, at)
	}
	return b.finish()
}
