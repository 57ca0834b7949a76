package experts

import (
	"slices"

	"lingmess/internal/tensor"
)

// The four bilinear forms, from q's start or end to c's.
const (
	s2s = iota
	s2e
	e2s
	e2e
	numForms
)

var formNames = [numForms]string{"s2s", "s2e", "e2s", "e2e"}

// bilinear is one antecedent scorer:
//
//	f_a(c,q) = (s_q W_s2s + e_q W_e2s + b_s2s + b_e2s)·s_c + (s_q W_s2e + e_q W_e2e + b_s2e + b_e2e)·e_c
//
// Here a span's First is a row of starts, and its Last a row of ends.
type bilinear struct {
	starts, ends tensor.Tensor           // s and e: [rows, ffnn]
	weights      [numForms]tensor.Tensor // [ffnn, ffnn]
	biases       [numForms]tensor.Tensor // [ffnn]
}

// score returns f_a(c,q) as [qs, cs].
func (b bilinear) score(s *tensor.Scope, qs, cs []Span) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		w := b.weights
		var scores tensor.Tensor
		if len(qs) <= len(cs) { // The products with W are most of the work, so they go to the shorter side.
			scores = b.products(s, qs, cs, w)
		} else {
			mirrored := [numForms]tensor.Tensor{
				s2s: s.Transpose(w[s2s]), s2e: s.Transpose(w[e2s]), e2s: s.Transpose(w[s2e]), e2e: s.Transpose(w[e2e]),
			}
			scores = s.Transpose(b.products(s, cs, qs, mirrored))
		}
		return s.Add(scores, sumByEndpoint(s, cs,
			s.MatMul(b.starts, s.Add(b.biases[s2s], b.biases[e2s])),
			s.MatMul(b.ends, s.Add(b.biases[s2e], b.biases[e2e]))))
	})
}

// products returns the four bilinear terms as [left, right]. Each distinct start and end is multiplied once.
func (b bilinear) products(s *tensor.Scope, left, right []Span, w [numForms]tensor.Tensor) tensor.Tensor {
	l, r := endpointsOf(left), endpointsOf(right)
	starts, ends := s.Rows(b.starts, l.starts), s.Rows(b.ends, l.ends)
	toStart := sumByEndpoint(s, l.spans, s.MatMul(starts, w[s2s]), s.MatMul(ends, w[e2s])) // [left, ffnn]
	toEnd := sumByEndpoint(s, l.spans, s.MatMul(starts, w[s2e]), s.MatMul(ends, w[e2e]))   // [left, ffnn]
	return s.Transpose(sumByEndpoint(s, r.spans,
		s.MatMul(s.Rows(b.starts, r.starts), s.Transpose(toStart)), // [right starts, left]
		s.MatMul(s.Rows(b.ends, r.ends), s.Transpose(toEnd))))      // [right ends, left]
}

// sumByEndpoint returns, for each span, its row of byStart plus its row of byEnd.
func sumByEndpoint(s *tensor.Scope, spans []Span, byStart, byEnd tensor.Tensor) tensor.Tensor {
	firsts, lasts := bounds(spans)
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		return s.Residual(s.Rows(byStart, firsts), s.Rows(byEnd, lasts))
	})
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
