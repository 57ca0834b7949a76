package train

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/coref"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/store"
	"lingmess/internal/store/weights"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
	"lingmess/internal/text"
)

func adapterConfig(t *testing.T) Config {
	t.Helper()
	c := tinyConfig(t)
	c.LoRARank, c.MaxSteps, c.Warmup, c.LR = 2, 3, 0, 0.05
	return c
}

func mustRun(t *testing.T, c Config) Result {
	t.Helper()
	result, err := Run(t.Context(), c)
	require.NoError(t, err)
	return result
}

func namesIn(t *testing.T, path ...string) []string {
	t.Helper()
	set, err := weights.OpenFile(filepath.Join(path...))
	require.NoError(t, err)
	require.NoError(t, set.Close())
	return set.Names()
}

// hiddenStates are those of a sentence, from the network that trains or from the one that predicts.
func hiddenStates(t *testing.T, dir string, merged bool) (values []float32) {
	t.Helper()
	folder, err := store.Open(t.Context(), dir, store.Watcher{})
	require.NoError(t, err)
	vars := nn.NewVarStore(gotch.CPU)
	defer vars.Destroy()
	folder.Config.Head.FFNN = cmp.Or(folder.Config.Head.FFNN, 1) // A bare encoder has none.
	var m *model.Model
	if merged {
		m, err = model.ForInference(folder.Source(), tensor.CPU, tensor.Float32)
	} else {
		m, err = model.ForTraining(folder.Source(), vars, 0)
	}
	require.NoError(t, errors.Join(err, folder.Close()))
	defer m.Close()
	windows, err := folder.Windower().Windows(t.Context(), strings.Fields("Ida kept the bees , and she sold their honey ."), nil, 128)
	require.NoError(t, err)
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		s.RecordGradients(false)
		values = tensor.Values[float32](s, m.Encode(t.Context(), s, []text.Window{windows[0]}, encoder.Pass{})[0])
	}))
	return values
}

func TestMergedAdaptersGiveWhatTheyGaveInTraining(t *testing.T) {
	encoders := []string{testutil.Encoder(t), filepath.Join(testutil.Golden(), "..", "fcoref-distilbert")}
	for _, name := range testutil.TinyEncoders {
		encoders = append(encoders, testutil.TinyEncoder(t, name))
	}
	for _, from := range encoders {
		c, exported := adapterConfig(t), t.TempDir()
		c.From, c.FFNNSize, c.HoldOut = from, 0, 0
		mustRun(t, c)
		_, err := coref.Export(t.Context(), c.Out, exported, coref.ExportOptions{})
		require.NoError(t, err)
		assert.NoFileExists(t, filepath.Join(exported, "adapter_config.json"))

		trained := hiddenStates(t, c.Out, false)
		assert.Greater(t, relativeError(t, hiddenStates(t, from, false), trained), 0.02, "the adapters have learned")
		assert.Less(t, relativeError(t, trained, hiddenStates(t, c.Out, true)), 1e-4, from)
		assert.Less(t, relativeError(t, trained, hiddenStates(t, exported, true)), 1e-4, from)
	}
}

func TestOnlyAdaptersAndTheHeadAreSaved(t *testing.T) {
	c := adapterConfig(t)
	c.Freeze = 1
	mustRun(t, c)
	for _, name := range namesIn(t, c.Out, store.WeightsFile) {
		assert.NotContains(t, name, "longformer")
	}
	adapters := namesIn(t, c.Out, "adapter_model.safetensors")
	assert.Len(t, adapters, 2*6)
	assert.Contains(t, adapters, "base_model.model.encoder.layer.1.attention.self.query.lora_A.weight")
}

func TestARunOfAdaptersResumes(t *testing.T) {
	c := adapterConfig(t)
	c.MaxSteps, c.Epochs, c.Freeze, c.FrozenInt8 = 0, 1, 1, true
	checkResuming(t, c)

	c = tinyConfig(t)
	c.MaxSteps = 1
	mustRun(t, c)
	c.Resume, c.LoRARank = true, 2
	_, err := Run(t.Context(), c)
	assert.ErrorContains(t, err, "trained without adapters")
}

func TestAdaptersGetOneGradientHoweverItIsTaken(t *testing.T) {
	first := adapterConfig(t)
	mustRun(t, first) // At first B is 0, and so is the gradient of A.
	c := unevenBatch(t)
	c.From, c.HoldOut = first.Out, 0
	ofAdapters := func(c Config) []float32 {
		trainer := startTrainer(t, c)
		_, err := trainer.gradients(t.Context())
		require.NoError(t, err)
		gradients := takeGradients(t, trainer.replicas.Store(0))
		for name := range gradients {
			if !strings.Contains(name, "layer.0.") { // These come through all the layers above.
				delete(gradients, name)
			}
		}
		require.Len(t, gradients, 2*6)
		return flatten(gradients)
	}
	want := ofAdapters(c)
	for name, way := range map[string]struct {
		change    func(*Config)
		tolerance float64
	}{
		"two devices": {func(c *Config) { c.Devices = "cpu,cpu" }, 1e-4},
		"recomputed":  {func(c *Config) { c.Recompute = true }, 1e-4},
		"bfloat16":    {func(c *Config) { c.BFloat16 = true }, 0.2},
		"int8":        {func(c *Config) { c.FrozenInt8 = true }, 0.2},
	} {
		changed := c
		way.change(&changed)
		assert.Less(t, relativeError(t, want, ofAdapters(changed)), way.tolerance, name)
	}
}

func TestAdaptersGrowAndNeverLoseWhatTheyKnow(t *testing.T) {
	first := adapterConfig(t)
	first.Freeze = 1
	mustRun(t, first)
	for asked, rank := range map[int]int{0: 2, 1: 2, 4: 4} {
		c := tinyConfig(t)
		c.From, c.LoRARank = first.Out, asked
		trainer := startTrainer(t, c)
		assert.Equal(t, [2]int{rank, 1}, [2]int{trainer.LoRARank, trainer.Freeze})
		require.NoError(t, trainer.keepBest(nil))
		assert.Less(t, relativeError(t, hiddenStates(t, first.Out, true), hiddenStates(t, c.Out, true)), 1e-5)
	}
}

func TestAdaptersNeedTheirOwnBase(t *testing.T) {
	c := adapterConfig(t)
	mustRun(t, c)

	onItself := c
	onItself.Out, onItself.Overwrite = c.From, true
	_, err := Run(t.Context(), onItself)
	assert.ErrorContains(t, err, "must be another folder")

	changed := weightsIn(t, c.From)
	changed[len(changed)-4]++
	require.NoError(t, os.WriteFile(filepath.Join(c.From, store.WeightsFile), changed, 0o600))
	_, err = coref.Load(t.Context(), c.Out)
	assert.ErrorContains(t, err, c.From+" is not the encoder that its adapters were trained on")

	require.NoError(t, os.RemoveAll(c.From))
	_, err = coref.Load(t.Context(), c.Out)
	assert.ErrorContains(t, err, "its adapters apply to "+c.From+", which cannot be opened")
}

func TestAdaptersOfTheBuiltinModelKeepACopyOfIt(t *testing.T) {
	c := tinyConfig(t)
	c.From, c.FFNNSize, c.LoRARank, c.Freeze, c.MaxSteps, c.HoldOut, c.LR, c.HeadLR = "builtin", 0, 2, 11, 1, 0, 0, 0
	mustRun(t, c)
	assert.Contains(t, namesIn(t, c.Out, "base_model.safetensors"), "bert.embeddings.word_embeddings.weight")
	assert.Less(t, relativeError(t, hiddenStates(t, "builtin", true), hiddenStates(t, c.Out, true)), 0.05)
}

// format2Config is that of the folder format-2, whose adapters apply to the golden model's encoder.
func format2Config(t *testing.T) Config {
	t.Helper()
	c := adapterConfig(t)
	c.FFNNSize, c.MaxSteps, c.Freeze = 8, 4, 1
	typed(c.Train, "lead", "extra")
	return c
}

// The folder was saved by the first release of format version 2, after two steps. It must never be remade.
func TestFormatVersion2Resumes(t *testing.T) {
	c := format2Config(t)
	require.NoError(t, os.CopyFS(c.Out, os.DirFS(filepath.Join("testdata", "format-2"))))
	assert.Equal(t, []string{"extra", "lead"}, typesIn(t, c.Out))
	r, err := coref.Load(t.Context(), c.Out)
	require.NoError(t, err)
	require.NoError(t, r.Close())

	c.Resume, c.From, c.LoRARank = true, "no longer needed", 0
	losses := map[int]float64{}
	c.Progress = func(p Progress) { losses[p.Step] = p.Loss }
	mustRun(t, c)
	assert.InDeltaMapValues(t, map[int]float64{3: 13.2313, 4: 10.6283}, losses, 1e-2, "the losses in that release")
}
