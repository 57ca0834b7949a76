package model_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/categorize"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/model/scoring"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
)

// architectures are those that attend in different ways.
var architectures = []string{"bert", "longformer", "modernbert", "deberta-v2"}

// A narrowModel has random weights, two narrow layers, and all that a head can have.
type narrowModel struct {
	*model.Model
	folder *store.Folder // for its tokenizer
}

func newNarrowModel(tb testing.TB, architecture string) narrowModel {
	tb.Helper()
	folder, err := store.Open(tb.Context(), store.Builtin, store.Watcher{})
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, folder.Close()) })
	c := folder.Source().Config
	c.Encoder, err = encoder.ParseConfig(fmt.Appendf(nil, `{"model_type": %q, "vocab_size": %d, "hidden_size": 32, "num_hidden_layers": 2,
		"num_attention_heads": 4, "intermediate_size": 64, "max_position_embeddings": 4098, "attention_window": 128,
		"relative_attention": true, "share_att_key": true, "norm_rel_ebd": "layer_norm", "pos_att_type": "p2c|c2p", "position_buckets": 32}`,
		architecture, c.Encoder.Vocabulary))
	require.NoError(tb, err)
	if c.Encoder.Banded() {
		c.Segmenter = text.Segmenter{}
	}
	c.Head.Hidden, c.Head.FFNN, c.LinkBias, c.EntityTypes = c.Encoder.Hidden, 16, 0.5, []string{"person", "place"}
	vars := nn.NewVarStore(gotch.CPU)
	tb.Cleanup(vars.Destroy)
	m, err := model.ForTraining(model.Source{Config: c}, vars, 1)
	require.NoError(tb, err)
	return narrowModel{m, folder}
}

// requests has one text for each length, in words of one subword each.
func (m narrowModel) requests(tb testing.TB, lengths ...int) (requests []scoring.Request) {
	tb.Helper()
	passage := strings.Fields("Mary kept the lighthouse . She painted it , and her brother Tom sold his goats to them .")
	for _, length := range lengths {
		windows, err := m.folder.Windower().Windows(tb.Context(), slices.Repeat(passage, length/len(passage)+1)[:length], nil, 4096)
		require.NoError(tb, err)
		require.Len(tb, windows, 1)
		requests = append(requests, scoring.Request{Window: windows[0], Following: 1})
	}
	return requests
}

// cost is that of one batch, on the path that a GPU takes.
func (m narrowModel) cost(tb testing.TB, requests []scoring.Request) (cost tensor.Cost) {
	tb.Helper()
	defer tensor.WithoutKernels()()
	require.NoError(tb, tensor.Run(func(s *tensor.Scope) {
		cost = s.Measure(func(s *tensor.Scope) { m.Predict(tb.Context(), s, encoder.Pass{}, requests...) })
	}))
	return cost
}

// The lengths fall into three groups of segments, and the larger batch has more subwords than a CPU scores as one text.
func TestAGPUsOperationsDoNotGrowWithTheTexts(t *testing.T) {
	for _, architecture := range architectures {
		m := newNarrowModel(t, architecture)
		few := m.requests(t, 3, 40, 150, 420)
		one, some, many := m.cost(t, few[3:]), m.cost(t, few), m.cost(t, slices.Repeat(few, 8))
		assert.Greater(t, one.Operations, int64(100), architecture)
		assert.Equal(t, some.Operations, many.Operations, architecture)
		assert.Equal(t, some.Transfers, many.Transfers, architecture)
		assert.Equal(t, []int64{3, 3}, []int64{one.ReadBacks, many.ReadBacks}, architecture)
		assert.Less(t, many.PeakBytes, 9*some.PeakBytes, architecture)
	}
}

// One text keeps no span, one has recalled mentions, and the segments are of many lengths.
func TestAGPUsPathGivesTheScoresOfTheCPUs(t *testing.T) {
	for _, architecture := range architectures {
		m := newNarrowModel(t, architecture)
		requests := m.requests(t, 30, 1, 400, 12, 150, 90)
		requests[3].OnlyForced = true
		requests[4].Recalled = []scoring.Recalled{{Hidden: slices.Repeat([]float32{1, -2, 0.5}, 32), Score: 1, Words: []string{"Mary"}}}
		require.NoError(t, tensor.Run(func(s *tensor.Scope) {
			want := m.Predict(t.Context(), s, encoder.Pass{}, requests...)
			defer tensor.WithoutKernels()()
			for i, got := range m.Predict(t.Context(), s, encoder.Pass{}, requests...) {
				require.Equal(t, want[i].Spans, got.Spans, architecture)
				assert.InDeltaSlice(t, want[i].Mentions, got.Mentions, 1e-4, architecture)
				assert.InDeltaSlice(t, candidateScores(want[i]), candidateScores(got), 1e-3, architecture)
			}
			assert.Empty(t, m.Predict(t.Context(), s, encoder.Pass{}, requests[3], requests[3])[1].Total.Rows(0, 0))
		}))
	}
}

// candidateScores lists f_a, f_a^T and F of each pair that has a type.
func candidateScores(r scoring.Result) []float32 {
	scores := []float32{}
	for _, matrix := range []scoring.Matrix{r.Shared, r.Expert, r.Total} {
		for i, score := range matrix.Rows(0, len(r.Words)) {
			if r.Types[i] != categorize.None {
				scores = append(scores, score)
			}
		}
	}
	return scores
}

// BenchmarkGPUBatch counts what one batch asks of a GPU, and needs none. The largest batches are full ones.
func BenchmarkGPUBatch(b *testing.B) {
	for _, architecture := range architectures {
		m := newNarrowModel(b, architecture)
		run := func(name string, lengths []int) {
			b.Run(architecture+"/"+name, func(b *testing.B) {
				requests := m.requests(b, lengths...)
				var cost tensor.Cost
				for b.Loop() {
					cost = m.cost(b, requests)
				}
				b.ReportMetric(0, "ns/op") // A CPU's time says nothing of a GPU's.
				b.ReportMetric(float64(cost.Operations), "operations")
				b.ReportMetric(float64(cost.ReadBacks), "reads-back")
				b.ReportMetric(float64(cost.PeakBytes), "peak-bytes")
			})
		}
		run("2_passages", slices.Repeat([]int{60}, 2))
		run("256_passages", slices.Repeat([]int{60}, 256))
		run("2_articles", slices.Repeat([]int{800}, 2))
		run("20_articles", slices.Repeat([]int{800}, 20))
		run("a_full_window_and_190_passages", append(slices.Repeat([]int{60}, 190), 4090))
	}
}
