package experts

import "lingmess/internal/tensor"

// Only spans of up to width tokens are scored. They form a band along the diagonal of [tokens, tokens], which is kept
// as [tokens, width], with [i, w] for the span from i to i+w. So f_m takes linear time and memory.

// fastMentionScore is the band of [mentionScore], with −∞ for a span that ends past the last token.
func fastMentionScore(s *tensor.Scope, m mentionScorer, starts, ends tensor.Tensor, width int) tensor.Tensor {
	joint := s.BandProducts(s.Linear(m.startToEnd, starts), ends, width) // [tokens, width]
	return withinText(s, s.Add(joint, s.Linear(m.start, starts), atSpanEnd(s, s.Linear(m.end, ends), width)))
}

// atSpanEnd views one value for each token as a band: [i, w] is the value of token i+w, or 0 past the last.
func atSpanEnd(s *tensor.Scope, values tensor.Tensor, width int) tensor.Tensor {
	return s.Unfold(s.PadRows(s.Reshape(values, -1), 0, width-1), 0, width, 1)
}

// withinText gives −∞ to the spans of a band that end past the last token.
func withinText(s *tensor.Scope, band tensor.Tensor) tensor.Tensor {
	isToken := s.Full(band.Device(), tensor.Bool, 1, band.Len())
	return s.Where(atSpanEnd(s, isToken, band.Shape()[1]), band, tensor.NegativeInfinity)
}
