package coref

import (
	"cmp"
	"context"

	"lingmess/coref/corpus"
	"lingmess/internal/link"
	"lingmess/internal/text/language"
)

// Resolve finds the entities of a text. Short texts of calls that overlap in time share a pass of the model, which can
// change the last digits of a score. A call never waits for others to arrive.
func (r *Resolver) Resolve(ctx context.Context, text string) (*Document, error) {
	return r.ResolveInput(ctx, Input{Text: text})
}

// ResolveInput is Resolve for a text whose words or speakers are known.
func (r *Resolver) ResolveInput(ctx context.Context, input Input) (*Document, error) {
	resolved, err := r.resolveOne(ctx, input)
	return resolved.Document, err
}

func (r *Resolver) resolveOne(ctx context.Context, input Input) (resolution, error) {
	if !r.opened() {
		return resolution{}, errNotOpened
	}
	return r.resolve(ctx, input, r.pool.Runner(ctx))
}

// A resolution is a resolved document, with what it was made from.
type resolution struct {
	*Document

	view    view
	reading *link.Reading
	source  *corpus.Document // or nil
}

// resolve is the pipeline. Every text goes through it, whether it comes alone, in a stream or in a corpus.
func (r *Resolver) resolve(ctx context.Context, input Input, score scorer) (resolution, error) {
	if r.pool.Closed() {
		return resolution{}, ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return resolution{}, err
	}

	// text → prose → words
	whole, words, err := input.split(ctx, language.Of(r.folder.Config.Lexicon()))
	if err != nil {
		return resolution{}, err
	}
	doc, err := whole.toRead(input)
	if err != nil {
		return resolution{}, err
	}
	words = words[len(words)-len(doc.Words):]
	doc.ForeignLanguage, _ = language.Foreign(doc.textRead(), doc.Language)

	// words → the mentions of known entities, of speakers and of the narrator
	known, err := r.knowledge(doc, input)
	if err != nil {
		return resolution{}, err
	}

	// words → subwords → windows
	windows, err := r.folder.Windower().Windows(ctx, words, doc.Speakers, r.window)
	if err != nil {
		return resolution{}, err
	}

	// each window → encoder → mention scores → kept spans → pair scores → links
	reading := link.NewReading(windows)
	reading.Know(known)
	if input.keep != nil {
		reading.Keep = input.keep(doc)
	}
	for i := range windows {
		if err := score(reading.Next(), reading.Link); err != nil {
			return resolution{}, networkError(err)
		}
		reading.Prune()
		if input.Progress != nil {
			input.Progress(i+1, len(windows))
		}
	}

	// links → named entities, with offsets into the caller's text
	doc.minConfidence, doc.Narrator = r.MinConfidence(), known.Narrator()
	doc.addEntities(reading, r.FindsSingletons() && *cmp.Or(input.Singletons, &r.singletons), doc.canMention)
	return resolution{Document: whole.withResults(doc).inSource(), view: doc, reading: reading}, nil
}
