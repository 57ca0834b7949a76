package corpus

import (
	"fmt"
	"io"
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
}

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer, format Format, opts ...Option) *Writer {
	return &Writer{w: w, format: format, options: newOptions(opts)}
}

// Write writes doc with a single write to the underlying writer, or nothing if doc is not valid.
// CoNLL-2012 and CoNLL-U need its Tokens.
func (w *Writer) Write(doc *Document) error {
	var notes tally
	text, err := w.render(doc, &notes)
	if err != nil {
		return fmt.Errorf("%s: %w", doc.place(), err)
	}
	w.options.report(notes, doc.place())
	_, err = io.WriteString(w.w, text)
	return err
}

func (w *Writer) render(doc *Document, notes *tally) (string, error) {
	if err := doc.validate(); err != nil {
		return "", err
	}
	switch w.format {
	case JSONL:
		return formatJSON(doc)
	default:
		return "", fmt.Errorf("unknown format %d", w.format)
	}
}
