package experts

import (
	"lingmess/categorize"
	"lingmess/internal/tensor"
)

// fastExpertScore is [expertScore], in which each expert scores little more than the pairs of its own type.
func fastExpertScore(s *tensor.Scope, experts []bilinear, spans []Span, types []categorize.Type) tensor.Tensor {
	k, like := len(spans), experts[0].starts
	blocks, places := route(types, k)
	var lists [][]Span
	for _, b := range blocks {
		lists = append(lists, pick(spans, b.rows), pick(spans, b.columns))
	}
	sides := selectionsOf(s, like.Device(), lists...)
	scores := []tensor.Tensor{s.Full(like.Device(), like.DType(), 0, 1)} // Place 0 is for pairs with no type.
	for i, b := range blocks {
		scores = append(scores, s.Reshape(fastAntecedentScore(s, experts[b.expert], sides[2*i], sides[2*i+1]), -1))
	}
	return s.Reshape(s.IndexSelect(s.Cat(0, scores...), tensor.Of(s, like.Device(), places)), k, k)
}

func pick(spans []Span, indices []int) []Span {
	picked := make([]Span, len(indices))
	for i, index := range indices {
		picked[i] = spans[index]
	}
	return picked
}

// A block is a rectangle of pairs that one expert scores.
type block struct {
	expert        categorize.Type
	rows, columns []int // the spans q, and the spans c
}

// route covers each pair with a block of its own expert, so that the experts skip most pairs that are not theirs.
// places holds, for each of the k×k pairs, its index in the blocks' scores laid end to end after a leading zero.
//
// An expert has up to two blocks: the rows where most pairs are its own, and the other rows that have any. For
// ENT-PRON those are the pronouns against everything, and everything against the pronouns.
func route(types []categorize.Type, k int) (blocks []block, places []int32) {
	const slots = 2 * (int(categorize.None) + 1) // Those of None take writes that nothing reads.
	var rows [slots][]int
	slotOf := make([][categorize.None + 1]int, k) // by row and type
	columnOf := make([]int32, slots*k)            // by slot and span: first whether it is a column, then which

	for q := range k {
		row := types[q*k : (q+1)*k]
		var counts [categorize.None + 1]int
		for _, t := range row {
			counts[t]++
		}
		for t, count := range counts {
			slot := 2 * t
			if 2*count > k-counts[categorize.None] {
				slot++
			}
			if slotOf[q][t] = slot; count > 0 {
				rows[slot] = append(rows[slot], q)
			}
		}
		for c, t := range row {
			columnOf[slotOf[q][t]*k+c] = 1
		}
	}

	rowStart := make([][categorize.None + 1]int32, k) // by row and type: where the row's scores begin
	next := int32(1)
	for slot, rows := range rows[:2*categorize.NumTypes] {
		b := block{expert: categorize.Type(slot / 2), rows: rows}
		for c, used := range columnOf[slot*k : (slot+1)*k] {
			if used == 1 {
				columnOf[slot*k+c] = int32(len(b.columns))
				b.columns = append(b.columns, c)
			}
		}
		for _, q := range rows {
			rowStart[q][b.expert] = next
			next += int32(len(b.columns))
		}
		if len(rows) > 0 {
			blocks = append(blocks, b)
		}
	}

	places = make([]int32, k*k)
	for q := range k {
		for c, t := range types[q*k : (q+1)*k] {
			if t != categorize.None {
				places[q*k+c] = rowStart[q][t] + columnOf[slotOf[q][t]*k+c]
			}
		}
	}
	return blocks, places
}
