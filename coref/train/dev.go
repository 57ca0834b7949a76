package train

import (
	"context"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/internal/link"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/offsets"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
	"lingmess/parallel"
)

// A devDocument is ready to be resolved and scored.
type devDocument struct {
	windows  []text.Window
	clusters [][]corpus.Span
}

// An evaluation is a model's scores on the dev documents, and how each of its links fared.
type evaluation struct {
	score.Result
	links []judgedLink
}

type judgedLink struct {
	confidence float64
	right      bool
}

// evaluate scores singletons only if both the model and the dev documents have them.
func (t *trainer) evaluate(ctx context.Context, replicas *parallel.Replicas[*model.Model], singletons bool) (evaluation, error) {
	singletons = singletons && corpus.MarksSingletons(t.Dev)
	responses, links := make([][][]corpus.Span, len(t.dev)), make([][]judgedLink, len(t.dev))
	err := replicas.Run(ctx, func(ctx context.Context, replica int, m *model.Model) error {
		return tensor.Run(func(s *tensor.Scope) {
			for i := replica; i < len(t.dev); i += replicas.Len() {
				reading := link.NewReading(t.dev[i].windows)
				for range t.dev[i].windows {
					s.Do(func(s *tensor.Scope) {
						reading.Link(m.Predict(ctx, s, encoder.Pass{BFloat16: t.BFloat16}, reading.Next())[0])
					})
				}
				responses[i], links[i] = reading.Clusters(singletons), judgeLinks(reading, t.dev[i].clusters)
			}
		})
	})
	var scorer score.Scorer
	for i, doc := range t.dev {
		scorer.Add(doc.clusters, responses[i])
	}
	return evaluation{scorer.Result(), slices.Concat(links...)}, err
}

func judgeLinks(reading *link.Reading, key [][]corpus.Span) (links []judgedLink) {
	entities := map[offsets.Span]int{} // from 1
	for entity, cluster := range key {
		for _, mention := range cluster {
			entities[offsets.Span{First: mention[0], Last: mention[1]}] = entity + 1
		}
	}
	for _, mention := range slices.Concat(reading.Entities(false)...) {
		if reason, ok := reading.Reason(mention); ok {
			span, antecedent := reading.Spans[mention], reading.Spans[reason.Antecedent]
			right := entities[span.Span] > 0 && entities[span.Span] == entities[antecedent.Span]
			links = append(links, judgedLink{float64(span.Confidence), right})
		}
	}
	return links
}
