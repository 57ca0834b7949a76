package coref

import (
	"context"
	"io"
	"strings"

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
// A field whose name the result needs comes back with "input_" before it, unless an earlier result put it there.
// The Source may be nil, as for a document from [Resolver.Resolve], and the key is then "text".
func (w *Writer) Write(result Result) error {
	if result.Document == nil {
		return errNilDocument
	}
	source := result.source()
	doc := source.WithClusters(result.Clusters())
	if doc.Tokens == nil {
		result.giveWords(doc)
	}
	if w.format != corpus.JSONL {
		return w.out.Write(doc)
	}
	fields, err := w.jsonFields(result)
	if err != nil {
		return placed(doc, err)
	}
	doc.Text = result.Text
	return w.out.WriteResult(source, doc, fields)
}

func (r Result) source() *corpus.Document {
	if r.Source == nil {
		return &corpus.Document{Key: "text", Text: r.Text}
	}
	return r.Source
}

// RewriteFile returns the rewritten text, with a line break at its end, as its source's file would hold it: in that
// file's encoding, and with its bytes outside the replacements. The text of any other source is UTF-8.
func (r Result) RewriteFile(options RewriteOptions) ([]byte, error) {
	if r.Document == nil {
		return nil, errNilDocument
	}
	rewritten := r.Rewrite(options)
	if r.LastTurn != nil { // It is no longer the file.
		return []byte(strings.TrimSuffix(rewritten.Text, "\n") + "\n"), nil
	}
	var edits []corpus.Edit
	for _, replacement := range rewritten.Replacements {
		edits = append(edits, corpus.Edit{Start: replacement.Start, End: replacement.End, Text: replacement.Text})
	}
	if !strings.HasSuffix(rewritten.Text, "\n") {
		edits = append(edits, corpus.Edit{Start: len(r.Text), End: len(r.Text), Text: "\n"})
	}
	source := *r.source()
	source.Text = r.Text
	return source.Edited(edits)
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
