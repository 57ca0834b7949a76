package experts

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/categorize"
	"lingmess/internal/tensor"
)

const tokens, maxSpanLength = 40, 4

// A way computes scores from a scorer and an encoder's output.
type way func(s *tensor.Scope, m *Scorer, x tensor.Tensor) tensor.Tensor

// assertSameValuesAndGradients fails too if the parameter has no part in the scores.
func assertSameValuesAndGradients(t *testing.T, parameter string, plain, fast way) {
	t.Helper()
	vars := nn.NewVarStore(gotch.CPU)
	defer vars.Destroy()
	m, err := New(vars.Root(), Config{Hidden: 6, FFNN: 5, MaxSpanLength: maxSpanLength, LayerNormEps: 1e-2, Experts: true}, 0)
	require.NoError(t, err)

	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		normals := func(seed uint64, like tensor.Tensor) tensor.Tensor {
			random, values := rand.New(rand.NewPCG(seed, 0)), make([]float32, like.Count())
			for i := range values {
				values[i] = float32(random.NormFloat64())
			}
			return tensor.Of(s, tensor.CPU, values, like.Shape()...)
		}
		x := tensor.Params{Scope: s, Path: vars.Root()}.New("x", tensor.Normal{}, tokens, 6)
		s.RecordGradients(false)
		for i, v := range tensor.Variables(vars) { // Fresh biases are 0, and would hide a mistake.
			s.AddInto(v.Tensor, normals(uint64(1+i), v.Tensor))
		}
		s.RecordGradients(true)
		results := func(compute way) map[string][]float32 {
			scores := compute(s, m, x)
			all := map[string][]float32{"scores": tensor.Values[float32](s, scores)}
			s.Backward(s.Sum(s.Mul(scores, normals(0, scores))))
			for _, v := range tensor.Variables(vars) {
				if gradient := s.Grad(v.Tensor); gradient.Defined() {
					all[v.Name] = tensor.Values[float32](s, gradient)
					s.SetGrad(v.Tensor, tensor.Tensor{})
				}
			}
			return all
		}
		want, got := results(plain), results(fast)
		require.Len(t, got, len(want))
		require.Contains(t, want, parameter)
		for name, values := range want {
			largest := math.Max(float64(slices.Max(values)), -float64(slices.Min(values)))
			assert.InDeltaSlice(t, values, got[name], 1e-4*largest, name)
		}
	}))
}

func TestFastMentionScoreIsTheFormula(t *testing.T) {
	var inSquare, inBand []int // the places of all legal spans
	for first := range tokens {
		for last := first; last < min(tokens, first+maxSpanLength); last++ {
			inSquare, inBand = append(inSquare, first*tokens+last), append(inBand, first*maxSpanLength+last-first)
		}
	}
	assertSameValuesAndGradients(t, "mention_s2e_classifier.weight",
		func(s *tensor.Scope, m *Scorer, x tensor.Tensor) tensor.Tensor {
			starts, ends := m.mentions.vectors(s, x, tensor.Dropout{})
			return s.Rows(s.Reshape(mentionScore(s, m.mentions, starts, ends), -1), inSquare)
		},
		func(s *tensor.Scope, m *Scorer, x tensor.Tensor) tensor.Tensor {
			starts, ends := m.mentions.vectors(s, x, tensor.Dropout{})
			return s.Rows(s.Reshape(fastMentionScore(s, m.mentions, starts, ends, maxSpanLength), -1), inBand)
		})
}

// The spans share many starts and ends, and about half of a span's pairs are of one type.
func TestFastAntecedentAndExpertScoresAreTheFormulas(t *testing.T) {
	const k = 30
	random := rand.New(rand.NewPCG(6, 6))
	var c Candidates
	for range k {
		first, commonest := random.IntN(11), random.IntN(7)
		c.Spans = append(c.Spans, Span{First: first, Last: first + random.IntN(maxSpanLength)})
		for range k {
			c.Types = append(c.Types, categorize.Type([]int{commonest, random.IntN(7)}[random.IntN(2)]))
		}
	}
	assertSameValuesAndGradients(t, "antecedent_e2s_all_weights",
		func(s *tensor.Scope, m *Scorer, x tensor.Tensor) tensor.Tensor {
			firsts, lasts := bounds(c.Spans)
			starts := s.MLP(m.pairs.startMLP, s.Rows(x, firsts), tensor.Dropout{})
			ends := s.MLP(m.pairs.endMLP, s.Rows(x, lasts), tensor.Dropout{})
			shared, experts := m.pairs.scorers(s, starts, ends)
			return s.Stack(antecedentScore(s, shared), expertScore(s, experts, tensor.Of(s, tensor.CPU, c.Types, k, k)))
		},
		func(s *tensor.Scope, m *Scorer, x tensor.Tensor) tensor.Tensor {
			shared, expert := m.pairs.score(s, x, c, tensor.Dropout{})
			return s.Stack(shared, expert)
		})
}

// The documents fall into two groups, and one has no spans.
func TestPairsEachIsPairsOfEachDocument(t *testing.T) {
	counts, random := []int{7, 0, 140, 1, 30}, rand.New(rand.NewPCG(7, 7))
	documents, all := make([]Candidates, len(counts)), Candidates{}
	for i, k := range counts {
		c := &documents[i]
		for range k {
			first := random.IntN(tokens - maxSpanLength)
			c.Spans = append(c.Spans, Span{First: first, Last: first + random.IntN(maxSpanLength)})
			for range k {
				c.Types = append(c.Types, categorize.Type(random.IntN(7)))
			}
		}
		all.Spans, all.Types = append(all.Spans, c.Spans...), append(all.Types, c.Types...)
	}
	withMentions := func(s *tensor.Scope, m *Scorer, x tensor.Tensor, c Candidates) Candidates {
		c.Mentions = s.Lend(s.Adopt(Select(s.Lend(s.Adopt(m.Mentions(s.Lend(x), Dropout{}))), c.Spans)))
		return c
	}
	stack := func(s *tensor.Scope, scores *Scores, err error) tensor.Tensor { // as [3, pairs]
		require.NoError(t, err)
		x := s.Stack(s.Adopt(scores.Shared, nil), s.Adopt(scores.Expert, nil), s.Clamp(s.Adopt(scores.Total, nil), 1000))
		return s.Reshape(x, 3, x.Count()/3)
	}
	assertSameValuesAndGradients(t, "antecedent_e2s_all_biases",
		func(s *tensor.Scope, m *Scorer, x tensor.Tensor) tensor.Tensor {
			var each []tensor.Tensor
			for _, c := range documents {
				scores, err := m.Pairs(s.Lend(x), withMentions(s, m, x, c), Dropout{})
				each = append(each, stack(s, scores, err))
			}
			return s.Cat(1, each...)
		},
		func(s *tensor.Scope, m *Scorer, x tensor.Tensor) tensor.Tensor {
			c := withMentions(s, m, x, all)
			_, err := m.PairsEach(s.Lend(x), c, counts[1:], Dropout{})
			assert.ErrorContains(t, err, "178 spans cannot fall into documents of [0 140 1 30]")
			scores, err := m.PairsEach(s.Lend(x), c, counts, Dropout{})
			return stack(s, scores, err)
		})
}
