package train

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/ts"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/train/internal/curves"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
)

// tinyConfig trains a new head on a tiny encoder, in a few steps an epoch.
func tinyConfig(tb testing.TB) Config {
	tb.Helper()
	docs, err := corpus.ReadAll(testutil.Sample())
	require.NoError(tb, err)
	c := DefaultConfig()
	c.Train, c.From, c.Out, c.Devices, c.Threads = docs, testutil.Encoder(tb), tb.TempDir(), "cpu", 1
	c.FFNNSize, c.Epochs, c.BatchTokens, c.LR, c.HeadLR = 16, 3, 200, 5e-3, 1e-2
	return c
}

func startTrainer(tb testing.TB, c Config) *trainer {
	tb.Helper()
	t := &trainer{Config: c}
	tb.Cleanup(t.close)
	require.NoError(tb, t.start(tb.Context()))
	t.unlock() // Tests go on to use the same folder.
	return t
}

func weightsIn(t *testing.T, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, store.WeightsFile))
	require.NoError(t, err)
	return data
}

func valuesOf(t *testing.T, variables []tensor.Variable) map[string][]float32 {
	t.Helper()
	all := map[string][]float32{}
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		for _, v := range variables {
			all[v.Name] = tensor.Values[float32](s, s.Detach(v.Tensor))
		}
	}))
	return all
}

func TestTrainingLearnsAndKeepsTheBestModel(t *testing.T) {
	for _, head := range []struct{ experts, cues bool }{{true, false}, {false, false}, {true, true}} {
		c := tinyConfig(t)
		c.Train, c.Cues = c.Train[:3], head.cues
		c.Dev, c.Epochs, c.Experts, c.EncoderDropout, c.HeadDropout = c.Train, 60, &head.experts, 0, 0
		var scores []float64
		var bestWeights []byte
		c.Progress = func(p Progress) {
			if p.Dev != nil {
				if scores = append(scores, p.Dev.CoNLL); p.Best {
					bestWeights = weightsIn(t, c.Out)
				}
			}
		}
		result, err := Run(t.Context(), c)
		require.NoError(t, err)
		require.Len(t, scores, 60)
		assert.Less(t, scores[0], 0.3)
		assert.Greater(t, result.Dev.CoNLL, 0.9)
		assert.Equal(t, slices.Max(scores), result.Dev.CoNLL)
		assert.True(t, bytes.Equal(bestWeights, weightsIn(t, c.Out)))

		r, err := coref.Load(t.Context(), c.Out, coref.WithThreads(1))
		require.NoError(t, err)
		doc, err := r.Resolve(t.Context(), "Nora found a bicycle in the shed. It had two flat tires, so she pushed it to town.")
		require.NoError(t, err)
		require.NotEmpty(t, doc.Entities)
		assert.Equal(t, "Nora", doc.Entities[0].Name)
		require.NoError(t, r.Close())
	}
}

func TestResumingGivesTheWeightsOfAnUnbrokenRun(t *testing.T) {
	c := tinyConfig(t)
	checkResuming(t, c)
	c.Out, c.Cues, c.Freeze = t.TempDir(), true, 1
	checkResuming(t, c)
}

func checkResuming(t *testing.T, c Config) {
	t.Helper()
	c.Dev, c.Devices = c.Train[:2], "cpu,cpu"
	want, err := Run(t.Context(), c)
	require.NoError(t, err)
	unbroken := c.Out

	// Stop after every step, so also between an epoch's last step and its evaluation.
	c.Out, c.Resume = t.TempDir(), true
	var got Result
	stops := -1
	for err = context.Canceled; err != nil; stops++ {
		require.ErrorIs(t, err, context.Canceled)
		ctx, cancel := context.WithCancel(t.Context())
		c.Progress = func(Progress) { cancel() }
		got, err = Run(ctx, c)
		cancel()
	}
	assert.GreaterOrEqual(t, stops, want.Steps)
	assert.Equal(t, want, got)
	assert.True(t, bytes.Equal(weightsIn(t, unbroken), weightsIn(t, c.Out)))
	assert.True(t, bytes.Equal(weightsIn(t, filepath.Join(unbroken, checkpointFolder)), weightsIn(t, c.checkpointDir())))

	wantCurves, err := curves.Read(unbroken, want.Steps)
	require.NoError(t, err)
	gotCurves, err := curves.Read(c.Out, want.Steps)
	require.NoError(t, err)
	require.Len(t, gotCurves, want.Steps)
	assert.Equal(t, wantCurves, gotCurves)
	assert.Equal(t, want.Dev, gotCurves[want.BestStep-1].Dev)
	picture, err := os.ReadFile(filepath.Join(c.Out, curves.PictureFile))
	require.NoError(t, err)
	assert.Contains(t, string(picture), "F1 on dev")
}

func TestEachRateMovesItsOwnParameters(t *testing.T) {
	c := tinyConfig(t)
	c.FFNNSize, c.Freeze, c.Warmup, c.WeightDecay, c.Clip = 64, 1, 0, 0, 0
	trainer := startTrainer(t, c)
	before := valuesOf(t, trainer.weights())
	_, err := trainer.step(t.Context())
	require.NoError(t, err)
	after := valuesOf(t, trainer.weights())
	for name, rate := range map[string]float64{ // AdamW's first step is as long as the rate.
		"longformer.embeddings.word_embeddings.weight": 0, "longformer.encoder.layer.0.output.dense.weight": 0,
		"longformer.encoder.layer.1.output.dense.weight": c.LR, "start_mention_mlp.dense.weight": c.HeadLR,
		"antecedent_s2s_all_biases": c.HeadLR, "antecedent_s2s_all_weights": c.HeadLR / 4, "mention_s2e_classifier.weight": c.HeadLR / 4,
	} {
		require.Contains(t, after, name)
		longest := 0.0
		for i, value := range after[name] {
			longest = max(longest, math.Abs(float64(value-before[name][i])))
		}
		assert.InDelta(t, rate, longest, rate/100, name)
	}
}

func TestAnEarlierRunIsNeverLostByAccident(t *testing.T) {
	c := tinyConfig(t)
	c.MaxSteps = 2
	_, err := Run(t.Context(), c)
	require.NoError(t, err)
	saved := weightsIn(t, c.checkpointDir())

	_, err = Run(t.Context(), c)
	assert.ErrorContains(t, err, "holds an earlier run")
	c.Resume, c.Seed = true, 5
	_, err = Run(t.Context(), c)
	assert.ErrorContains(t, err, "its seed was 0 and is now 5")
	c.Seed, c.Train = 0, c.Train[1:]
	_, err = Run(t.Context(), c)
	assert.ErrorContains(t, err, "its training data was 12 documents")
	assert.True(t, bytes.Equal(saved, weightsIn(t, c.checkpointDir())))

	c.Resume, c.Overwrite = false, true
	_, err = Run(t.Context(), c)
	require.NoError(t, err)
	assert.False(t, bytes.Equal(saved, weightsIn(t, c.checkpointDir())))
}

func TestTwoRunsCannotShareAFolder(t *testing.T) {
	c := tinyConfig(t)
	c.MaxSteps = 1
	second := c
	var refusals [2]error
	c.Progress = func(Progress) {
		_, refusals[0] = Run(t.Context(), second)
		_, refusals[1] = coref.Export(t.Context(), testutil.Golden(), c.Out, coref.ExportOptions{Overwrite: true})
	}
	_, err := Run(t.Context(), c)
	require.NoError(t, err)
	assert.ErrorIs(t, refusals[0], store.ErrLocked)
	assert.ErrorIs(t, refusals[1], store.ErrLocked)
}

func TestResumingNoticesThatTheModelHasGone(t *testing.T) {
	c := tinyConfig(t)
	c.MaxSteps, c.Resume = 2, true
	_, err := Run(t.Context(), c)
	require.NoError(t, err)
	want := weightsIn(t, c.Out)
	require.NoError(t, store.RemoveWeights(c.Out))
	_, err = Run(t.Context(), c)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want, weightsIn(t, c.Out)), "the checkpoint has the same step")

	resumed := startTrainer(t, c)
	resumed.state.BestStep = 1
	require.NoError(t, store.RemoveWeights(c.Out))
	assert.ErrorContains(t, resumed.recoverBest(), "has lost the run's best model, that of step 1")
}

func TestAPictureThatCannotBeWrittenDoesNotStopACheckpoint(t *testing.T) {
	c := tinyConfig(t)
	c.MaxSteps = 1
	require.NoError(t, os.MkdirAll(filepath.Join(c.Out, curves.PictureFile, "in the way"), 0o777))
	_, err := Run(t.Context(), c)
	require.NoError(t, err)
	assert.True(t, store.HasWeights(c.checkpointDir()))
}

func TestDroppedAndInt8LayersAreSavedAsTheyShouldBe(t *testing.T) {
	c := unevenBatch(t)
	c.Freeze = 1
	exact, err := startTrainer(t, c).gradients(t.Context())
	require.NoError(t, err)
	c.FrozenInt8 = true
	rounded, err := startTrainer(t, c).gradients(t.Context())
	require.NoError(t, err)
	assert.InEpsilon(t, exact, rounded, 0.02)
	assert.Equal(t, tensor.HasKernels(tensor.CPU), exact != rounded)

	c.Layers, c.MaxSteps = 1, 1
	_, err = Run(t.Context(), c)
	require.NoError(t, err)
	const name = "longformer.encoder.layer.0.output.dense.weight"
	folder, _, vars := loadModel(t, c.Out, gotch.CPU)
	assert.Equal(t, 1, folder.Config.Encoder.Layers)
	assert.Equal(t, valuesOf(t, startTrainer(t, tinyConfig(t)).weights())[name], valuesOf(t, tensor.Variables(vars))[name])
}

func TestNewWeightsDoNotInheritAMentionFloor(t *testing.T) {
	c := tinyConfig(t)
	c.From = testutil.EditedGolden(t, func(config map[string]any) { config["lingmess"] = map[string]any{"mention_floor": -3} })
	c.Dev, c.HoldOut, c.MaxSteps = nil, 0, 1
	_, err := Run(t.Context(), c)
	require.NoError(t, err)
	folder, _, _ := loadModel(t, c.Out, gotch.CPU)
	assert.Zero(t, folder.Config.Extensions.MentionFloor)
}

func TestRanksThatDifferAreRefused(t *testing.T) {
	first := startTrainer(t, tinyConfig(t))
	second := *first
	first.ranks, second.ranks, second.rank = 2, 2, 1
	compare := func() error {
		var theirs []float32
		second.Group = summingGroup(func(values []float32) { theirs = slices.Clone(values) })
		_ = second.compareRanks() // It has heard nothing from the first yet.
		first.Group = summingGroup(func(values []float32) {
			for i := range values {
				values[i] += theirs[i]
			}
		})
		return first.compareRanks()
	}
	require.NoError(t, compare())
	second.state.Step = 5
	assert.ErrorContains(t, compare(), "ranks 0 and 1 differ in their step to start from")
	second.state.Step, second.state.Settings = 0, maps.Clone(first.state.Settings)
	second.state.Settings["lr"] = "0.5"
	assert.ErrorContains(t, compare(), "differ in their lr, which is 0.005 on rank 0")
}

type summingGroup func(values []float32)

func (summingGroup) Rank() int { return 0 }
func (summingGroup) Size() int { return 2 }
func (g summingGroup) Sum(values []float32) error {
	g(values)
	return nil
}

func TestDivergingNamesTheRateToLower(t *testing.T) {
	for field, change := range map[string]func(*Config){
		"LR": func(c *Config) { c.LR = 1e30 }, "HeadLR": func(c *Config) { c.HeadLR, c.BilinearLR = 1e30, 1e-4 }, "BilinearLR": func(c *Config) { c.BilinearLR = 1e30 },
	} {
		c := tinyConfig(t)
		change(&c)
		var log strings.Builder
		c.Logger = slog.New(slog.NewTextHandler(&log, nil))
		_, err := Run(t.Context(), c)
		assert.Contains(t, fmt.Sprint(err, log.String()), "lower "+field+" from 1e+30")
	}
}

// failingGroup runs out of memory on its n-th sum.
type failingGroup struct{ left *int }

func (failingGroup) Rank() int { return 0 }
func (failingGroup) Size() int { return 1 }
func (g failingGroup) Sum([]float32) error {
	if *g.left--; *g.left < 0 {
		return tensor.ErrOutOfMemory
	}
	return nil
}

func TestRunningOutOfMemoryNamesTheCureAndSavesTheWork(t *testing.T) {
	c, left := tinyConfig(t), 1000
	c.Group = failingGroup{&left}
	c.Progress = func(p Progress) {
		if p.Step == 2 {
			left = 0
		}
	}
	_, err := Run(t.Context(), c)
	assert.ErrorContains(t, err, "step 3")
	assert.ErrorContains(t, err, "Recompute")

	c.Group, c.Resume, c.Recompute = nil, true, true
	assert.Equal(t, 2, startTrainer(t, c).state.Step)
}

func TestBadSettingsAndDataAreNamed(t *testing.T) {
	for want, change := range map[string]func(*Config){
		"batch tokens cannot be 0": func(c *Config) { c.BatchTokens = 0 },
		"head dropout cannot be 1": func(c *Config) { c.HeadDropout = 1 },
		"cuda:99":                  func(c *Config) { c.Devices = "cuda:99" },
		"with ffnn size 16":        func(c *Config) { c.From, c.FFNNSize = testutil.Golden(), 8 },
		"has no cues":              func(c *Config) { c.From, c.Cues = testutil.Golden(), true },
		"cannot freeze 99 layers":  func(c *Config) { c.Freeze = 99 },
		"cannot keep 99 layers":    func(c *Config) { c.Layers = 99 },
		"Epochs can be at most":    func(c *Config) { c.Epochs = 1 << 40 },
		"FrozenInt8 needs Freeze":  func(c *Config) { c.FrozenInt8 = true },
		"run on 1000 threads":      func(c *Config) { c.Threads = 1000 },
		"teacher: ":                func(c *Config) { c.Train[0].Clusters, c.Teacher = nil, "./absent" },
		"window of 9999":           func(c *Config) { c.Window = 9999 },
		"no training documents":    func(c *Config) { c.Train = nil },
		"sample.jsonl:2: the doc":  func(c *Config) { c.Train[1].Clusters = nil },
		"sample.jsonl:3: the span": func(c *Config) { c.Train[2].Clusters[0][0][1] = 99 },
	} {
		c := tinyConfig(t)
		change(&c)
		_, err := Run(t.Context(), c)
		assert.ErrorContains(t, err, want)
		assert.NoDirExists(t, c.checkpointDir())
	}
}

func TestLongDocumentsAreCutAndLossesCounted(t *testing.T) {
	c := tinyConfig(t)
	long := &corpus.Document{Tokens: strings.Fields(strings.Repeat("She painted it . ", 300))}
	long.Clusters = [][]corpus.Span{{{0, 0}, {1196, 1196}, {0, 0}, {1, 40}, {2, 1100}}}
	var log strings.Builder
	c.Train, c.Devices, c.Logger = []*corpus.Document{long}, "cpu,cpu", slog.New(slog.NewTextHandler(&log, nil))
	c.Epochs = 1
	learned := 0
	for _, e := range startTrainer(t, c).plan.examples {
		assert.LessOrEqual(t, e.length(), 512)
		learned += len(e.entities)
	}
	assert.Equal(t, 2, learned)
	for _, want := range []string{"1 mentions that repeat", "1 mentions of more than 30", "1 mentions that cross", "leaves some idle"} {
		assert.Contains(t, log.String(), want)
	}
}

func TestMemoryIsFlatOver500Steps(t *testing.T) {
	c := tinyConfig(t)
	c.Epochs, c.MaxSteps, c.BatchTokens = 0, 550, 1
	var handles []int
	var resident []float64
	c.Progress = func(p Progress) {
		if p.Step%500 == 50 {
			handles = append(handles, int(tensor.Live())+len(ts.ExistingTensors)-tensor.Spare())
			resident = append(resident, testutil.ResidentMiB(t))
		}
	}
	_, err := Run(t.Context(), c)
	require.NoError(t, err)
	assert.LessOrEqual(t, handles[1], handles[0])
	assert.Less(t, resident[1]-resident[0], 20.0)
}

// The folder was saved by the first release, after two steps of tinyConfig. It must never be remade.
func TestFormatVersion1Resumes(t *testing.T) {
	c := tinyConfig(t)
	require.NoError(t, os.CopyFS(c.Out, os.DirFS(filepath.Join("testdata", "format-1"))))
	r, err := coref.Load(t.Context(), c.Out)
	require.NoError(t, err)
	require.NoError(t, r.Close())

	c.Resume, c.From = true, "no longer needed"
	resumed := startTrainer(t, c)
	assert.Equal(t, 2, resumed.state.Step)
	require.NoError(t, tensor.Run(func(s *tensor.Scope) { assert.Positive(t, s.Item(s.Sum(resumed.optimizer.variances[0]))) }))
	loss, err := resumed.step(t.Context())
	require.NoError(t, err)
	assert.InDelta(t, 6.121, loss, 1e-2, "the third step's loss in that release")
}
