package corpus

import (
	"bufio"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lingmess/internal/text/markup"
)

// A Kind says how an input is to be read.
type Kind string

// The kinds of input. The zero Kind is KindAuto.
const (
	KindAuto     Kind = "auto"     // by the file's extension, and then by its content
	KindText     Kind = "text"     // one document of prose, whatever it looks like
	KindMarkdown Kind = "markdown" // one document
	KindHTML     Kind = "html"     // one document
	KindChat     Kind = "chat"     // one document of "Name: ..." lines
	KindMail     Kind = "mail"     // one document: a mail, as a program saves it or as it is pasted
	KindJSON     Kind = "json"     // a document for each object, or for each string of an array
	KindCSV      Kind = "csv"      // a document for each row; the header shows if commas, semicolons or tabs part them
	KindTSV      Kind = "tsv"      // read as KindCSV is
	KindCoNLL    Kind = "conll"    // CoNLL-2012
	KindCoNLLU   Kind = "conllu"   // CoNLL-U
)

var kinds = []Kind{KindAuto, KindText, KindMarkdown, KindHTML, KindChat, KindMail, KindJSON, KindCSV, KindTSV, KindCoNLL, KindCoNLLU}

// Markup says how the text of a document is written.
type Markup = markup.Kind

// The kinds of markup. The zero Markup means the same as Plain.
const (
	Plain    Markup = markup.Text
	Markdown Markup = markup.Markdown
	HTML     Markup = markup.HTML
	Chat     Markup = markup.Chat
	Mail     Markup = markup.Mail
)

var markupOfKind = map[Kind]Markup{KindText: Plain, KindMarkdown: Markdown, KindHTML: HTML, KindChat: Chat, KindMail: Mail}

var kindOfExtension = map[string]Kind{
	".json": KindJSON, ".jsonl": KindJSON, ".ndjson": KindJSON, ".jsonlines": KindJSON,
	".csv": KindCSV, ".tsv": KindTSV, ".conll": KindCoNLL, ".conllu": KindCoNLLU,
}

// A layout is how one input is read.
type layout struct {
	kind   Kind   // KindText for a file that is one document, whatever its markup
	markup Markup // of the texts, or "" if each is to be judged by its content
}

// chooseLayout consumes nothing of r.
func (o options) chooseLayout(r *bufio.Reader, name string) (layout, error) {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	named := kindOfExtension[filepath.Ext(name)]
	isTable := named == KindCSV || named == KindTSV

	switch asked, isMarkup := markupOfKind[o.kind]; {
	case !slices.Contains(kinds, o.kind):
		return layout{}, fmt.Errorf("%q is not a kind of input: the kinds are %v", o.kind, kinds)
	case isMarkup && o.kind != KindText && (isTable || named == KindJSON):
		return layout{named, asked}, nil // rows of Markdown, say
	case isMarkup:
		return layout{KindText, asked}, nil
	case o.kind != KindAuto:
		return layout{o.kind, Plain}, nil
	}

	if byName, ok := markup.KindOfName(name); ok {
		return layout{KindText, byName}, nil
	}
	// Corpora are often misnamed: CoNLL-U as .conll, CoNLL-2012 as .tsv. But what follows a table's header is a row.
	strayLines := 1
	if isTable {
		strayLines = 0
	}
	switch found := sniff(r, strayLines); {
	case found != KindText:
		return layout{kind: found}, nil
	case named != "":
		return layout{kind: named}, nil
	case looksLikeTable(r, o.textField):
		return layout{kind: KindCSV}, nil
	}
	return layout{kind: KindText}, nil
}

// settle gives a document that was read in this layout its markup. The text of an encoded mail becomes the decoded one.
func (l layout) settle(doc *Document) error {
	if doc.Markup = l.markupOf(doc); doc.Markup != Mail {
		return nil
	}
	text, err := markup.DecodeMail(doc.Text)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", doc.Place, err)
	case text != doc.Text && doc.Mentions != nil:
		return fmt.Errorf("%s: mentions cannot be given in a mail that is still encoded", doc.Place)
	}
	doc.Text = text
	return nil
}

// markupOf returns the markup of a document that was read in this layout.
func (l layout) markupOf(doc *Document) Markup {
	switch {
	case doc.Tokens != nil, doc.Turns != nil:
		return Plain
	case l.markup != "":
		return l.markup
	}
	return markup.Detect(doc.Text)
}

// A markedError reads as its error alone, and is mark too for errors.Is.
type markedError struct {
	error
	mark error
}

func (e markedError) Unwrap() []error { return []error{e.error, e.mark} }
