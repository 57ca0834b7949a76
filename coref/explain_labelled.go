package coref

import (
	"context"
	"iter"

	"lingmess/coref/corpus"
	"lingmess/internal/link"
	"lingmess/internal/text"
)

// A LabelledResult is a resolved document, with the scores that the model gave to the links of its labels.
type LabelledResult struct {
	Result
	// TrueLinks has an entry for each span that the model kept and that shares a word with a labelled mention. It is
	// the span's best-scoring antecedent among the mentions of each such entity, if it was compared with any.
	TrueLinks map[Range][]Link
}

// ExplainLabelled is [Resolver.ResolveCorpus] for documents that have Tokens and Clusters. The labels change no answer:
// they choose which scores to keep, so that a book needs little memory.
func (r *Resolver) ExplainLabelled(ctx context.Context, docs iter.Seq2[*corpus.Document, error], options CorpusOptions) iter.Seq2[LabelledResult, error] {
	return func(yield func(LabelledResult, error) bool) {
		r.readCorpus(ctx, docs, options, keepTrueLinks, func(j *job, result Result, err error) bool {
			if err != nil {
				return yield(LabelledResult{Result: result}, err)
			}
			return yield(LabelledResult{result, trueLinks(j)}, nil)
		})
	}
}

// keepTrueLinks has a job drop all its other pair scores after each window.
func keepTrueLinks(j *job) {
	labels, pruned := labelsOf(j), 0
	j.reading.KeepPairs = true
	j.afterWindow = func() {
		j.reading.KeepTrueAntecedents(pruned, labels)
		pruned = len(j.reading.Spans)
	}
}

// labelsOf counts the labelled mentions in the words of the prose, to which markup may have added full stops.
func labelsOf(j *job) link.Labels {
	var places []int // of each of the document's words
	for i, word := range j.doc.Words {
		if place := j.doc.sourceRange(word); j.doc.prose.IsSource() || place.Start < place.End {
			places = append(places, i)
		}
	}
	clusters := make([][]text.Span, len(j.source.Clusters))
	for entity, cluster := range j.source.Clusters {
		for _, span := range cluster {
			if 0 <= span[0] && span[0] <= span[1] && span[1] < len(places) {
				clusters[entity] = append(clusters[entity], text.Span{First: places[span[0]], Last: places[span[1]]})
			}
		}
	}
	return link.NewLabels(clusters)
}

func trueLinks(j *job) map[Range][]Link {
	e, links := newExplanation(j, nil), map[Range][]Link{}
	for span := range e.spans {
		if candidates, _ := e.Candidates(span); len(candidates) > 0 {
			links[span] = candidates
		}
	}
	return links
}
