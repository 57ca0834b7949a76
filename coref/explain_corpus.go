package coref

import (
	"cmp"
	"context"
	"iter"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/internal/link"
	"lingmess/internal/offsets"
	"lingmess/internal/setting"
)

// ExplainOptions choose what [Resolver.ExplainCorpus] reports. Only those scores are kept, which bounds its memory.
type ExplainOptions struct {
	CorpusOptions
	// Top is how many candidates are listed for each span. 0 means all, which takes as much memory as
	// [Resolver.Explain] does, unless Select is set.
	Top int
	// Select, if set, picks the spans to explain among all that the model kept, linked or not.
	// By default they are the mentions of the entities.
	Select func(text string, span Range) bool
}

// An ExplainedSpan is a span with its best candidates. Encoded as JSON, it is a line of the command's explain.
type ExplainedSpan struct {
	Key        string      `json:"doc_key"`
	Mention    Excerpt     `json:"mention"`
	Entity     string      `json:"entity,omitempty"` // its name, or "" if the span joined none
	Candidates []Candidate `json:"candidates"`       // the best first
}

// A Candidate is a possible antecedent, with the parts of its score as in a [Link], rounded to four places.
type Candidate struct {
	Excerpt
	Type    categorize.Type `json:"type"`
	Score   float64         `json:"score"`
	Mention float64         `json:"mention"`
	Shared  float64         `json:"shared"`
	Expert  float64         `json:"expert"`
}

// ExplainCorpus resolves each document, and yields its spans in order with their best candidates.
// Errors are as in [Resolver.ResolveCorpus].
func (r *Resolver) ExplainCorpus(ctx context.Context, docs iter.Seq2[*corpus.Document, error], options ExplainOptions) iter.Seq2[ExplainedSpan, error] {
	return func(yield func(ExplainedSpan, error) bool) {
		if err := cmp.Or(r.canIterate(docs == nil), options.check()); err != nil {
			yield(ExplainedSpan{}, err)
			return
		}
		resolver := r.forCorpus(options.CorpusOptions)
		resolver.keep = options.keep
		for doc, err := range docs {
			var resolved resolution
			if err == nil {
				resolved, err = resolver.resolve(ctx, doc, r.pool.Runner(ctx))
			}
			if err != nil {
				if !yield(ExplainedSpan{}, err) || ctx.Err() != nil {
					return
				}
				continue
			}
			for span := range resolved.explanation().report(doc.Key, options) {
				if !yield(span, nil) {
					return
				}
			}
		}
	}
}

func (o ExplainOptions) check() error {
	if o.Top < 0 {
		return setting.Errorf("%w: %v cannot be negative", setting.ErrInvalid, setting.Name("Top"))
	}
	return nil
}

// keep chooses the scores that will be reported.
func (o ExplainOptions) keep(_ *corpus.Document, v view) link.Filter {
	if o.Select == nil {
		return link.Best(o.Top, nil)
	}
	return link.Best(o.Top, func(words offsets.Span) bool {
		place := v.sourceRange(v.rangeOf(link.KeptSpan{Span: words}))
		return o.Select(v.source[place.Start:place.End], place)
	})
}

func (e *Explanation) report(key string, options ExplainOptions) iter.Seq[ExplainedSpan] {
	names, l := map[Range]string{}, newLocator(e.Text)
	for _, entity := range e.Entities {
		for _, m := range entity.Mentions {
			names[m.Range()] = entity.Name
		}
	}
	return func(yield func(ExplainedSpan) bool) {
		for _, span := range e.Spans() {
			name, selected := names[span]
			if options.Select != nil {
				selected = options.Select(e.Text[span.Start:span.End], span)
			}
			if !selected {
				continue
			}
			explained := ExplainedSpan{Key: key, Mention: l.excerpt(span), Entity: name, Candidates: []Candidate{}}
			links, _ := e.Candidates(span)
			for _, c := range links {
				explained.Candidates = append(explained.Candidates, Candidate{
					l.excerpt(c.Antecedent), c.Type,
					rounded(c.Score()), rounded(c.Mention), rounded(c.Shared), rounded(c.Expert),
				})
			}
			if !yield(explained) {
				return
			}
		}
	}
}
