package train

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/internal/store"
)

// fineTuningConfig starts from a tuned model that knows its dev documents, and singletons, by heart.
func fineTuningConfig(t *testing.T) Config {
	t.Helper()
	first := tinyConfig(t)
	first.Train, first.Cues, first.Epochs, first.ExpertLoss, first.SeparateMentions, first.MentionLoss = first.Train[:3], true, 30, new(false), new(true), new(4.0)
	first.Train[0].Clusters = append(first.Train[0].Clusters, []corpus.Span{{1, 1}}, []corpus.Span{{4, 4}})
	_, err := Run(t.Context(), first)
	require.NoError(t, err)

	c := DefaultConfig()
	c.Train, c.Dev, c.From, c.Out, c.Devices, c.Threads = tinyConfig(t).Train[3:], first.Train, t.TempDir(), t.TempDir(), "cpu", 1
	_, err = coref.Export(t.Context(), first.Out, c.From, coref.ExportOptions{LinkBias: new(0.25), Temperature: new(1.5)})
	require.NoError(t, err)
	return c
}

func TestFineTuning(t *testing.T) {
	start := fineTuningConfig(t)

	t.Run("keeps what the model knows", func(t *testing.T) {
		c := start
		c.Out, c.Dev, c.HoldOut, c.Epochs = t.TempDir(), nil, 0, 1
		result, err := Run(t.Context(), c)
		require.NoError(t, err)
		assert.Equal(t, [2]float64{0.25, 1.5}, [2]float64{result.LinkBias, result.Temperature})
		before, _, _ := loadModel(t, c.From, testDevices(t)[0])
		after, _, _ := loadModel(t, c.Out, testDevices(t)[0])
		require.True(t, before.Config.Extensions.Singletons)
		assert.Equal(t, before.Config.Extensions, after.Config.Extensions)
	})

	t.Run("fits only the settings that were left alone", func(t *testing.T) {
		c := start
		c.Out = t.TempDir()
		fit := startTrainer(t, c)
		assert.InEpsilon(t, leastRateShare*defaultHeadLR, fit.HeadLR, 1e-9)
		assert.False(t, *fit.ExpertLoss)
		c.MentionLoss, c.HeadLR, c.ExpertLoss = new(2.0), defaultHeadLR, new(true)
		fit = startTrainer(t, c)
		assert.Equal(t, []any{defaultHeadLR, true, 2.0, true}, []any{fit.HeadLR, *fit.ExpertLoss, *fit.MentionLoss, *fit.SeparateMentions})
	})

	t.Run("holds documents out where there is no dev set", func(t *testing.T) {
		c := start
		c.Out, c.Train, c.Dev = t.TempDir(), slices.Concat(c.Dev, c.Dev), nil
		for i, doc := range c.Train {
			c.Train[i] = new(*doc)
		}
		split := startTrainer(t, c)
		require.Len(t, split.Dev, 1)
		assert.Len(t, split.Train, 5)
		assert.False(t, slices.Contains(split.Train, split.Dev[0]))

		c.Epochs, c.LR, c.HeadLR, c.BatchTokens = 1, 0.1, 0.1, 1
		result, err := Run(t.Context(), c)
		require.NoError(t, err)
		assert.Zero(t, result.BestStep)
		assert.Equal(t, weightsIn(t, c.From), weightsIn(t, c.Out))

		c.Out, c.Train = t.TempDir(), c.Train[:leastToHoldOut-1]
		assert.Empty(t, startTrainer(t, c).Dev)
	})

	t.Run("never leaves a worse model", func(t *testing.T) {
		c := start
		c.Out, c.Epochs, c.LR, c.HeadLR, c.BatchTokens = t.TempDir(), 2, 0.1, 0.1, 1
		var scores []float64
		c.Progress = func(p Progress) {
			if p.Dev != nil {
				scores = append(scores, p.Dev.CoNLL)
			}
		}
		result, err := Run(t.Context(), c)
		require.NoError(t, err)
		require.Len(t, scores, 3)
		require.Less(t, slices.Max(scores[1:]), scores[0])
		assert.Zero(t, result.BestStep)
		assert.Equal(t, scores[0], result.Start.CoNLL)
		assert.GreaterOrEqual(t, result.Dev.CoNLL, scores[0])
		assert.Equal(t, weightsIn(t, c.From), weightsIn(t, c.Out))
	})

	t.Run("resumes", func(t *testing.T) {
		c := start
		c.Out, c.Epochs, c.BatchTokens = t.TempDir(), 2, 200
		checkResuming(t, c)
	})
}

// The folder was saved by the first release, after two steps from a coreference model at that release's defaults.
// It must never be remade.
func TestAFineTuningOfFormatVersion1ResumesWithItsOwnDefaults(t *testing.T) {
	c := DefaultConfig()
	c.Train, c.Out, c.BatchTokens, c.MaxSteps, c.Threads, c.Resume = tinyConfig(t).Train, t.TempDir(), 200, 4, 1, true
	c.Dev = c.Train
	require.NoError(t, os.CopyFS(c.Out, os.DirFS(filepath.Join("testdata", "format-1-fine-tuning"))))
	losses := map[int]float64{}
	c.Progress = func(p Progress) { losses[p.Step] = p.Loss }
	_, err := Run(t.Context(), c)
	require.NoError(t, err)
	assert.InDeltaMapValues(t, map[int]float64{3: 10.6304, 4: 9.8798}, losses, 1e-3, "the losses in that release")
}

func TestTuningFindsTheBestBiasAndTheTrueTemperature(t *testing.T) {
	const trueTemperature = 2
	tuning, best, err := chooseTuning(store.Tuning{LinkBias: 1}, func(tuning store.Tuning) (evaluation, error) {
		e, random := evaluation{Result: score.Result{CoNLL: 0.6 - math.Abs(tuning.LinkBias+0.5)/100}}, rand.New(rand.NewPCG(1, 1))
		for range 5000 {
			odds := 6 * random.Float64()
			right := random.Float64() < 1/(1+math.Exp(-odds/trueTemperature))
			e.links = append(e.links, judgedLink{1 / (1 + math.Exp(-odds/max(1, tuning.Temperature))), right})
		}
		return e, nil
	})
	require.NoError(t, err)
	assert.Equal(t, -0.5, tuning.LinkBias)
	assert.InDelta(t, trueTemperature, tuning.Temperature, 0.2)
	assert.Equal(t, 0.6, best.CoNLL)
}
