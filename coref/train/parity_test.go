package train

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"

	"lingmess/coref/corpus"
	"lingmess/internal/link"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
	"lingmess/internal/text"
)

// expected is what fastcoref computes on one document, stage by stage.
type expected struct {
	Key           string             `json:"doc_key"`
	Tokens        []string           `json:"tokens"`
	Speakers      []string           `json:"speakers"`
	Gold          [][]corpus.Span    `json:"gold_clusters"`
	IDs           []int32            `json:"input_ids"`
	WordIDs       []*int             `json:"word_ids"`
	Hidden        [][]float64        `json:"hidden_first4"`
	Spans         [][2]int           `json:"spans"`
	MentionScores []float64          `json:"mention_scores"`
	PairTypes     [][]int            `json:"pair_types"`
	PairScores    [][]float64        `json:"pair_scores"`
	Clusters      [][]corpus.Span    `json:"word_clusters"`
	Loss          float64            `json:"loss"`
	LossTerms     []float64          `json:"loss_terms"`
	GradNorms     map[string]float64 `json:"grad_norms"`
}

// named says in the key which build is compared.
func (e expected) named(build string) expected {
	e.Key += ", built for " + build
	return e
}

// The reference rounds to five or six digits.
const (
	hiddenTolerance = 5e-5
	scoreTolerance  = 1e-3
)

func TestParityWithReference(t *testing.T) {
	for _, name := range []string{"lingmess-bert", "lingmess-longformer", "fcoref-roberta"} {
		t.Run(name, func(t *testing.T) { checkParity(t, testutil.Path(t, "reference", name)) })
	}
}

// checkParity compares every stage with the expected.jsonl in a model's folder, on each device under test.
func checkParity(t *testing.T, dir string) {
	t.Helper()
	for _, device := range testDevices(t) {
		folder, m, vars := loadModel(t, dir, device)
		builds := map[string]*model.Model{"training": m, "inference": loadForInference(t, dir, device)}
		docs := readJSONLines[expected](t, dir, "expected.jsonl")
		require.NotEmpty(t, docs)
		for _, want := range docs {
			doc := &corpus.Document{Tokens: want.Tokens, Speakers: want.Speakers, Clusters: want.Gold}
			examples, err := (&trainer{Config: Config{Train: []*corpus.Document{doc}, Window: store.DefaultWindow, Logger: silent}, folder: folder}).makeExamples(t.Context())
			require.NoError(t, err)
			require.Len(t, examples, 1)

			checkInput(t, want, examples[0].window)
			for build, m := range builds {
				want := want.named(build)
				require.NoError(t, tensor.Run(func(s *tensor.Scope) {
					s.RecordGradients(build == "training") // Without them, the kernels for inference run.
					checkScores(t, s, m, want, examples[0])
					reading := link.NewReading([]text.Window{examples[0].window})
					reading.Link(m.Predict(t.Context(), s, encoder.Pass{}, reading.Next())[0])
					assert.ElementsMatch(t, want.Clusters, reading.Clusters(false), want.Key)
				}))
			}

			total, err := paperLoss.backward(t.Context(), m, examples, 0)
			require.NoError(t, err)
			assert.InDelta(t, want.Loss, total, scoreTolerance, want.Key)
			checkGradientNorms(t, want, takeGradients(t, vars))
		}
	}
}

// loadForInference builds the model as a resolver does.
func loadForInference(t *testing.T, dir string, device gotch.Device) *model.Model {
	t.Helper()
	folder, err := store.Open(t.Context(), dir, store.Watcher{})
	require.NoError(t, err)
	m, err := model.ForInference(folder.Source(), tensor.DeviceOf(device), tensor.Float32)
	require.NoError(t, errors.Join(err, folder.Close()))
	t.Cleanup(m.Close)
	return m
}

// paperLoss trains as the reference does, without dropout.
var paperLoss = Config{ExpertLoss: new(true), MentionLoss: new(0.0), SeparateMentions: new(false), LengthWeight: new(0.0), MicroBatchTokens: 4096}

func checkInput(t *testing.T, want expected, w text.Window) {
	t.Helper()
	require.Equal(t, want.IDs, w.IDs, want.Key)
	for i, word := range want.WordIDs {
		if word == nil {
			word = new(text.NoWord)
		}
		require.Equal(t, *word, w.Words[i], "%s: subword %d", want.Key, i)
	}
}

func checkScores(t *testing.T, s *tensor.Scope, m *model.Model, want expected, e example) {
	t.Helper()
	hidden := m.Encode(t.Context(), s, []text.Window{e.window}, encoder.Pass{})[0]
	assert.InDeltaSlice(t, slices.Concat(want.Hidden...), tensor.Values[float32](s, s.Narrow(hidden, 1, 0, 4)), hiddenTolerance, want.Key)

	scored := m.Score(s, model.Mode{}, model.Encoded{Window: e.window, Hidden: hidden})[0]
	k := len(want.Spans)
	require.Len(t, scored.Spans, k, want.Key)
	assert.InDeltaSlice(t, want.MentionScores, tensor.Values[float32](s, scored.Mentions), scoreTolerance, want.Key)
	total := tensor.Values[float32](s, scored.Total)
	for q, span := range scored.Spans {
		got := [2]int{span.First, span.Last}
		require.Equal(t, want.Spans[q], got, want.Key)
		require.InDeltaSlice(t, want.PairScores[q], total[q*k:q*k+q], scoreTolerance, "%s: span %d", want.Key, q)
		for c := range q {
			if want.PairTypes != nil {
				require.EqualValues(t, want.PairTypes[q][c], scored.Types[q*k+c], "%s: spans %d and %d", want.Key, c, q)
			}
		}
	}

	if want.LossTerms != nil {
		terms := e.lossTerms(s, scored)
		for i, term := range append(terms.Experts[:], terms.Shared, terms.Coref) {
			assert.InDelta(t, want.LossTerms[i], s.Item(s.Borrow(term, "a term")), scoreTolerance, "%s: term %d", want.Key, i)
		}
	}
}

func checkGradientNorms(t *testing.T, want expected, gradients map[string][]float32) {
	t.Helper()
	compared := 0
	for name, norm := range want.GradNorms {
		if norm > 1e-4 {
			assert.InEpsilon(t, norm, l2(gradients[name]), 0.01, "%s: %s", want.Key, name)
			compared++
		}
	}
	assert.Positive(t, compared, want.Key)
}

func l2(values []float32) float64 {
	sum := 0.0
	for _, v := range values {
		sum += float64(v) * float64(v)
	}
	return math.Sqrt(sum)
}
