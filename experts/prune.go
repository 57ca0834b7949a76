package experts

import (
	"fmt"
	"slices"

	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor"
)

// Prune returns the best keep spans of a result of [Scorer.Mentions], or all if there are fewer, by first token and
// then last. It keeps none whose score is −∞. Only their places leave the device.
func Prune(band *ts.Tensor, keep int) ([]Span, error) {
	spans, err := PruneEach([]*ts.Tensor{band}, []int{keep})
	if err != nil {
		return nil, err
	}
	return spans[0], nil
}

// PruneEach is [Prune] for each of several documents on one device. It waits for a GPU once, and not for each.
func PruneEach(bands []*ts.Tensor, keep []int) (spans [][]Span, err error) {
	if len(keep) != len(bands) {
		return nil, fmt.Errorf("experts: %d bands need as many numbers of spans to keep, not %d", len(bands), len(keep))
	}
	if len(bands) == 0 {
		return nil, nil
	}
	err = tensor.Run(func(s *tensor.Scope) {
		vectors, counts, shapes := make([]tensor.Tensor, len(bands)), make([]int, len(bands)), make([][]int, len(bands))
		for i, band := range bands {
			scores := s.Detach(s.Borrow(band, "experts: band"))
			if shapes[i] = scores.Shape(); len(shapes[i]) != 2 || keep[i] < 0 {
				tensor.Failf("experts: cannot keep %d spans of a band of the shape %v", keep[i], shapes[i])
			}
			vectors[i], counts[i] = s.Reshape(scores, scores.Count()), min(keep[i], scores.Count())
		}
		all := s.Cat(0, vectors...)
		best := topK(s, all, vectors, counts)
		possible := s.Not(s.Is(s.IndexSelect(all, best), tensor.NegativeInfinity))
		places, start := tensor.Values[int](s, s.Where(possible, best, -1)), 0
		for i, shape := range shapes {
			spans = append(spans, spansAt(places[:counts[i]], start, shape[0], shape[1]))
			places, start = places[counts[i]:], start+shape[0]*shape[1]
		}
	})
	return spans, err
}

// topK returns the places in all, which is the vectors end to end, of the counts[i] largest values of each.
func topK(s *tensor.Scope, all tensor.Tensor, vectors []tensor.Tensor, counts []int) tensor.Tensor {
	if len(vectors) > 1 && tensor.LikeGPU(all.Device()) {
		return batchTopK(s, all, vectors, counts)
	}
	best, start := make([]tensor.Tensor, len(vectors)), 0
	for i, vector := range vectors {
		if best[i] = s.TopK(vector, counts[i]); start > 0 {
			best[i] = s.Add(best[i], s.Full(all.Device(), tensor.Int64, float64(start)))
		}
		start += vector.Len()
	}
	return s.Cat(0, best...)
}

// spansAt sorts places, and returns the spans at those that lie within the text of the band that begins at start.
func spansAt(places []int, start, tokens, width int) (spans []Span) {
	slices.Sort(places)
	for _, place := range places {
		place -= start
		if span := (Span{First: place / width, Last: place/width + place%width}); place >= 0 && span.Last < tokens {
			spans = append(spans, span)
		}
	}
	return spans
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
