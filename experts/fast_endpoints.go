package experts

import (
	"slices"

	"lingmess/internal/tensor"
)

// Kept spans overlap, so they have about half as many distinct starts, and ends, as there are spans. Each of those is
// multiplied once, and a span then sums the results of its two.

// fastAntecedentScore is [antecedentScore] for the spans qs against the spans cs, as [qs, cs].
func fastAntecedentScore(s *tensor.Scope, a bilinear, qs, cs selection) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		c, b := spanVectors{a.starts, a.ends, cs.rows}, a.biases
		return s.Add(a.products(s, qs, cs), c.times(s, s.Add(b[s2s], b[e2s]), s.Add(b[s2e], b[e2e])))
	})
}

// products is bilinearForms for qs and cs. The products with W are most of the work, so they go to the shorter side.
func (b bilinear) products(s *tensor.Scope, qs, cs selection) tensor.Tensor {
	w := b.weights
	if qs.len() <= cs.len() {
		return bilinearForms(s, b.vectorsOf(s, qs), b.vectorsOf(s, cs), w)
	}
	mirrored := [numForms]tensor.Tensor{
		s2s: s.Transpose(w[s2s]), s2e: s.Transpose(w[e2s]), e2s: s.Transpose(w[s2e]), e2e: s.Transpose(w[e2e]),
	}
	return s.Transpose(bilinearForms(s, b.vectorsOf(s, cs), b.vectorsOf(s, qs), mirrored))
}

// bilinearForms returns, as [qs, cs],
//
//	(s_q W_s2s + e_q W_e2s)·s_c + (s_q W_s2e + e_q W_e2e)·e_c
func bilinearForms(s *tensor.Scope, q, c spanVectors, w [numForms]tensor.Tensor) tensor.Tensor {
	toStart := q.times(s, w[s2s], w[e2s]) // [qs, ffnn]
	toEnd := q.times(s, w[s2e], w[e2e])   // [qs, ffnn]
	return s.Transpose(c.times(s, s.Transpose(toStart), s.Transpose(toEnd)))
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
	return spanVectors{s.IndexSelect(b.starts, spans.distinct.starts), s.IndexSelect(b.ends, spans.distinct.ends), spans.renumbered}
}

// times returns s·a + e·b for each span. a and b are vectors or matrices.
func (v spanVectors) times(s *tensor.Scope, a, b tensor.Tensor) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		return s.AddRows(s.MatMul(v.starts, a), v.rows.starts, s.MatMul(v.ends, b), v.rows.ends)
	})
}
