package coref

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"lingmess/coref/corpus"
	"lingmess/coref/internal/locate"
	"lingmess/coref/internal/trace"
	"lingmess/internal/batch"
	"lingmess/internal/link"
	"lingmess/internal/link/entity"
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
	// Narrator is [Input.Narrator] for the documents that have no field "narrator" of their own.
	Narrator string
	// LastTurn is [Input.LastTurn] for every document.
	LastTurn bool
	// Singletons is [Input.Singletons] for every document.
	Singletons *bool
	// Progress, if set, is told after each window of a document how many are read.
	// It may be called from several goroutines at once.
	Progress func(doc *corpus.Document, done, total int)
}

// ResolveCorpus is [Resolver.Stream] for the documents that [corpus.Read] yields. A document that could not be read or
// resolved gives an error that names its place, in its turn, and the rest go on.
func (r *Resolver) ResolveCorpus(ctx context.Context, docs iter.Seq2[*corpus.Document, error], options CorpusOptions) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		if err := r.canIterate(docs == nil); err != nil {
			yield(Result{}, err)
			return
		}
		resolver := r.forCorpus(options)
		trueLinks, _ := ctx.Value(trace.TrueLinks{}).(*map[Range][]Link)
		if trueLinks != nil {
			resolver.keep = trueAntecedents
		}
		for resolved, err := range batch.Stream(ctx, r.pool, docs, resolver.resolve) {
			if trueLinks != nil && err == nil {
				*trueLinks = resolved.explanation().allCandidates()
			}
			if !yield(Result{resolved.Document, resolved.source}, err) {
				return
			}
		}
	}
}

// A corpusResolver resolves the documents of one corpus.
type corpusResolver struct {
	resolver *Resolver
	options  CorpusOptions
	catalog  func() (*entity.Catalog, error)          // of options.Known
	keep     func(*corpus.Document, view) link.Filter // or nil
}

func (r *Resolver) forCorpus(options CorpusOptions) corpusResolver {
	catalog := sync.OnceValues(func() (*entity.Catalog, error) { return r.catalogs.prepared(options.Known) })
	return corpusResolver{resolver: r, options: options, catalog: catalog}
}

// resolve is [Resolver.resolve] for a document. Its errors name the document's place.
func (c corpusResolver) resolve(ctx context.Context, doc *corpus.Document, score scorer) (resolution, error) {
	if doc == nil {
		return resolution{}, errNilDocument
	}
	input, err := c.input(ctx, doc)
	if err != nil {
		return resolution{source: doc}, placed(doc, err)
	}
	resolved, err := c.resolver.resolve(ctx, input, score)
	resolved.source = doc
	return resolved, placed(doc, err)
}

func (c corpusResolver) input(ctx context.Context, doc *corpus.Document) (input Input, err error) {
	input = inputOf(ctx, doc, c.resolver.Language())
	if doc.Text != "" && input.Text == "" { // The words do not spell it.
		if doc.Mentions != nil {
			return Input{}, errors.New("the words do not spell the text that the mentions were given in")
		}
		setting.Warn(c.resolver.logger, "%s: the words do not spell the text, so offsets refer to the words joined by spaces", locate.Document(doc.Place, doc.Key))
	}
	input.Narrator, input.LastTurn = cmp.Or(narratorOf(doc), c.options.Narrator), c.options.LastTurn
	input.Singletons = c.options.Singletons
	if c.options.Progress != nil {
		input.Progress = func(done, total int) { c.options.Progress(doc, done, total) }
	}
	if c.keep != nil {
		input.keep = func(v view) link.Filter { return c.keep(doc, v) }
	}
	input.catalog, err = c.catalog()
	return input, err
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
	input.Known, input.Mentions = doc.Known, doc.Mentions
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
	return fmt.Errorf("%s: %w", locate.Document(doc.Place, doc.Key), err)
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
