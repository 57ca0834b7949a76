package train

import (
	"context"

	"lingmess/experts"
	"lingmess/internal/encoder"
	"lingmess/internal/model"
	"lingmess/internal/tensor"
	"lingmess/loss"
)

// backward leaves in m the gradient of the mean loss over share, and returns the sum of the losses.
func (c Config) backward(ctx context.Context, m *model.Model, share []example, step int) (sum float64, err error) {
	// Masks follow from the step and the example, so they are the same after resuming.
	dropout := func(rate float64, place int, e example) tensor.Dropout {
		return tensor.Dropout{Rate: rate, Seed: c.Seed}.At(step).At(e.id).At(place)
	}
	for _, examples := range pack(share, c.MicroBatchTokens) {
		err := tensor.Run(func(s *tensor.Scope) {
			s.RecordGradients(true)
			windows := make([]model.Window, len(examples))
			for i, e := range examples {
				windows[i] = e.window
			}
			hidden := m.Encode(ctx, s, windows, encoder.Pass{
				Dropout:          dropout(c.EncoderDropout, 0, examples[0]),
				AttentionDropout: dropout(c.AttentionDropout, 1, examples[0]),
				BFloat16:         c.BFloat16,
				Recompute:        c.Recompute,
			})
			losses := make([]tensor.Tensor, len(examples))
			for i, e := range examples {
				losses[i] = s.Within(func(s *tensor.Scope) tensor.Tensor {
					return c.loss(s, m, e, hidden[i], experts.Dropout(dropout(c.HeadDropout, 2, e)))
				})
			}
			total := s.Add(losses[0], losses[1:]...)
			s.Backward(s.Scale(total, 1/float64(len(share))))
			sum += s.Item(total)
		})
		if err != nil {
			return 0, err
		}
	}
	return sum, nil
}

// loss is that of one example.
func (c Config) loss(s *tensor.Scope, m *model.Model, e example, hidden tensor.Tensor, dropout experts.Dropout) tensor.Tensor {
	truth, encoded := e.mentions(), model.Encoded{Window: e.window, Hidden: hidden}
	if c.GoldSpans {
		encoded.Forced = truth
	}
	scored := m.Score(s, model.Mode{Training: true, Dropout: dropout}, encoded)[0]
	terms := e.lossTerms(s, scored)
	total := s.Borrow(terms.Coref, "L_COREF")
	if c.ExpertLoss {
		total = s.Borrow(terms.Total, "L")
	}

	if c.MentionLoss > 0 {
		spans := make([][2]int, len(truth))
		for i, span := range truth {
			spans[i] = [2]int{span.First, span.Last}
		}
		total = s.Add(total, s.Scale(s.Adopt(loss.Mentions(s.Lend(scored.Band), spans)), c.MentionLoss))
	}
	return total
}

// lossTerms are the paper's. The scope owns them.
func (e example) lossTerms(s *tensor.Scope, scored model.Scored) *loss.Terms {
	labels := loss.Labels{Entities: make([]int, len(scored.Spans)), Types: scored.Types}
	for i, span := range scored.Spans {
		labels.Entities[i] = loss.NoEntity
		if entity, ok := e.entities[span]; ok {
			labels.Entities[i] = entity
		}
	}
	scores := loss.Scores{Mentions: s.Lend(scored.Mentions), Shared: s.Lend(scored.Shared), Expert: s.Lend(scored.Expert)}
	terms, err := loss.Compute(scores, []loss.Labels{labels})
	tensor.Check(err)
	s.Defer(terms.Drop)
	return terms
}
