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

	"lingmess/coref/corpus"
	"lingmess/internal/link"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/model/scoring"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
)

// advance links the next window of each reading, after one pass over them all.
func advance(t *testing.T, s *tensor.Scope, m *model.Model, readings ...*link.Reading) {
	t.Helper()
	var requests []scoring.Request
	for _, reading := range readings {
		requests = append(requests, reading.Next())
	}
	for i, scores := range m.Predict(t.Context(), s, encoder.Pass{}, requests...) {
		readings[i].Link(scores)
	}
}

func allScores(r *link.Reading) (scores []float32) {
	for i, span := range r.Spans {
		scores = append(scores, span.Score)
		for _, pair := range r.Candidates(i) {
			scores = append(scores, pair.Shared, pair.Expert)
		}
	}
	return scores
}

func TestANameReturnsAfter20000Words(t *testing.T) {
	folder, err := store.Open(t.Context(), store.Builtin, store.Watcher{})
	require.NoError(t, err)
	vars := nn.NewVarStore(gotch.CPU)
	defer vars.Destroy()
	m, err := model.ForTraining(folder.Source(), vars, 0)
	require.NoError(t, err)
	require.NoError(t, folder.Close())

	words := strings.Fields("Margaret Holloway lived by the sea . She kept bees , and she sold their honey .")
	names := strings.Fields("Peter Samuel George Henry Arthur Daniel Victor Oscar Martin Walter Simon")
	towns := strings.Fields("Leeds Oslo Lima Cairo Boston Madrid Dublin")
	for i := 0; len(words) < 20_100; i++ {
		words = append(words, strings.Fields(fmt.Sprintf("%s drove to %s with %d boxes . He left them at the station and went home .",
			names[i%len(names)], towns[i%len(towns)], i))...)
	}
	first, again := corpus.Span{0, 1}, corpus.Span{len(words) + 2, len(words) + 3}
	words = append(words, strings.Fields("In spring Margaret Holloway came back . She had lost her bees .")...)
	windows, err := folder.Windower().Windows(t.Context(), words, nil, 1024)
	require.NoError(t, err)

	reading := link.NewReading(windows)
	for range windows {
		require.NoError(t, tensor.Run(func(s *tensor.Scope) { advance(t, s, m, reading) }))
	}
	require.Greater(t, len(windows), 20)
	assert.True(t, slices.ContainsFunc(reading.Clusters(false), func(cluster []corpus.Span) bool {
		return slices.Contains(cluster, first) && slices.Contains(cluster, again)
	}))
}

// The built-in model has cues, and the golden one a sliding window.
func TestABatchWaitsForAGPUThreeTimes(t *testing.T) {
	defer tensor.WithoutKernels()()
	const passage = "Mara Voss kept the lighthouse . She painted it , and her brother Tom sold his goats to them . "
	for name, mostUploads := range map[string]int64{store.Builtin: 25, testutil.Golden(): 14} {
		folder, err := store.Open(t.Context(), name, store.Watcher{})
		require.NoError(t, err)
		m, err := model.ForInference(folder.Source(), tensor.CPU, tensor.Float32)
		require.NoError(t, err)
		t.Cleanup(m.Close)

		// lastBatch counts the copies for the last window of some documents, and checks that all are read as if alone.
		lastBatch := func(documents, passages int) (last tensor.Transfers) {
			windows, err := folder.Windower().Windows(t.Context(), strings.Fields(strings.Repeat(passage, passages)), nil, 128)
			require.NoError(t, err)
			readings := make([]*link.Reading, 1+documents)
			for i := range readings {
				readings[i] = link.NewReading(windows)
				readings[i].Keep = link.Best(0, nil)
			}
			alone, together := readings[0], readings[1:]
			require.NoError(t, tensor.Run(func(s *tensor.Scope) {
				for i := range windows {
					require.Equal(t, i > 0, len(alone.Next().Recalled) > 0)
					advance(t, s, m, alone)
					last = tensor.CountTransfers(func() { advance(t, s, m, together...) })
					assert.EqualValues(t, 3, last.ReadBacks, "%s: %d documents", name, documents)
				}
			}))
			for _, r := range together {
				assert.InDeltaSlice(t, allScores(alone), allScores(r), 1e-2, name)
			}
			return last
		}
		assert.LessOrEqual(t, lastBatch(1, 1).Uploads, mostUploads, name)
		assert.LessOrEqual(t, lastBatch(8, 1).Uploads, mostUploads, name)
		assert.LessOrEqual(t, lastBatch(3, 7).Uploads, mostUploads, name)
		assert.LessOrEqual(t, lastBatch(30, 3).Uploads, mostUploads, "%s: more subwords than a CPU scores as one text", name)
		require.NoError(t, folder.Close())
	}
}

func TestAPassBetweenTheLayersOfAnotherChangesNeither(t *testing.T) {
	folder := openGolden(t, store.Extensions{})
	m, err := model.ForInference(folder.Source(), tensor.CPU, tensor.Float32)
	require.NoError(t, err)
	defer m.Close()
	totals := func(sentences int, between func()) (scores []float32) {
		windows, err := folder.Windower().Windows(t.Context(), strings.Fields(strings.Repeat("She kept the bees . ", sentences)), nil, 512)
		require.NoError(t, err)
		require.NoError(t, tensor.Run(func(s *tensor.Scope) {
			result := m.Predict(t.Context(), s, encoder.Pass{BetweenLayers: between}, scoring.Request{Window: windows[0]})[0]
			scores = result.Total.Rows(0, len(result.Spans))
		}))
		return scores
	}
	var inner []float32
	assert.Equal(t, totals(12, nil), totals(12, func() { inner = totals(2, nil) }))
	assert.Equal(t, totals(2, nil), inner)
}
