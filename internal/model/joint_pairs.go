package model

import (
	"slices"

	"lingmess/categorize"
	"lingmess/experts"
	"lingmess/internal/tensor"
)

// pairScores are f_a, f_a^T and F of some pairs. Without experts, the second is no tensor.
type pairScores struct{ shared, expert, total tensor.Tensor }

// adoptPairs takes over the scores, or fails with their error.
func adoptPairs(s *tensor.Scope, scores *experts.Scores, err error) (p pairScores) {
	tensor.Check(err)
	p.shared, p.total = s.Adopt(scores.Shared, nil), s.Adopt(scores.Total, nil)
	if scores.Expert != nil {
		p.expert = s.Adopt(scores.Expert, nil)
	}
	return p
}

// square views the pairs among k spans, from start on.
func (p pairScores) square(s *tensor.Scope, start, k int) pairScores {
	of := func(x tensor.Tensor) tensor.Tensor {
		if !x.Defined() {
			return x
		}
		return s.Narrow(s.Narrow(x, 0, start, k), 1, start, k)
	}
	return pairScores{of(p.shared), of(p.expert), of(p.total)}
}

// addToShared adds a term that the paper does not have to f_a, and so to F.
func (p *pairScores) addToShared(s *tensor.Scope, term tensor.Tensor) {
	p.shared, p.total = s.Residual(p.shared, term), s.Residual(p.total, term)
}

// addToExpert is addToShared for f_a^T. Without experts it does nothing.
func (p *pairScores) addToExpert(s *tensor.Scope, term tensor.Tensor) {
	if p.expert.Defined() {
		p.expert, p.total = s.Residual(p.expert, term), s.Residual(p.total, term)
	}
}

// scorePairs fills in pairs. The candidates need no types.
func (t *jointText) scorePairs(s *tensor.Scope, scorer *experts.Scorer, hidden tensor.Tensor, candidates experts.Candidates) {
	if t.whole {
		for _, w := range t.scored {
			candidates.Types = append(candidates.Types, w.Types...)
		}
		scores, err := scorer.PairsEach(s.Lend(hidden), candidates, t.counts(), t.dropout)
		t.pairs = []pairScores{adoptPairs(s, scores, err)}
		return
	}
	candidates.Types = t.diagonalTypes(len(candidates.Spans))
	scores, err := scorer.Pairs(s.Lend(hidden), candidates, t.dropout)
	all, start := adoptPairs(s, scores, err), 0
	for _, k := range t.counts() { // Each window gets its square on the diagonal.
		t.pairs = append(t.pairs, all.square(s, start, k))
		start += k
	}
}

// diagonalTypes lays the windows' types along the diagonal of [spans × spans], with None elsewhere.
func (t *jointText) diagonalTypes(spans int) []categorize.Type {
	if len(t.scored) == 1 {
		return t.scored[0].Types
	}
	types, start := slices.Repeat([]categorize.Type{categorize.None}, spans*spans), 0
	for _, w := range t.scored {
		k := len(w.Words)
		for q := range k {
			copy(types[(start+q)*spans+start:], w.Types[q*k:(q+1)*k])
		}
		start += k
	}
	return types
}

// squares views a vector that has each window's pairs, end to end, as each one's [all, all]. No tensor gives as many.
func (t *jointText) squares(s *tensor.Scope, pairs tensor.Tensor) []tensor.Tensor {
	if !pairs.Defined() {
		return make([]tensor.Tensor, len(t.scored))
	}
	counts, sizes := t.counts(), t.counts()
	for i, k := range counts {
		sizes[i] = k * k
	}
	squares := s.Split(pairs, 0, sizes...)
	for i, k := range counts {
		squares[i] = s.Reshape(squares[i], k, k)
	}
	return squares
}

// addToBoth adds a term to f_a and to f_a^T. It has each window's pairs, end to end.
func (t *jointText) addToBoth(s *tensor.Scope, term tensor.Tensor) {
	parts := []tensor.Tensor{term}
	if !t.whole {
		parts = t.squares(s, term)
	}
	for i, part := range parts {
		t.pairs[i].addToShared(s, part)
		t.pairs[i].addToExpert(s, part)
	}
}

// handOutPairs adds bias to f_a, and gives each window its scores.
func (t *jointText) handOutPairs(s *tensor.Scope, bias float64) {
	if bias != 0 {
		term := s.Full(t.hidden.Device(), tensor.Float32, bias)
		for i := range t.pairs {
			t.pairs[i].addToShared(s, term)
		}
	}
	if !t.whole {
		for i, p := range t.pairs {
			t.scored[i].Shared, t.scored[i].Expert, t.scored[i].Total = p.shared, p.expert, p.total
		}
		return
	}
	shared, expert, total := t.squares(s, t.pairs[0].shared), t.squares(s, t.pairs[0].expert), t.squares(s, t.pairs[0].total)
	for i := range t.scored {
		t.scored[i].Shared, t.scored[i].Expert, t.scored[i].Total = shared[i], expert[i], total[i]
	}
}
