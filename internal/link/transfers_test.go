package link

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/model/encoder"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
)

// The built-in model has cues, and the golden one a sliding window.
func TestABatchWaitsForAGPUThreeTimes(t *testing.T) {
	defer tensor.WithoutKernels()()
	const passage = "Mara Voss kept the lighthouse . She painted it , and her brother Tom sold his goats to them . "
	for name, mostUploads := range map[string]int64{store.Builtin: 24, testutil.Golden(): 14} {
		folder, err := store.Open(t.Context(), name, nil)
		require.NoError(t, err)
		m, err := folder.BuildForInference(tensor.CPU, tensor.Float32)
		require.NoError(t, err)
		t.Cleanup(m.Close)

		// lastBatch counts the copies for the last window of some documents, and checks that all are read as if alone.
		lastBatch := func(documents, passages int) (last tensor.Transfers) {
			windows, err := folder.Windows(t.Context(), strings.Fields(strings.Repeat(passage, passages)), nil, 128)
			require.NoError(t, err)
			readings := make([]*Reading, 1+documents)
			for i := range readings {
				readings[i] = NewReading(windows)
				readings[i].KeepPairs = true
			}
			alone, together := readings[0], readings[1:]
			require.NoError(t, tensor.Run(func(s *tensor.Scope) {
				for range windows {
					Advance(t.Context(), s, m, encoder.Pass{}, alone)
					last = tensor.CountTransfers(func() { Advance(t.Context(), s, m, encoder.Pass{}, together...) })
					assert.EqualValues(t, 3, last.ReadBacks, "%s: %d documents", name, documents)
				}
			}))
			require.Equal(t, len(windows) > 1, len(alone.memory.mentions) > 0)
			for _, r := range together {
				assert.InDeltaSlice(t, allScores(alone), allScores(r), 1e-2, name)
			}
			return last
		}
		assert.LessOrEqual(t, lastBatch(1, 1).Uploads, mostUploads, name)
		assert.LessOrEqual(t, lastBatch(8, 1).Uploads, mostUploads, name)
		assert.LessOrEqual(t, lastBatch(3, 7).Uploads, mostUploads, name)
		assert.LessOrEqual(t, lastBatch(30, 3).Uploads, 2*mostUploads, "%s: more subwords than are scored as one text", name)
		require.NoError(t, folder.Close())
	}
}

func allScores(r *Reading) (scores []float32) {
	for i, span := range r.Spans {
		scores = append(scores, slices.Concat([]float32{span.Score}, r.rows[i].shared, r.rows[i].expert)...)
	}
	return scores
}
