package experts

import "lingmess/internal/tensor"

// The four bilinear forms, from q's start or end to c's.
const (
	s2s = iota
	s2e
	e2s
	e2e
	numForms
)

// bilinear is one antecedent scorer: the shared one, or an expert.
type bilinear struct {
	starts, ends tensor.Tensor           // s and e, the vectors of a token as a start and as an end: [rows, ffnn]
	weights      [numForms]tensor.Tensor // W: [ffnn, ffnn]
	biases       [numForms]tensor.Tensor // b: [ffnn]
}

// score returns, as [qs, cs],
//
//	f_a(c,q) = bilinearForms(c,q) + (b_s2s + b_e2s)·s_c + (b_s2e + b_e2e)·e_c
func (b bilinear) score(s *tensor.Scope, qs, cs selection) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		c, bias := spanVectors{b.starts, b.ends, cs.rows}, b.biases
		return s.Add(b.products(s, qs, cs), c.times(s, s.Add(bias[s2s], bias[e2s]), s.Add(bias[s2e], bias[e2e])))
	})
}

// bilinearForms returns, as [qs, cs],
//
//	(s_q W_s2s + e_q W_e2s)·s_c + (s_q W_s2e + e_q W_e2e)·e_c
func bilinearForms(s *tensor.Scope, q, c spanVectors, w [numForms]tensor.Tensor) tensor.Tensor {
	toStart := q.times(s, w[s2s], w[e2s]) // [qs, ffnn]
	toEnd := q.times(s, w[s2e], w[e2e])   // [qs, ffnn]
	return s.Transpose(c.times(s, s.Transpose(toStart), s.Transpose(toEnd)))
}
