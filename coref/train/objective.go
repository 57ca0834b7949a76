package train

import (
	"context"
	"maps"
	"math"
	"slices"

	"lingmess/experts"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/offsets"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
	"lingmess/loss"
)

// weigh says how much examples count in the mean over their batch.
func (c Config) weigh(examples ...example) (weight float64) {
	for _, e := range examples {
		weight += math.Pow(float64(e.length()), *c.LengthWeight)
	}
	return weight
}

// backward leaves in m the gradient of the mean loss over share, and returns the weighted sum of the losses.
func (c Config) backward(ctx context.Context, m *model.Model, share []example, step int) (sum float64, err error) {
	// Masks follow from the step and the example, so they are the same after resuming.
	dropout := func(rate float64, place int, e example) tensor.Dropout {
		return tensor.Dropout{Rate: rate, Seed: c.Seed}.At(step).At(e.id).At(place)
	}
	for _, examples := range pack(share, c.MicroBatchTokens) {
		err := tensor.Run(func(s *tensor.Scope) {
			s.RecordGradients(true)
			windows := make([]text.Window, len(examples))
			for i, e := range examples {
				windows[i] = e.window
			}
			hidden := m.Encode(ctx, s, windows, encoder.Pass{
				Dropout:          dropout(c.EncoderDropout, 0, examples[0]),
				AttentionDropout: dropout(c.AttentionDropout, 1, examples[0]),
				BFloat16:         c.BFloat16,
				Recompute:        c.Recompute,
				Fixed:            c.Freeze,
			})
			total := s.Within(func(s *tensor.Scope) tensor.Tensor {
				encoded := make([]model.Encoded, len(examples))
				for i, e := range examples {
					encoded[i] = model.Encoded{
						Window: e.window, Hidden: hidden[i], Forced: c.forced(e), Dropout: experts.Dropout(dropout(c.HeadDropout, 2, e)),
					}
				}
				losses := make([]tensor.Tensor, len(examples))
				for i, scored := range m.Score(s, model.Mode{Training: true}, encoded...) {
					losses[i] = s.Within(func(s *tensor.Scope) tensor.Tensor {
						return s.Scale(c.loss(s, examples[i], scored), c.weigh(examples[i]))
					})
				}
				return s.Add(losses[0], losses[1:]...)
			})
			s.Backward(s.Scale(total, 1/c.weigh(share...)))
			if sum += s.Item(total); math.IsNaN(sum) { // Checked here, so that a GPU is not waited for after each term.
				tensor.Failf("loss: %w", tensor.ErrNotANumber)
			}
		})
		if err != nil {
			return 0, err
		}
	}
	return sum, nil
}

// forced lists the spans of an example that are kept whatever they score.
func (c Config) forced(e example) []offsets.Span {
	switch {
	case e.soft != nil:
		return slices.Collect(maps.Keys(e.soft))
	case c.GoldSpans || e.partial:
		return e.mentions()
	default:
		return nil
	}
}

// loss is that of one example.
func (c Config) loss(s *tensor.Scope, e example, scored model.Scored) tensor.Tensor {
	if e.types != nil {
		return s.Add(c.linkLoss(s, e, scored), e.typeLoss(s, scored))
	}
	return c.linkLoss(s, e, scored)
}

// linkLoss is that of the mentions and their links.
func (c Config) linkLoss(s *tensor.Scope, e example, scored model.Scored) tensor.Tensor {
	if *c.SeparateMentions || e.partial && e.soft == nil {
		scored.Mentions = s.Detach(scored.Mentions)
	}
	var terms []tensor.Tensor
	if e.soft == nil || e.partial {
		scorers := scored
		if !*c.ExpertLoss && scored.Expert.Defined() { // As one scorer, they have L_COREF for their only term.
			scorers.Shared, scorers.Expert = s.Add(scored.Shared, scored.Expert), tensor.Tensor{}
		}
		terms = append(terms, s.Borrow(e.lossTerms(s, scorers).Total, "L"))
	}
	switch {
	case e.soft != nil:
		terms = append(terms, e.softCorefLoss(s, scored), s.Scale(e.soft.mentionLoss(s, scored), *c.MentionLoss))
	case *c.MentionLoss > 0 && !e.partial:
		terms = append(terms, s.Scale(e.mentionLoss(s, scored), *c.MentionLoss))
	}
	return s.Add(terms[0], terms[1:]...)
}

// mentionLoss takes every other span for no mention, unless it may be a singleton that the labels leave out.
func (e example) mentionLoss(s *tensor.Scope, scored model.Scored) tensor.Tensor {
	var truth [][2]int
	for _, span := range e.mentions() {
		truth = append(truth, [2]int{span.First, span.Last})
	}
	band := scored.Band
	if e.sparesSingletons {
		width, known := band.Shape()[1], slices.Repeat([]bool{true}, band.Count())
		for _, span := range e.likelySingletons(scored) {
			known[span.First*width+span.Last-span.First] = false
		}
		for span := range e.entities {
			known[span.First*width+span.Last-span.First] = true
		}
		band = s.Where(tensor.Of(s, band.Device(), known, band.Shape()...), band, tensor.NegativeInfinity)
	}
	return s.Adopt(loss.MentionsUnchecked(s.Lend(band), truth))
}

// likelySingletons are the spans that the model may take for mentions, other than labelled ones with wrong boundaries.
func (e example) likelySingletons(scored model.Scored) (spans []offsets.Span) {
	const leastScore = -2 // about one chance in eight
	labelled := map[int]bool{}
	for mention := range e.entities {
		labelled[e.headWord(mention)] = true
	}
	for i, score := range scored.MentionValues {
		if head := e.headWord(scored.Spans[i]); score > leastScore && (head == text.NoWord || !labelled[head]) {
			spans = append(spans, scored.Spans[i])
		}
	}
	return spans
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
	if e.partial {
		labels = e.maskUnknown(scored, labels)
	}
	scores := loss.Scores{Mentions: s.Lend(scored.Mentions), Shared: s.Lend(scored.Shared), Expert: s.Lend(scored.Expert)}
	terms, err := loss.ComputeUnchecked(scores, []loss.Labels{labels})
	tensor.Check(err)
	s.Defer(terms.Drop)
	return terms
}
