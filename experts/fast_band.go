package experts

import "lingmess/internal/tensor"

// Only spans of up to width tokens are scored. They form a band along the diagonal of [tokens, tokens], which is kept
// as [tokens, width], with [i, w] for the span from i to i+w. So f_m takes linear time and memory.

// fastMentionScore is the band of [mentionScore], with −∞ for a span that ends past the last token.
func fastMentionScore(s *tensor.Scope, m mentionScorer, starts, ends tensor.Tensor, width int) tensor.Tensor {
	joint := bandProducts(s, s.Linear(m.startToEnd, starts), ends, width) // [tokens, width]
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
