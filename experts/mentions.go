package experts

import (
	"slices"

	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor"
)

// A Span runs from its first token to its last, inclusive.
type Span struct{ First, Last int }

// Mentions gives f_m of every span of up to MaxSpanLength tokens, from hidden, [tokens, Hidden].
// The result is [tokens, MaxSpanLength]: [i, w] scores the span from i to i+w, and is −∞ past the last token.
func (m *Scorer) Mentions(hidden *ts.Tensor, dropout Dropout) (band *ts.Tensor, err error) {
	err = tensor.Run(func(s *tensor.Scope) {
		x := s.Borrow(hidden, "experts: hidden")
		m.check(x, dropout)
		band = m.mentions.forward(s, x, m.config.MaxSpanLength, tensor.Dropout(dropout)).Export()
	})
	return band, err
}

// Prune returns the best keep spans of a result of [Scorer.Mentions], or all if there are fewer, by first token and
// then last. Only their places leave the device.
func Prune(band *ts.Tensor, keep int) (spans []Span, err error) {
	err = tensor.Run(func(s *tensor.Scope) {
		scores := s.Detach(s.Borrow(band, "experts: band"))
		shape := scores.Shape()
		if len(shape) != 2 || keep < 0 {
			tensor.Failf("experts: cannot keep %d spans of a band of the shape %v", keep, shape)
		}
		tokens, width := shape[0], shape[1]
		best := tensor.Values[int](s, s.TopK(s.Reshape(scores, tokens*width), min(keep, tokens*width)))
		slices.Sort(best)
		for _, place := range best {
			if span := (Span{place / width, place/width + place%width}); span.Last < tokens {
				spans = append(spans, span)
			}
		}
	})
	return spans, err
}

// Select returns f_m of the given spans, [spans], from a result of [Scorer.Mentions].
func Select(band *ts.Tensor, spans []Span) (scores *ts.Tensor, err error) {
	err = tensor.Run(func(s *tensor.Scope) {
		all := s.Borrow(band, "experts: band")
		shape := all.Shape()
		if len(shape) != 2 {
			tensor.Failf("experts: the band has the shape %v, not [tokens, width]", shape)
		}
		checkSpans(spans, shape[0], shape[1])
		places := make([]int, len(spans))
		for i, span := range spans {
			places[i] = span.First*shape[1] + span.Last - span.First
		}
		scores = s.Rows(s.Reshape(all, all.Count()), places).Export()
	})
	return scores, err
}

func checkSpans(spans []Span, tokens, maxLength int) {
	for i, span := range spans {
		if span.First < 0 || span.Last < span.First || span.Last >= min(tokens, span.First+maxLength) {
			tensor.Failf("experts: span %d, %v, is not a span of up to %d of the %d tokens", i, span, maxLength, tokens)
		}
	}
}

// mentionScorer is f_m(i,j) = start(S_i) + end(E_j) + startToEnd(S_i)·E_j.
type mentionScorer struct {
	startMLP, endMLP       tensor.MLP
	start, end, startToEnd *tensor.Linear
}

func newMentionScorer(p tensor.Params, c Config) mentionScorer {
	return mentionScorer{
		startMLP:   newMLP(p, "start_mention_mlp", c, c.FFNN),
		endMLP:     newMLP(p, "end_mention_mlp", c, c.FFNN),
		start:      p.Linear("mention_start_classifier", c.FFNN, 1, denseDeviation),
		end:        p.Linear("mention_end_classifier", c.FFNN, 1, denseDeviation),
		startToEnd: p.Linear("mention_s2e_classifier", c.FFNN, c.FFNN, bilinearDeviation(c.FFNN)),
	}
}

func (m mentionScorer) forward(s *tensor.Scope, x tensor.Tensor, width int, dropout tensor.Dropout) tensor.Tensor {
	starts := s.MLP(m.startMLP, x, dropout.At(0)) // [tokens, ffnn]
	ends := s.MLP(m.endMLP, x, dropout.At(1))     // [tokens, ffnn]

	// following views a column of values as [tokens, width], with [i, w] the value of token i+w.
	following := func(column tensor.Tensor) tensor.Tensor {
		return s.Unfold(s.PadRows(s.Reshape(column, -1), 0, width-1), 0, width, 1)
	}
	scores := s.Add(bandProducts(s, s.Linear(m.startToEnd, starts), ends, width),
		s.Linear(m.start, starts), following(s.Linear(m.end, ends)))
	return s.Where(following(s.Full(x.Device(), tensor.Bool, 1, x.Len())), scores, tensor.NegativeInfinity)
}

// bandProducts returns [tokens, width], with [i, w] = a_i · b_{i+w}, from products of small blocks along the diagonal.
func bandProducts(s *tensor.Scope, a, b tensor.Tensor, width int) tensor.Tensor {
	const block = 32
	tokens := a.Len()
	blocks := (tokens + block - 1) / block
	spare, stretch := blocks*block-tokens, block+width-1

	rows := s.Reshape(s.PadRows(a, 0, spare), blocks, block, -1)           // [blocks, block, ffnn]
	columns := s.Unfold(s.PadRows(b, 0, spare+width-1), 0, stretch, block) // [blocks, ffnn, stretch]
	products := s.Reshape(s.MatMul(rows, columns), blocks, block*stretch)
	// Row r of a block wants its columns from r on, and those start stretch+1 apart.
	band := s.Unfold(products, 1, width, stretch+1) // [blocks, block, width]
	return s.Narrow(s.Reshape(band, blocks*block, width), 0, 0, tokens)
}
