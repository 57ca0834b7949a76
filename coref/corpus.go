package coref

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/internal/setting"
	"lingmess/internal/text/words"
)

// A Result is a resolved document, with the document of a corpus that it came from.
type Result struct {
	*Document
	Source *corpus.Document
}

// CorpusOptions apply to every document of a corpus.
type CorpusOptions struct {
	// Known lists entities that may occur in any document, besides those that a document lists itself.
	Known []corpus.KnownEntity
	// Progress, if set, is told after each window of a document how many are read.
	// It may be called from several goroutines at once.
	Progress func(doc *corpus.Document, done, total int)
}

// ResolveCorpus is [Resolver.Stream] for the documents that [corpus.Read] yields. A document that could not be read or
// resolved gives an error that names its place, in its turn, and the rest go on.
func (r *Resolver) ResolveCorpus(ctx context.Context, docs iter.Seq2[*corpus.Document, error], options CorpusOptions) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		r.readCorpus(ctx, docs, options, func(*job) {}, func(_ *job, result Result, err error) bool { return yield(result, err) })
	}
}

// readCorpus lets adjust change each sound job before it is read.
func (r *Resolver) readCorpus(ctx context.Context, docs iter.Seq2[*corpus.Document, error], options CorpusOptions,
	adjust func(*job), yield func(*job, Result, error) bool,
) {
	if docs == nil {
		yield(nil, Result{}, errNilIterator)
		return
	}
	jobs := func(ctx context.Context, send func(*job) bool) {
		for doc, err := range docs {
			j := &job{err: err}
			if err == nil {
				j = r.startDocument(ctx, doc, options)
			}
			if j.err == nil {
				adjust(j)
			}
			if !send(j) {
				return
			}
		}
	}
	for j := range r.stream(ctx, jobs) {
		doc, err := r.finish(j)
		if !yield(j, Result{doc, j.source}, placed(j.source, err)) {
			return
		}
	}
}

func (r *Resolver) startDocument(ctx context.Context, doc *corpus.Document, options CorpusOptions) *job {
	if doc == nil {
		return &job{err: errNilDocument}
	}
	input := inputOf(ctx, doc, r.Language())
	if doc.Text != "" && input.Text == "" { // The words do not spell it.
		if doc.Mentions != nil {
			return &job{source: doc, err: errors.New("the words do not spell the text that the mentions were given in")}
		}
		if r.opened() {
			setting.Warn(r.logger, "%s: the words do not spell the text, so offsets refer to the words joined by spaces", placeOf(doc))
		}
	}
	input.Known = slices.Concat(input.Known, options.Known)
	if options.Progress != nil {
		input.Progress = func(done, total int) { options.Progress(doc, done, total) }
	}
	j := r.start(ctx, input)
	j.source = doc
	return j
}

var errNilDocument = errors.New("the document is nil")

// inputOf is the one way from a corpus's document to an input. It leaves out a text that the words do not spell.
func inputOf(ctx context.Context, doc *corpus.Document, language *Language) Input {
	input := Input{Text: doc.Text, Words: doc.Tokens, Speakers: doc.Speakers}
	switch {
	case doc.Tokens != nil:
		if _, ok := words.Align(doc.Text, doc.Tokens); ok || doc.Text == "" {
			break
		}
		if kind, ok := markupOfWords(ctx, doc, language); ok {
			input = Input{Text: doc.Text, Markup: kind}
		} else {
			input.Text = ""
		}
	case doc.Turns != nil:
		turns := make([]Turn, len(doc.Turns))
		for i, turn := range doc.Turns {
			turns[i] = Turn(turn)
		}
		input = Conversation(turns...)
	default:
		input.Markup = doc.Markup
	}
	input.Known = doc.Known
	if doc.Mentions != nil {
		input.Mentions = make([]Range, len(doc.Mentions))
		for i, mention := range doc.Mentions {
			input.Mentions[i] = Range(mention)
		}
	}
	return input
}

// markupOfWords finds the markup in which a document's words are the prose of its text, as in a line that a [Writer] wrote.
func markupOfWords(ctx context.Context, doc *corpus.Document, language *Language) (Markup, bool) {
	for _, kind := range []Markup{DetectMarkup(doc.Text), Markdown, HTML, Chat} {
		if split := (corpus.Document{Text: doc.Text, Markup: kind}); language.SplitWords(ctx, &split) == nil && slices.Equal(split.Tokens, doc.Tokens) {
			return kind, true
		}
	}
	return "", false
}

// placed says in an error which document it is about.
func placed(doc *corpus.Document, err error) error {
	if doc == nil || err == nil {
		return err
	}
	return fmt.Errorf("%s: %w", placeOf(doc), err)
}

func placeOf(doc *corpus.Document) string {
	return cmp.Or(doc.Place, fmt.Sprintf("document %q", doc.Key))
}

// Clusters returns each entity's mentions in words, as corpora and the metrics have them.
func (d *Document) Clusters() [][]corpus.Span {
	clusters := make([][]corpus.Span, len(d.Entities))
	for i, entity := range d.Entities {
		for _, m := range entity.Mentions {
			clusters[i] = append(clusters[i], corpus.Span{m.FirstWord, m.LastWord})
		}
	}
	return clusters
}
