package experts

import (
	"slices"

	"lingmess/internal/tensor"
)

// A GPU waits for the host to launch each operation, so it is faster with a few large ones than with the least
// arithmetic. These take many documents at once, in a number of operations that does not grow with theirs.
// A vector over pairs has each document's [spans × spans], end to end.

// batchAntecedentScore is [antecedentScore] for the pairs within each document. The biases join q's side:
//
//	(s_q W_s2s + e_q W_e2s + b_s2s + b_e2s)·s_c + (s_q W_s2e + e_q W_e2e + b_s2e + b_e2e)·e_c
func batchAntecedentScore(s *tensor.Scope, a bilinear, spans rowLists, pairs tensor.Squares) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		towards := func(fromStart, fromEnd int) tensor.Tensor { // [spans, ffnn]
			products := spanVectors{a.starts, a.ends, spans}.times(s, a.weights[fromStart], a.weights[fromEnd])
			return s.AddInto(products, s.Add(a.biases[fromStart], a.biases[fromEnd]))
		}
		q := s.Cat(1, towards(s2s, e2s), towards(s2e, e2e))
		c := s.Cat(1, s.IndexSelect(a.starts, spans.starts), s.IndexSelect(a.ends, spans.ends))
		return s.EachPair(pairs, q, c, (*tensor.Scope).MatMul)
	})
}

// batchExpertScore is [expertScore] for the pairs within each document.
func batchExpertScore(s *tensor.Scope, experts []bilinear, spans rowLists, pairs tensor.Squares, types tensor.Tensor) tensor.Tensor {
	sum := s.Full(types.Device(), experts[0].starts.DType(), 0, types.Len())
	for t, expert := range experts {
		s.Do(func(s *tensor.Scope) {
			s.AddInto(sum, s.Where(s.Is(types, float64(t)), batchAntecedentScore(s, expert, spans, pairs), 0))
		})
	}
	return sum
}

// batchTotalScore is [totalScore] for the pairs within each document.
func batchTotalScore(s *tensor.Scope, mentions, shared, expert tensor.Tensor, pairs tensor.Squares) tensor.Tensor {
	column := s.Unsqueeze(mentions, 1)
	total := s.AddInto(s.EachPair(pairs, column, column, func(s *tensor.Scope, ofQ, ofC tensor.Tensor) tensor.Tensor { return s.Add(ofQ, ofC) }), shared)
	if expert.Defined() {
		total = s.AddInto(total, expert)
	}
	return total
}

// batchTopK is [topK]. It sorts all values, and then sorts those by their vector.
func batchTopK(s *tensor.Scope, vectors []tensor.Tensor, counts []int) []int {
	var owners, wanted, starts []int32 // An earlier vector has a larger number, since a ranking descends.
	for i, vector := range vectors {
		start := int32(len(owners))
		for rank := range int32(counts[i]) {
			wanted, starts = append(wanted, start+rank), append(starts, start)
		}
		owners = append(owners, slices.Repeat([]int32{int32(-i)}, vector.Len())...)
	}
	uploaded := tensor.OfEach(s, vectors[0].Device(), owners, wanted)
	byValue := s.Ranking(s.Cat(0, vectors...))
	byOwner := s.Ranking(s.IndexSelect(uploaded[0], byValue))
	places := tensor.Values[int](s, s.IndexSelect(byValue, s.IndexSelect(byOwner, uploaded[1])))
	for i, start := range starts {
		places[i] -= int(start)
	}
	return places
}
