package experts

import (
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

// plainPairs is pairScorer.score with nothing that makes it fast: every scorer scores all pairs of all spans.
func plainPairs(s *tensor.Scope, m pairScorer, x tensor.Tensor, c Candidates) (shared, expert tensor.Tensor) {
	k := len(c.Spans)
	firsts, lasts := bounds(c.Spans)
	starts, ends := s.MLP(m.startMLP, s.Rows(x, firsts), tensor.Dropout{}), s.MLP(m.endMLP, s.Rows(x, lasts), tensor.Dropout{})
	score := func(b bilinear) tensor.Tensor {
		sum := s.Full(tensor.CPU, tensor.Float32, 0, k, k)
		for form, sides := range [numForms][2]tensor.Tensor{
			s2s: {b.starts, b.starts}, s2e: {b.starts, b.ends}, e2s: {b.ends, b.starts}, e2e: {b.ends, b.ends},
		} {
			sum = s.Add(sum, s.MatMul(s.Add(s.MatMul(sides[0], b.weights[form]), b.biases[form]), s.Transpose(sides[1])))
		}
		return sum
	}
	sharedScorer, experts := m.scorers(s, starts, ends)
	expert = s.Full(tensor.CPU, tensor.Float32, 0, k, k)
	for t, scorer := range experts {
		expert = s.Add(expert, s.Where(s.Is(tensor.Of(s, tensor.CPU, c.Types, k, k), float64(t)), score(scorer), 0))
	}
	return score(sharedScorer), expert
}

func TestFastPairsHaveThePlainValuesAndGradients(t *testing.T) {
	const tokens, k = 14, 30
	random, vars := rand.New(rand.NewPCG(6, 6)), nn.NewVarStore(gotch.CPU)
	defer vars.Destroy()
	m, err := New(vars.Root(), Config{Hidden: 6, FFNN: 5, MaxSpanLength: 4, LayerNormEps: 1e-2, Experts: true}, 0)
	require.NoError(t, err)
	var c Candidates
	for range k {
		first, commonest := random.IntN(tokens-3), random.IntN(7)
		c.Spans = append(c.Spans, Span{first, first + random.IntN(4)})
		for range k {
			c.Types = append(c.Types, categorize.Type([]int{commonest, random.IntN(7)}[random.IntN(2)]))
		}
	}

	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		s.RecordGradients(true)
		p := tensor.Params{Scope: s, Path: vars.Root()}
		x := p.New("x", tensor.Normal{Deviation: 10}, tokens, 6)
		ofShared, ofExpert := p.New("a", tensor.Normal{Deviation: 1}, k, k), p.New("b", tensor.Normal{Deviation: 1}, k, k)
		results := func(shared, expert tensor.Tensor) map[string][]float32 {
			all := map[string][]float32{"shared": tensor.Values[float32](s, shared), "expert": tensor.Values[float32](s, expert)}
			s.Backward(s.Sum(s.Add(s.Mul(shared, ofShared), s.Mul(expert, ofExpert))))
			for _, v := range tensor.Variables(vars) {
				if gradient := s.Grad(v.Tensor); gradient.Defined() {
					all[v.Name] = tensor.Values[float32](s, gradient)
					s.SetGrad(v.Tensor, tensor.Tensor{})
				}
			}
			return all
		}
		plain, fast := results(plainPairs(s, m.pairs, x, c)), results(m.pairs.score(s, x, c, tensor.Dropout{}))
		require.Len(t, fast, len(plain))
		require.Contains(t, plain, "antecedent_e2s_all_weights")
		for name, want := range plain {
			assert.InDeltaSlice(t, want, fast[name], 1e-4*float64(slices.Max(want)-slices.Min(want)), name)
		}
	}))
}
