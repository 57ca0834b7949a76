package coref

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/batch"
	"lingmess/internal/model/scoring"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
)

func TestAFailureInTheModelLeavesTheRestOfItsBatchAlone(t *testing.T) {
	const good, bad = "Mara Voss kept the lighthouse. She painted it every spring.", "Ida left."
	r, err := Load(t.Context(), testutil.Golden(), WithThreads(1))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close()) })
	want, err := r.Resolve(t.Context(), good)
	require.NoError(t, err)

	texts := func(yield func(string, error) bool) { _ = yield(bad, nil) && yield(good, nil) }
	resolve := func(ctx context.Context, text string, score scorer) (resolution, error) {
		return r.resolve(ctx, Input{Text: text}, func(request scoring.Request, use func(scoring.Result)) error {
			if text == bad {
				request.Window.IDs[1] = 1 << 30 // in no vocabulary
			}
			return score(request, use)
		})
	}
	var docs []*Document
	var errs []error
	for resolved, err := range batch.Stream(t.Context(), r.pool, texts, resolve) {
		docs, errs = append(docs, resolved.Document), append(errs, err)
	}
	require.Equal(t, []*Document{nil, want}, docs)
	assert.ErrorIs(t, errs[0], ErrModel)
	assert.NoError(t, errs[1])
}

func TestRunningOutOfMemoryNamesTheDeviceAndTheRemedy(t *testing.T) {
	err := networkError(&batch.PassError{Device: 1, Err: tensor.ErrOutOfMemory})
	assert.ErrorIs(t, err, ErrModel)
	assert.EqualError(t, err, "the model failed on cuda:1: out of memory; a smaller window (WithWindow) needs less")
}
