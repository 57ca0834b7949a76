package train

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/testutil"
)

func writeRecipe(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), recipeFile)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestTheSavedRecipeRepeatsTheRun(t *testing.T) {
	c := tinyConfig(t)
	c.Train, c.TrainFiles, c.MaxSteps, c.Seed, c.Cues = nil, []string{testutil.Sample()}, 2, 7, true
	c.ExpertLoss, c.GoldSpans, c.Clip, c.HeadDropout = new(false), false, 0, 0.3
	mustRun(t, c)
	c.Resume, c.MaxSteps, c.From = true, 2, "no longer needed"
	mustRun(t, c)

	again, err := ReadRecipe(filepath.Join(c.Out, recipeFile))
	require.NoError(t, err)
	again.Out, again.Devices, again.Threads = t.TempDir(), c.Devices, c.Threads
	mustRun(t, again)
	assert.Equal(t, weightsIn(t, c.Out), weightsIn(t, again.Out))
}

func TestARecipeChangesOnlyWhatItNames(t *testing.T) {
	got, err := ReadRecipe(writeRecipe(t, "\ufeff# Mine.\r\nlr = 1e-5\r\ndropout = 0\r\nmention-loss = 0\r\ncheckpoint-every = '1m'\r\n"))
	require.NoError(t, err)
	want := DefaultConfig()
	want.LR, want.EncoderDropout, want.HeadDropout, want.MentionLoss, want.CheckpointEvery = 1e-5, 0, 0, new(0.0), time.Minute
	assert.Equal(t, want, got)

	for text, message := range map[string]string{"head_lr = 1": `no setting "head_lr"`, "\nepochs = 'ten'": "line 2", "out = 'x'": `no setting "out"`} {
		_, err := ReadRecipe(writeRecipe(t, text))
		assert.ErrorContains(t, err, message)
	}
}

func TestARunReplacesNoFileOfTheUsers(t *testing.T) {
	for _, name := range []string{recipeFile, "config.json"} {
		c := tinyConfig(t)
		path := filepath.Join(c.Out, name)
		require.NoError(t, os.WriteFile(path, []byte("# Mine."), 0o600))
		_, err := Run(t.Context(), c)
		assert.ErrorContains(t, err, name)
		kept, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, "# Mine.", string(kept))
	}
}
