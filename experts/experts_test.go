package experts_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"
	"github.com/sugarme/gotch/ts"

	"lingmess/categorize"
	"lingmess/experts"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
)

const (
	hidden, ffnn = 6, 5
	epsilon      = 1e-5
)

func config(withExperts bool) experts.Config {
	return experts.Config{Hidden: hidden, FFNN: ffnn, MaxSpanLength: 4, LayerNormEps: epsilon, Experts: withExperts}
}

// weights are random values for each parameter of a scorer, with the formulas written out in plain loops.
type weights struct {
	shapes map[string][]int64
	values testutil.PlainLayers
}

func (w weights) Shape(name string) ([]int64, bool)     { shape, ok := w.shapes[name]; return shape, ok }
func (w weights) Read(name string, dst []float32) error { copy(dst, w.values[name]); return nil }

func normals(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func newStore(tb testing.TB) *nn.VarStore {
	tb.Helper()
	store := nn.NewVarStore(gotch.CPU)
	tb.Cleanup(store.Destroy)
	return store
}

func randomScorer(t *testing.T, random *rand.Rand, withExperts bool) (*experts.Scorer, weights) {
	t.Helper()
	store, w := newStore(t), weights{map[string][]int64{}, map[string][]float32{}}
	_, err := experts.New(store.Root(), config(withExperts), 0)
	require.NoError(t, err)
	for _, v := range tensor.Variables(store) {
		for _, size := range v.Shape() {
			w.shapes[v.Name] = append(w.shapes[v.Name], int64(size))
		}
		w.values[v.Name] = normals(random, v.Count())
	}
	scorer, err := experts.Load(newStore(t).Root(), config(withExperts), w)
	require.NoError(t, err)
	return scorer, w
}

func (w weights) mention(first, last []float32) float32 {
	s, e := w.values.MLP("start_mention_mlp", first), w.values.MLP("end_mention_mlp", last)
	return w.values.Linear("mention_start_classifier", s)[0] + w.values.Linear("mention_end_classifier", e)[0] + testutil.Dot(w.values.Linear("mention_s2e_classifier", s), e)
}

// antecedent is f_a of one slice, or of F-coref's one scorer if slice is negative. c and q are a span's two rows.
func (w weights) antecedent(slice int, c, q [2][]float32) (score float32) {
	vector := func(end int, x []float32) []float32 {
		if slice < 0 {
			return w.values.MLP([]string{"start_coref_mlp", "end_coref_mlp"}[end], x)
		}
		return w.values.MLP([]string{"coref_start_all_mlps", "coref_end_all_mlps"}[end], x)[slice*ffnn:][:ffnn]
	}
	for i, form := range []string{"s2s", "s2e", "e2s", "e2e"} {
		left, right := vector(i/2, q[i/2]), vector(i%2, c[i%2])
		if slice < 0 {
			score += testutil.Dot(w.values.Linear("antecedent_"+form+"_classifier", left), right)
			continue
		}
		score += testutil.Dot(right, w.values["antecedent_"+form+"_all_biases"][slice*ffnn:])
		for row, value := range left {
			score += value * testutil.Dot(right, w.values["antecedent_"+form+"_all_weights"][(slice*ffnn+row)*ffnn:])
		}
	}
	return score
}

func TestMentionsFollowTheFormula(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	scorer, w := randomScorer(t, random, true)
	for _, tokens := range []int{1, 3, 32, 33, 70} {
		x := normals(random, tokens*hidden)
		require.NoError(t, tensor.Run(func(s *tensor.Scope) {
			band := s.Adopt(scorer.Mentions(s.Lend(tensor.Of(s, tensor.CPU, x, tokens, hidden)), experts.Dropout{}))
			require.Equal(t, []int{tokens, 4}, band.Shape())
			legal := 0
			for place, got := range tensor.Values[float32](s, band) {
				if first, last := place/4, place/4+place%4; last < tokens {
					assert.InDelta(t, w.mention(x[first*hidden:][:hidden], x[last*hidden:][:hidden]), got, 1e-3)
					legal++
				} else {
					assert.True(t, math.IsInf(float64(got), -1))
				}
			}
			all, err := experts.Prune(s.Lend(band), 1000)
			require.NoError(t, err)
			assert.Len(t, all, legal)
		}))
	}
}

func TestPruneKeepsTheBestInOrder(t *testing.T) {
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		band := s.Lend(tensor.Of(s, tensor.CPU, []float32{1, 7, 9, 2, 8, float32(math.Inf(-1))}, 3, 2))
		spans, err := experts.Prune(band, 3)
		require.NoError(t, err)
		assert.Equal(t, []experts.Span{{First: 0, Last: 1}, {First: 1, Last: 1}, {First: 2, Last: 2}}, spans)
		assert.Equal(t, []float32{7, 9, 8}, tensor.Values[float32](s, s.Adopt(experts.Select(band, spans))))
	}))
}

func TestPruneKeepsNoSpanThatIsRuledOut(t *testing.T) {
	check := func(s *tensor.Scope) {
		never := float32(math.Inf(-1))
		band := func(scores ...float32) *ts.Tensor { return s.Lend(tensor.Of(s, tensor.CPU, scores, 2, 2)) }
		spans, err := experts.PruneEach([]*ts.Tensor{band(never, 1, never, never), band(never, never, never, never), band(2, never, 3, never)}, []int{3, 3, 3})
		require.NoError(t, err)
		assert.Equal(t, [][]experts.Span{{{First: 0, Last: 1}}, nil, {{First: 0, Last: 0}, {First: 1, Last: 1}}}, spans)
	}
	require.NoError(t, tensor.Run(check))
	defer tensor.WithoutKernels()()
	require.NoError(t, tensor.Run(check))
}

func TestPruneEachKeepsEachDocumentsOwnBest(t *testing.T) {
	check := func(s *tensor.Scope) {
		band := func(scores ...float32) *ts.Tensor { return s.Lend(tensor.Of(s, tensor.CPU, scores, len(scores)/2, 2)) }
		bands := []*ts.Tensor{band(1, 7, 9, 2), band(5, 5), band(3, 1, 0, 2, 4, 0)}
		spans, err := experts.PruneEach(bands, []int{2, 0, 3})
		require.NoError(t, err)
		assert.Equal(t, [][]experts.Span{{{First: 0, Last: 1}, {First: 1, Last: 1}}, nil, {{First: 0, Last: 0}, {First: 1, Last: 2}, {First: 2, Last: 2}}}, spans)
		_, err = experts.PruneEach(bands, []int{2})
		assert.ErrorContains(t, err, "3 bands")
	}
	require.NoError(t, tensor.Run(check))
	defer tensor.WithoutKernels()()
	require.NoError(t, tensor.Run(check))
}

// Types are drawn at random, None included, so every way of routing pairs to experts is taken.
func TestPairsFollowTheFormula(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for round, k := range []int{0, 0, 1, 1, 2, 2, 9, 9, 25, 25, 25, 25} {
		withExperts := round%2 == 0
		scorer, w := randomScorer(t, random, withExperts)
		if round >= 10 {
			var err error
			scorer, err = experts.LoadForInference(gotch.CPU, config(withExperts), w)
			require.NoError(t, err)
			t.Cleanup(scorer.Close)
		}
		x, mentions := normals(random, 12*hidden), normals(random, k)
		spans, types := make([]experts.Span, k), make([]categorize.Type, k*k)
		for q := range spans {
			first, favourite := random.IntN(9), random.IntN(7)
			spans[q] = experts.Span{First: first, Last: first + random.IntN(4)}
			for c := range spans {
				types[q*k+c] = categorize.Type([]int{favourite, random.IntN(7)}[random.IntN(2)])
			}
		}
		rows := func(i int) [2][]float32 {
			return [2][]float32{x[spans[i].First*hidden:][:hidden], x[spans[i].Last*hidden:][:hidden]}
		}

		require.NoError(t, tensor.Run(func(s *tensor.Scope) {
			candidates := experts.Candidates{Spans: spans, Mentions: s.Lend(tensor.Of(s, tensor.CPU, mentions)), Types: types}
			scores, err := scorer.Pairs(s.Lend(tensor.Of(s, tensor.CPU, x, 12, hidden)), candidates, experts.Dropout{})
			require.NoError(t, err)
			defer scores.Drop()
			assert.Equal(t, withExperts, scores.Expert != nil)
			total := tensor.Values[float32](s, s.Borrow(scores.Total, "F"))
			require.Len(t, total, k*k)
			for i, got := range total {
				q, c := i/k, i%k
				switch want := mentions[c] + mentions[q]; {
				case types[i] == categorize.None:
					assert.True(t, math.IsInf(float64(got), -1))
				case withExperts:
					assert.InDelta(t, want+w.antecedent(6, rows(c), rows(q))+w.antecedent(int(types[i]), rows(c), rows(q)), got, 2e-3)
				default:
					assert.InDelta(t, want+w.antecedent(-1, rows(c), rows(q)), got, 2e-3)
				}
			}
		}))
	}
}

func TestSumFollowsTheFormula(t *testing.T) {
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		of := func(values []float32, shape ...int) *ts.Tensor {
			return s.Lend(tensor.Of(s, tensor.CPU, values, shape...))
		}
		mentions, shared, expert := of([]float32{1, 2}, 2), of([]float32{10, 20, 30, 40}, 2, 2), of([]float32{100, 200, 300, 400}, 2, 2)
		assert.Equal(t, []float32{112, 223, 333, 444}, tensor.Values[float32](s, s.Adopt(experts.Sum(mentions, shared, expert))))
		assert.Equal(t, []float32{12, 23, 33, 44}, tensor.Values[float32](s, s.Adopt(experts.Sum(mentions, shared, nil))))
		_, err := experts.Sum(mentions, shared, mentions)
		assert.ErrorContains(t, err, "mentions has the shape [2] and expert [2]")
	}))
}

func TestBadArgumentsAreErrors(t *testing.T) {
	scorer, w := randomScorer(t, rand.New(rand.NewPCG(3, 3)), true)
	before := tensor.Live()
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		zeros := func(shape ...int) *ts.Tensor { return s.Lend(s.Full(tensor.CPU, tensor.Float32, 0, shape...)) }
		_, err := scorer.Mentions(nil, experts.Dropout{})
		assert.ErrorContains(t, err, "hidden is nil")
		_, err = scorer.Mentions(zeros(3, hidden+1), experts.Dropout{})
		assert.ErrorContains(t, err, "[3 7]")
		_, err = scorer.Mentions(zeros(3, hidden), experts.Dropout{Rate: 1})
		assert.ErrorContains(t, err, "dropout")
		one := experts.Candidates{Spans: []experts.Span{{First: 2, Last: 3}}, Mentions: zeros(1), Types: []categorize.Type{categorize.None}}
		_, err = scorer.Pairs(zeros(3, hidden), one, experts.Dropout{})
		assert.ErrorContains(t, err, "span 0")
		one.Types = nil
		_, err = scorer.Pairs(zeros(4, hidden), one, experts.Dropout{})
		assert.ErrorContains(t, err, "1 types")
	}))
	assert.Equal(t, before, tensor.Live())

	w.shapes["mention_s2e_classifier.bias"] = []int64{2}
	_, err := experts.Load(newStore(t).Root(), config(true), w)
	assert.ErrorContains(t, err, "mention_s2e_classifier.bias has the shape [2]")
	_, err = experts.Load(newStore(t).Root(), config(false), weights{})
	assert.ErrorContains(t, err, "start_mention_mlp.dense.weight is missing")
	_, err = experts.New(newStore(t).Root(), experts.Config{}, 0)
	assert.ErrorContains(t, err, "positive")
}

func TestAScorerNeverReadsFreedParameters(t *testing.T) {
	score := func(scorer *experts.Scorer) (values []float32, err error) {
		err = tensor.Run(func(s *tensor.Scope) {
			x := s.Lend(tensor.Of(s, tensor.CPU, normals(rand.New(rand.NewPCG(5, 5)), 3*hidden), 3, hidden))
			values = tensor.Values[float32](s, s.Adopt(scorer.Mentions(x, experts.Dropout{})))
		})
		return values, err
	}
	store := nn.NewVarStore(gotch.CPU) // It is dropped, and never destroyed.
	scorer, err := experts.New(store.Root(), config(true), 0)
	require.NoError(t, err)
	want, err := score(scorer)
	require.NoError(t, err)

	parameter := weak.Make(store.Root().MustGet("mention_end_classifier.bias"))
	runtime.GC()
	require.NotNil(t, parameter.Value(), "the scorer alone keeps its parameters")
	got, err := score(scorer)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	store = newStore(t)
	scorer, err = experts.New(store.Root(), config(true), 0)
	require.NoError(t, err)
	store.Destroy()
	_, err = score(scorer)
	assert.ErrorContains(t, err, "destroyed")
	scorer.Close()
	_, err = score(scorer)
	assert.ErrorContains(t, err, "closed")
}

// An article of 1,000 subwords, with the built-in model's sizes and one span in five a pronoun.
func BenchmarkScorer(b *testing.B) {
	const tokens, kept = 1000, 400
	scorer, err := experts.New(newStore(b).Root(), experts.Config{Hidden: 384, FFNN: 256, MaxSpanLength: 30, LayerNormEps: epsilon, Experts: true}, 0)
	require.NoError(b, err)
	typer, err := categorize.New(categorize.DefaultLexicon())
	require.NoError(b, err)
	random, words := rand.New(rand.NewPCG(4, 4)), make([][]string, kept)
	for i := range words {
		if words[i] = []string{strconv.Itoa(random.IntN(200)), strconv.Itoa(random.IntN(200))}; i%5 == 0 {
			words[i] = []string{[]string{"he", "she", "it"}[i%3]}
		}
	}
	require.NoError(b, tensor.Run(func(s *tensor.Scope) {
		s.RecordGradients(false)
		x := s.Lend(tensor.Of(s, tensor.CPU, normals(random, tokens*384), tokens, 384))
		band := s.Lend(s.Adopt(scorer.Mentions(x, experts.Dropout{})))
		spans, err := experts.Prune(band, kept)
		require.NoError(b, err)
		candidates := experts.Candidates{Spans: spans, Mentions: s.Lend(s.Adopt(experts.Select(band, spans))), Types: typer.Pairs(words)}
		for b.Loop() {
			band, err := scorer.Mentions(x, experts.Dropout{})
			require.NoError(b, err)
			scores, err := scorer.Pairs(x, candidates, experts.Dropout{})
			require.NoError(b, err)
			tensor.Drop(band)
			scores.Drop()
		}
	}))
}
