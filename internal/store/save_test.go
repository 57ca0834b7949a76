package store

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/store/weights"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
)

func TestAFailedSaveKeepsTheOldModel(t *testing.T) {
	dir := t.TempDir()
	old := open(t, testutil.Golden())
	save(t, old, dir)

	other := open(t, filepath.Join(testutil.Golden(), "..", "fcoref-distilbert"))
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		unwritable := tensor.Variable{Name: "weight", Tensor: s.Full(tensor.CPU, tensor.Float32, math.NaN(), 64, 64)}
		assert.ErrorContains(t, other.Save(dir, Contents{Variables: []tensor.Variable{unwritable}, Encoding: weights.Int8}), "NaN")
	}))
	kept := open(t, dir)
	assert.Equal(t, old.Config.Encoder, kept.Config.Encoder)
	save(t, kept, t.TempDir())

	require.NoError(t, RemoveWeights(dir))
	assert.False(t, HasWeights(dir))
}

func TestAFolderHasOneWriter(t *testing.T) {
	dir, model := filepath.Join(t.TempDir(), "out"), open(t, testutil.Golden())
	unlock, err := Lock(dir)
	require.NoError(t, err)
	_, err = Lock(dir)
	assert.ErrorIs(t, err, ErrLocked)
	unlock()
	assert.NoDirExists(t, dir, "nothing was written")

	save(t, model, dir)
	assert.NoFileExists(t, filepath.Join(dir, lockFile))
}
