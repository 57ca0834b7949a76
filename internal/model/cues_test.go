package model

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/categorize"
	"lingmess/experts"
	"lingmess/internal/model/cues"
	"lingmess/internal/model/encoder"
	"lingmess/internal/offsets"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
	"lingmess/internal/text"
	"lingmess/internal/text/lexicon"
)

const testHidden, testLengths = 6, 4

// cueCase is a cue scorer with random parameters, and a window with a subword for each word and random hidden states.
type cueCase struct {
	*cueScorer
	values map[string][]float32 // of the parameters, by name
	window text.Window
	hidden [][]float32
}

func withCueCase(t *testing.T, test func(s *tensor.Scope, c cueCase)) {
	t.Helper()
	random, vars := rand.New(rand.NewPCG(1, 1)), nn.NewVarStore(gotch.CPU)
	defer vars.Destroy()
	draw := func(values []float32) []float32 {
		for i := range values {
			values[i] = float32(random.NormFloat64() / 3)
		}
		return values
	}
	words := strings.Fields(`Ada Byrne sold the old house . " I miss the house , " she said .`)
	c := cueCase{values: map[string][]float32{}, window: text.Window{Lexicon: lexicon.English(), Text: words, Facts: text.ReadFacts(lexicon.English(), words, nil)}}
	for word := range words {
		c.window.Words, c.hidden = append(c.window.Words, word), append(c.hidden, draw(make([]float32, testHidden)))
	}
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		s.RecordGradients(false)
		config := Config{Encoder: encoder.Config{Hidden: testHidden}, Head: experts.Config{MaxSpanLength: testLengths}, Cues: true}
		c.cueScorer = newCueScorer(tensor.Params{Scope: s, Path: vars.Root()}, config)
		for _, v := range tensor.Variables(vars) {
			c.values[v.Name] = draw(tensor.Memory[float32](v.Tensor))
		}
		test(s, c)
	}))
}

func matrix(s *tensor.Scope, rows [][]float32) tensor.Tensor {
	return tensor.Of(s, tensor.CPU, slices.Concat(rows...), len(rows), len(rows[0]))
}

func TestCuesAddEachWordsShape(t *testing.T) {
	withCueCase(t, func(s *tensor.Scope, c cueCase) {
		for i, got := range tensor.Values[float32](s, c.addShapes(s, matrix(s, c.hidden), c.window)) {
			word, column := i/testHidden, i%testHidden
			assert.Equal(t, c.hidden[word][column]+c.values["shapes"][int(c.window.Facts[word].Shape)*testHidden+column], got)
		}
	})
}

func TestCuesScoreASpansLengthAndInside(t *testing.T) {
	withCueCase(t, func(s *tensor.Scope, c cueCase) {
		plain := testutil.PlainLayers(c.values)
		token := func(layer string, i int) []float32 { return plain.Linear(layer, plain.MLP("token", c.hidden[i])) }
		got := tensor.Values[float32](s, c.mentions(s, matrix(s, c.hidden), tensor.Dropout{}))
		for first := range c.hidden {
			var inside float32
			for last := first; last < min(len(c.hidden), first+testLengths); last++ {
				inside += testutil.Dot(token("opens", first), token("continues", last)) / insideWidth
				want := token("from_start", first)[last-first] + token("to_end", last)[last-first] + inside
				assert.InDelta(t, want, got[first*testLengths+last-first], 1e-3, "from %d to %d", first, last)
			}
		}
	})
}

func TestCuesScoreEachPairByItsClasses(t *testing.T) {
	categorizer, err := categorize.New(categorize.DefaultLexicon())
	require.NoError(t, err)
	withCueCase(t, func(s *tensor.Scope, c cueCase) {
		var spans []offsets.Span
		var words [][]string
		var described [][]float32
		for _, rows := range [][]int{{0, 1, 1}, {3, 5, 5}, {8, 8, 8}, {10, 11, 11}, {14, 14, 14}} { // first, last and head
			spans, words = append(spans, offsets.Span{First: rows[0], Last: rows[1]}), append(words, c.window.Text[rows[0]:rows[1]+1])
			described = append(described, slices.Concat(c.hidden[rows[0]], c.hidden[rows[1]], c.hidden[rows[2]]))
		}
		k, types, plain := len(spans), categorizer.Pairs(words), testutil.PlainLayers(c.values)
		pairs, places := cues.NewPairs(c.window, spans, types), make([]int32, k*k)
		got := tensor.Values[float32](s, c.antecedents(s, matrix(s, described), tensor.Dropout{}, windowPairs{pairs, k}))
		for q := range k {
			for candidate := range q {
				var want float32
				for _, cue := range cues.Pairwise {
					pairs.Places(cue, places)
					judge := map[bool]int{true: candidate, false: q}[cue.OfCandidate]
					want += plain.Linear(cue.Name, plain.MLP("span", described[judge]))[int(places[q*k+candidate])%cue.Classes]
				}
				product := testutil.Dot(plain.MLP("similarity", described[q]), plain.MLP("similarity", described[candidate]))
				want += similarityScale * (product/SimilarityWidth - 1)
				assert.InDelta(t, want, got[q*k+candidate], 1e-3, "spans %d and %d", candidate, q)
			}
		}
	})
}
