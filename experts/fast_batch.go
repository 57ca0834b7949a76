package experts

import (
	"slices"

	"lingmess/internal/tensor"
)

// A GPU waits for the host to launch each operation, so it is faster with a few large ones than with the least
// arithmetic. These take many documents at once, in a number of operations that does not grow with theirs.
// A vector over pairs has each document's [spans × spans], end to end.

// batchAntecedentScore is [antecedentScore] for the pairs within each document.
func batchAntecedentScore(s *tensor.Scope, a bilinear, spans rowLists, pairs tensor.Squares) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		toStart, toEnd := a.towards(s, spanVectors{a.starts, a.ends, spans})
		q := s.Cat(1, toStart, toEnd)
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
func batchTopK(s *tensor.Scope, all tensor.Tensor, vectors []tensor.Tensor, counts []int) tensor.Tensor {
	var owners, wanted []int32 // An earlier vector has a larger number, since a ranking descends.
	for i, vector := range vectors {
		for rank := range counts[i] {
			wanted = append(wanted, int32(len(owners)+rank))
		}
		owners = append(owners, slices.Repeat([]int32{int32(-i)}, vector.Len())...)
	}
	uploaded := tensor.OfEach(s, all.Device(), owners, wanted)
	byValue := s.Ranking(all)
	byOwner := s.Ranking(s.IndexSelect(uploaded[0], byValue))
	return s.IndexSelect(byValue, s.IndexSelect(byOwner, uploaded[1]))
}
