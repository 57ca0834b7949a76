package loss

import (
	"slices"

	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor"
)

// Mentions is a loss on f_m alone, which the paper does not have: with it a model finds mentions in far fewer epochs.
//
// band is one document's [tokens, width], with [i, w] for the span from i to i+w, and −∞ for one that cannot be.
// truth lists the true mentions as their first and last tokens. The result is the binary cross-entropy of all spans,
// summed, for each token.
func Mentions(band *ts.Tensor, truth [][2]int) (*ts.Tensor, error) {
	term, err := MentionsUnchecked(band, truth)
	if err != nil {
		return nil, err
	}
	if err := requireNumber(term); err != nil {
		tensor.Drop(term)
		return nil, err
	}
	return term, nil
}

// MentionsUnchecked is to [Mentions] what [ComputeUnchecked] is to [Compute].
func MentionsUnchecked(band *ts.Tensor, truth [][2]int) (term *ts.Tensor, err error) {
	err = tensor.Run(func(s *tensor.Scope) {
		scores := finite(s, s.Borrow(band, "loss: band"))
		shape := scores.Shape()
		if len(shape) != 2 {
			tensor.Failf("loss: the band has the shape %v, not [tokens, width]", shape)
		}
		tokens, width := shape[0], shape[1]
		signs := slices.Repeat([]float32{1}, tokens*width)
		for _, span := range truth {
			first, last := span[0], span[1]
			if first < 0 || last < first || last >= min(tokens, first+width) {
				tensor.Failf("loss: the mention %v is not a span of up to %d of the %d tokens", span, width, tokens)
			}
			signs[first*width+last-first] = -1
		}
		errors := s.Softplus(s.Mul(scores, tensor.Of(s, scores.Device(), signs, tokens, width)))
		term = s.Scale(s.Sum(errors), 1/float64(max(tokens, 1))).Export()
	})
	return term, err
}
