package experts

import (
	"lingmess/categorize"
	"lingmess/internal/tensor"
)

// This file defines F. A matrix over pairs of spans has [q, c] for c as the antecedent of q.
//
// The first three functions compute far more than is needed, so a Scorer runs their twins in the files named fast_.
// A test holds each twin to the same values and gradients.

// mentionScore is f_m of the span from token i to token j, as [tokens, tokens]. starts and ends, [tokens, ffnn], are
// s and e: the vectors of a token as a start and as an end.
//
//	f_m(i,j) = start(s_i) + end(e_j) + startToEnd(s_i)·e_j
func mentionScore(s *tensor.Scope, m mentionScorer, starts, ends tensor.Tensor) tensor.Tensor {
	return s.Add(
		s.Linear(m.start, starts),
		s.Transpose(s.Linear(m.end, ends)),
		s.MatMul(s.Linear(m.startToEnd, starts), s.Transpose(ends)),
	)
}

// antecedentScore is f_a of one scorer, which has a row of vectors for each span, as [spans, spans].
//
//	f_a(c,q) = s_q W_s2s s_c + e_q W_e2e e_c + s_q W_s2e e_c + e_q W_e2s s_c + (b_s2s + b_e2s)·s_c + (b_e2e + b_s2e)·e_c
func antecedentScore(s *tensor.Scope, a bilinear) tensor.Tensor {
	form := func(q, w, c tensor.Tensor) tensor.Tensor { return s.MatMul(s.MatMul(q, w), s.Transpose(c)) }
	w, b := a.weights, a.biases
	return s.Add(
		form(a.starts, w[s2s], a.starts), form(a.ends, w[e2e], a.ends),
		form(a.starts, w[s2e], a.ends), form(a.ends, w[e2s], a.starts),
		s.MatMul(a.starts, s.Add(b[s2s], b[e2s])), s.MatMul(a.ends, s.Add(b[e2e], b[s2e])),
	)
}

// expertScore is f_a^T, as [spans, spans]: for each pair, f_a of the expert for its type, or 0 if it has none.
//
//	f_a^T(c,q) = Σ_t [T(c,q) = t] f_a^t(c,q)
func expertScore(s *tensor.Scope, experts []bilinear, types tensor.Tensor) tensor.Tensor {
	var terms [categorize.NumTypes]tensor.Tensor
	for t, expert := range experts {
		terms[t] = s.Where(s.Is(types, float64(t)), antecedentScore(s, expert), 0)
	}
	return s.Add(terms[0], terms[1:]...)
}

// totalScore is F, from f_m of each span and the two scores of each pair. Without experts, expert is no tensor.
//
//	F(c,q) = f_m(c) + f_m(q) + f_a(c,q) + f_a^T(c,q)
//
// It adds in place, to need the memory of one matrix. The order decides the last bit of every result.
func totalScore(s *tensor.Scope, mentions, shared, expert tensor.Tensor) tensor.Tensor {
	ofC, ofQ := mentions, s.Unsqueeze(mentions, 1)
	total := s.AddInto(s.Add(shared, ofC), ofQ)
	if expert.Defined() {
		total = s.AddInto(total, expert)
	}
	return total
}

// A mentionScorer holds the parameters of f_m.
type mentionScorer struct {
	startMLP, endMLP       tensor.MLP // make s and e from the encoder's output
	start, end, startToEnd *tensor.Linear
}

// A bilinear is one antecedent scorer, the shared one or an expert, with the vectors that it scores.
type bilinear struct {
	starts, ends tensor.Tensor           // s and e: [rows, ffnn]
	weights      [numForms]tensor.Tensor // W: [ffnn, ffnn]
	biases       [numForms]tensor.Tensor // b: [ffnn]
}

// The four bilinear forms, from q's start or end to c's.
const (
	s2s = iota
	s2e
	e2s
	e2e
	numForms
)
