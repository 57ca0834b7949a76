package train

import (
	"context"
	"slices"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/coref/internal/labelling"
	"lingmess/internal/distill"
	"lingmess/internal/model"
	"lingmess/internal/offsets"
	"lingmess/internal/setting"
	"lingmess/internal/text"
	"lingmess/loss"
)

// isPartial reports whether a document says that it labels only some of its mentions.
func isPartial(doc *corpus.Document) bool {
	partial, _ := labelling.IsPartial(doc.Fields) // prepare reports the error.
	return partial
}

// fillIn gives each partial document the starting model's probabilities for all that it leaves open, so that the model
// keeps what it knows of those spans. Without them it would only ever be told that a span is a mention.
func (t *trainer) fillIn(ctx context.Context, resuming bool) error {
	isOpen := func(doc *corpus.Document) bool {
		return isPartial(doc) && doc.Clusters != nil && doc.Fields[distill.Field] == nil
	}
	switch {
	case !slices.ContainsFunc(t.Train, isOpen):
		return nil
	case t.state.FineTuning:
	case slices.ContainsFunc(t.Train, func(doc *corpus.Document) bool { return !isOpen(doc) }):
		return nil // The others say what is a mention.
	default:
		return setting.Errorf("%w: every training document is partial, so none says what is no mention: add some that are not, "+
			"or start from a coreference model (%v)", ErrConfig, setting.Name("From"))
	}
	return t.relabel(ctx, resuming, filledFile, isOpen, func(ctx context.Context, docs []*corpus.Document) ([]*corpus.Document, error) {
		filled, err := t.probabilitiesOf(ctx, &t.original, docs)
		for i := range filled {
			filled[i] = distill.Around(docs[i], filled[i])
		}
		return filled, err
	})
}

// trustLabels makes a labelled span a certain mention, unless a model's probabilities prefer it with wider boundaries.
func (e example) trustLabels() {
	for _, mention := range e.mentions() {
		label, widened := e.soft[mention], false
		for span, other := range e.soft {
			widened = widened || span != mention && other.Mention > 0.5 && e.widens(span, mention)
		}
		if _, known := e.soft[mention]; !known {
			label.Entity = loss.NoEntity
		}
		if !widened {
			label.Mention = 1
		}
		e.soft[mention] = label
	}
}

// maskUnknown changes a partial document's labels so that they say only what the document does.
//
// Only a labelled mention learns its antecedent. If it has a labelled one, then an unlabelled candidate is wrong, unless
// it looks like one of the entity's mentions; if it has none, any unlabelled candidate may be right.
func (e example) maskUnknown(scored model.Scored, labels loss.Labels) loss.Labels {
	k, labelled := len(scored.Spans), labels.Entities
	masked := loss.Labels{Entities: slices.Clone(labelled), Types: slices.Repeat([]categorize.Type{categorize.None}, k*k)}
	resembles := map[[2]int]bool{} // by span and entity
	for m, entity := range labelled {
		if entity == loss.NoEntity {
			continue
		}
		for c := range k {
			if labelled[c] != loss.NoEntity {
				continue
			}
			switch labels.Types[max(c, m)*k+min(c, m)] {
			case categorize.PronounsCompatible, categorize.Match, categorize.Contains:
				resembles[[2]int{c, entity}] = true
			default:
			}
			if e.widens(scored.Spans[c], scored.Spans[m]) {
				masked.Entities[c] = entity
			}
		}
	}

	for q, entity := range labelled {
		if entity == loss.NoEntity {
			continue
		}
		anaphoric := slices.Contains(labelled[:q], entity)
		for c := range q {
			known := labelled[c] != loss.NoEntity ||
				anaphoric && scored.Spans[c].Last < scored.Spans[q].First && (masked.Entities[c] == entity || !resembles[[2]int{c, entity}])
			if known {
				masked.Types[q*k+c] = labels.Types[q*k+c]
			}
		}
	}
	return masked
}

// widens reports whether span is mention by another scheme's boundaries: "Dr. Ada Byrne, a chemist" for "Ada Byrne".
func (e example) widens(span, mention offsets.Span) bool {
	if span.First > mention.First || span.Last < mention.Last {
		return false
	}
	wide := e.headWord(span)
	return wide != text.NoWord && wide == e.headWord(mention)
}

// headWord is a span's, or NoWord if it has no one head.
func (e example) headWord(span offsets.Span) int {
	first, last := e.window.Words[span.First], e.window.Words[span.Last]
	if first == text.NoWord || last == text.NoWord || e.window.Lexicon.IsList(e.window.Text[first:last+1]) {
		return text.NoWord
	}
	return first + e.window.Lexicon.Head(e.window.Text[first:last+1])
}
