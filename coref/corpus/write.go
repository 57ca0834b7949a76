package corpus

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"lingmess/coref/internal/locate"
	"lingmess/internal/text/textfile"
)

// A Format is a file format that a [Writer] writes.
type Format int

// The formats.
const (
	JSONL  Format = iota // JSON Lines
	CoNLL                // CoNLL-2012
	CoNLLU               // CoNLL-U, with CorefUD's Entity attribute
)

// A Writer writes documents in one format. It buffers nothing, so there is nothing to flush or close.
type Writer struct {
	w       io.Writer
	format  Format
	options options
	conllu  conlluWriter
	first   *string // the file that the first document came from, if its lines were kept, or else ""
}

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer, format Format, opts ...Option) *Writer {
	return &Writer{w: w, format: format, options: newOptions(opts)}
}

// Write writes doc with a single write to the underlying writer, or nothing if doc is not valid.
// CoNLL-2012 and CoNLL-U need its Tokens.
func (w *Writer) Write(doc *Document) error {
	if doc == nil {
		return errors.New("the document is nil")
	}
	var notes tally
	text, err := w.render(doc, &notes)
	if err != nil {
		return fmt.Errorf("%s: %w", locate.Document(doc.Place, doc.Key), err)
	}
	if len(text) > textfile.MaxBytes {
		notes.add("documents written that are too large to be read back", 1)
	}
	w.options.report(notes, locate.Document(doc.Place, doc.Key))
	_, err = io.WriteString(w.w, text)
	return err
}

func (w *Writer) render(doc *Document, notes *tally) (string, error) {
	if err := doc.validate(); err != nil {
		return "", err
	}
	doc = doc.withoutStaleTypes(notes)
	kept := doc.source.keptFor(doc, w.format)
	if kept == nil && doc.source != nil {
		notes.add("documents whose other columns and comments were left out", 1)
	}
	switch {
	case w.format == JSONL:
		return formatJSON(doc)
	case w.format != CoNLL && w.format != CoNLLU:
		return "", fmt.Errorf("unknown format %d", w.format)
	case doc.Tokens == nil && strings.TrimSpace(doc.Text) != "":
		return "", errors.New("the text is not split into words, which this format needs")
	case w.format == CoNLLU && len(doc.Tokens) == 0: // the format has no empty document, and udapi fails on one
		notes.add("documents without words left out", 1)
		return "", nil
	}

	if kept == nil && doc.Text != "" && doc.Text != strings.Join(doc.Tokens, " ") {
		notes.add("texts whose spacing and line breaks were left out", 1)
	}
	for name := range doc.Fields {
		if name != entitiesField || !doc.isResult() { // those repeat the clusters
			notes.add("other JSON fields left out", 1)
		}
	}
	notes.add("other JSON fields left out", len(givenFields(doc)))
	if w.format == CoNLL {
		if doc.source == nil { // else they are among the other columns
			notes.add("entity types left out", len(doc.Types))
		}
		return printable(formatCoNLL(doc, kept, w.joins(kept), notes), notes), nil
	}
	return printable(w.conllu.format(doc, kept, w.joins(kept), notes), notes), nil
}

// joins reports whether kept is known to be written together with the documents of other files.
func (w *Writer) joins(kept *source) bool {
	file := ""
	if kept != nil {
		file = kept.file
	}
	if w.first == nil {
		w.first = &file
	}
	return kept != nil && (kept.joined || file != *w.first)
}
