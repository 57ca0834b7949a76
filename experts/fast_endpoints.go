package experts

import (
	"slices"

	"lingmess/internal/tensor"
)

// Kept spans overlap, so they have about half as many distinct starts, and ends, as there are spans. Each of those is
// multiplied once, and a span then sums the results of its two.

// fewSpans are so few that reading W takes longer than multiplying them with it.
const fewSpans = 12

// fastAntecedentScore is [antecedentScore] for the spans qs against the spans cs, as [qs, cs].
// The products with W are most of the work, so they go to the shorter side.
func fastAntecedentScore(s *tensor.Scope, a bilinear, qs, cs selection) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		q, c := a.vectorsOf(s, qs), a.vectorsOf(s, cs)
		if qs.len() <= max(cs.len(), fewSpans) {
			toStart, toEnd := a.towards(s, q)
			return s.Transpose(c.times(s, s.Transpose(toStart), s.Transpose(toEnd)))
		}
		w, b := a.weights, a.biases
		fromStart := c.times(s, s.Transpose(w[s2s]), s.Transpose(w[s2e])) // [cs, ffnn]
		fromEnd := c.times(s, s.Transpose(w[e2s]), s.Transpose(w[e2e]))
		ofC := c.times(s, s.Add(b[s2s], b[e2s]), s.Add(b[s2e], b[e2e])) // [cs]
		return s.AddInto(q.times(s, s.Transpose(fromStart), s.Transpose(fromEnd)), ofC)
	})
}

// towards returns q's side of f_a, each [spans, ffnn], so that f_a(c,q) = toStart·s_c + toEnd·e_c.
func (b bilinear) towards(s *tensor.Scope, q spanVectors) (toStart, toEnd tensor.Tensor) {
	sum := func(fromStart, fromEnd int) tensor.Tensor {
		return s.Within(func(s *tensor.Scope) tensor.Tensor {
			ofStarts, ofEnds := s.Affine(q.starts, b.weights[fromStart], b.biases[fromStart]), s.Affine(q.ends, b.weights[fromEnd], b.biases[fromEnd])
			return s.AddRows(ofStarts, q.rows.starts, ofEnds, q.rows.ends)
		})
	}
	return sum(s2s, e2s), sum(s2e, e2e)
}

// endpoints are the distinct starts and ends of some spans, and those spans renumbered to index them.
type endpoints struct {
	starts, ends []int
	spans        []Span
}

func endpointsOf(spans []Span) endpoints {
	firsts, lasts := bounds(spans)
	slices.Sort(firsts)
	slices.Sort(lasts)
	e := endpoints{starts: slices.Compact(firsts), ends: slices.Compact(lasts), spans: make([]Span, len(spans))}
	for i, span := range spans {
		e.spans[i].First, _ = slices.BinarySearch(e.starts, span.First)
		e.spans[i].Last, _ = slices.BinarySearch(e.ends, span.Last)
	}
	return e
}

func bounds(spans []Span) (firsts, lasts []int) {
	firsts, lasts = make([]int, len(spans)), make([]int, len(spans))
	for i, span := range spans {
		firsts[i], lasts[i] = span.First, span.Last
	}
	return firsts, lasts
}

// rowLists are on the device, and list rows of a matrix of starts and of a matrix of ends.
type rowLists struct{ starts, ends tensor.Tensor }

// A selection is some spans, as indices on the device.
type selection struct {
	rows       rowLists // each span's, in a scorer's vectors
	distinct   rowLists // the same, with each row once
	renumbered rowLists // each span's, among the distinct ones
}

func (sel selection) len() int { return sel.rows.starts.Len() }

// selectionsOf sends lists of spans to a device, all in one upload.
func selectionsOf(s *tensor.Scope, device tensor.Device, lists ...[]Span) (selections []selection) {
	var indices [][]int
	for _, spans := range lists {
		e := endpointsOf(spans)
		firsts, lasts := bounds(spans)
		newFirsts, newLasts := bounds(e.spans)
		indices = append(indices, firsts, lasts, e.starts, e.ends, newFirsts, newLasts)
	}
	for six := range slices.Chunk(tensor.OfEach(s, device, indices...), 6) {
		selections = append(selections, selection{rowLists{six[0], six[1]}, rowLists{six[2], six[3]}, rowLists{six[4], six[5]}})
	}
	return selections
}

// spanVectors are the vectors of some spans.
type spanVectors struct {
	starts, ends tensor.Tensor // [rows, ffnn]
	rows         rowLists      // each span's
}

// vectorsOf gathers the rows that the spans use.
func (b bilinear) vectorsOf(s *tensor.Scope, spans selection) spanVectors {
	gather := func(vectors, rows tensor.Tensor) tensor.Tensor {
		if rows.Len() == vectors.Len() { // They are distinct and in order, so they are all.
			return vectors
		}
		return s.IndexSelect(vectors, rows)
	}
	return spanVectors{gather(b.starts, spans.distinct.starts), gather(b.ends, spans.distinct.ends), spans.renumbered}
}

// times returns s·a + e·b for each span. a and b are vectors or matrices.
func (v spanVectors) times(s *tensor.Scope, a, b tensor.Tensor) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		return s.AddRows(s.MatMul(v.starts, a), v.rows.starts, s.MatMul(v.ends, b), v.rows.ends)
	})
}
