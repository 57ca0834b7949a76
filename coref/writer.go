package coref

import (
	"context"
	"io"

	"lingmess/coref/corpus"
)

// A Writer writes results as the command does: as JSON Lines, CoNLL-2012 or CoNLL-U. There is nothing to flush or close.
type Writer struct {
	// Rewrite, if set, adds "rewritten" and "replacements" to each JSON line.
	Rewrite *RewriteOptions

	out    *corpus.Writer
	format corpus.Format
}

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer, format corpus.Format, opts ...corpus.Option) *Writer {
	return &Writer{out: corpus.NewWriter(w, format, opts...), format: format}
}

// Write writes one result, which it does not change. The source's key, other fields and other columns are kept.
// The Source may be nil, as for a document from [Resolver.Resolve], and the key is then "text".
func (w *Writer) Write(result Result) error {
	if result.Document == nil {
		return errNilDocument
	}
	doc := result.labelled()
	if w.format == corpus.JSONL {
		if err := w.addJSONFields(doc, result); err != nil {
			return placed(doc, err)
		}
	}
	return w.out.Write(doc)
}

// labelled copies the source, and gives it the result's words and clusters.
func (r Result) labelled() *corpus.Document {
	doc := corpus.Document{Key: "text", Text: r.Text}
	if r.Source != nil {
		doc = *r.Source
	}
	if doc.Tokens == nil {
		r.giveWords(&doc)
	}
	doc.Clusters = r.Clusters()
	return &doc
}

// SplitWords gives a document that has only a text the words and sentences that a resolver would find in it.
// It needs no model, and leaves a document that has words as it is. For a model that is not English, use [Language.SplitWords].
func SplitWords(ctx context.Context, doc *corpus.Document) error {
	return (*Language)(nil).SplitWords(ctx, doc)
}

func (d *Document) giveWords(to *corpus.Document) {
	to.Tokens, to.Sentences = d.tokens()
	to.Speakers = d.Speakers
}
