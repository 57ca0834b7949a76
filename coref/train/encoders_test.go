package train

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"

	"lingmess/coref"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
	"lingmess/internal/testutil/saved"
	"lingmess/internal/text"
)

// A tinyEncoder has a fresh head, and what transformers computed with the encoder.
type tinyEncoder struct {
	dir           string
	windows       []text.Window
	hidden, probe []float32
	gradients     map[string][]float32
}

func forEachTinyEncoder(t *testing.T, test func(t *testing.T, e tinyEncoder)) {
	t.Helper()
	for _, name := range testutil.TinyEncoders {
		t.Run(name, func(t *testing.T) {
			source := testutil.TinyEncoder(t, name)
			expected := saved.Weights(t, filepath.Join(source, "expected"))
			e := tinyEncoder{dir: t.TempDir(), hidden: expected["hidden"], probe: expected["probe"], gradients: map[string][]float32{}}
			for name, values := range expected {
				if weight, ok := strings.CutPrefix(name, "gradient."); ok {
					e.gradients[weight] = values
				}
			}
			ids := expected["ids"]
			for _, length := range expected["segments"] {
				var w text.Window
				for range int(length) {
					w.IDs, ids = append(w.IDs, int32(ids[0])), ids[1:]
				}
				e.windows = append(e.windows, w)
			}
			c := tinyConfig(t)
			c.From = source
			start := startTrainer(t, c)
			require.NoError(t, start.folder.Save(e.dir, store.Contents{Variables: start.weights()}))
			test(t, e)
		})
	}
}

// encode returns the hidden states of all windows from one pass, and goes backward if the model can learn.
func (e tinyEncoder) encode(t *testing.T, m *model.Model, pass encoder.Pass) (values []float32) {
	t.Helper()
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		s.RecordGradients(true)
		hidden := s.Cat(0, m.Encode(t.Context(), s, e.windows, pass)...)
		if values = tensor.Values[float32](s, hidden); hidden.RequiresGrad() {
			s.Backward(s.Sum(s.Mul(hidden, tensor.Of(s, hidden.Device(), e.probe, hidden.Shape()...))))
		}
	}))
	return values
}

func requireGradients(t *testing.T, want, got map[string][]float32, what string) {
	t.Helper()
	require.ElementsMatch(t, slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(got)), what)
	for name := range want {
		require.InDeltaSlice(t, want[name], got[name], 1e-4, "%s: %s", what, name)
	}
}

func TestEncoderParityWithTransformers(t *testing.T) {
	forEachTinyEncoder(t, func(t *testing.T, e tinyEncoder) {
		for _, device := range testDevices(t) {
			require.InDeltaSlice(t, e.hidden, e.encode(t, loadForInference(t, e.dir, device), encoder.Pass{}), hiddenTolerance, "inference")
			_, m, vars := loadModel(t, e.dir, device)
			for what, pass := range map[string]encoder.Pass{
				"training":          {},
				"recomputing":       {Recompute: true},
				"unfused attention": {AttentionDropout: tensor.Dropout{Rate: 1e-12}}, // It drops nothing.
			} {
				require.InDeltaSlice(t, e.hidden, e.encode(t, m, pass), hiddenTolerance, what)
				requireGradients(t, e.gradients, takeGradients(t, vars), what)
			}
		}
	})
}

func TestOnlyWhatLearnsGetsAGradient(t *testing.T) {
	forEachTinyEncoder(t, func(t *testing.T, e tinyEncoder) {
		folder, m, vars := loadModel(t, e.dir, gotch.CPU)
		for frozen := 1; frozen <= folder.Config.Encoder.Layers; frozen++ {
			learning := maps.Clone(e.gradients)
			maps.DeleteFunc(learning, func(name string, _ []float32) bool { return folder.Network().Below(frozen, name) })
			require.InDeltaSlice(t, e.hidden, e.encode(t, m, encoder.Pass{Fixed: frozen}), hiddenTolerance)
			requireGradients(t, learning, takeGradients(t, vars), "frozen")
		}
	})
}

func TestRecomputingRepeatsEachEncodersDropout(t *testing.T) {
	forEachTinyEncoder(t, func(t *testing.T, e tinyEncoder) {
		_, m, vars := loadModel(t, e.dir, gotch.CPU)
		for _, pass := range []encoder.Pass{{Dropout: tensor.Dropout{Rate: 0.2}}, {AttentionDropout: tensor.Dropout{Rate: 0.2}}} {
			hidden, gradients := e.encode(t, m, pass), takeGradients(t, vars)
			assert.Greater(t, relativeError(t, e.hidden, hidden), 0.02)
			pass.Recompute = true
			assert.InDeltaSlice(t, hidden, e.encode(t, m, pass), hiddenTolerance)
			requireGradients(t, gradients, takeGradients(t, vars), "recomputing")
		}
	})
}

func TestLowerPrecisionsKeepParityRoughly(t *testing.T) {
	forEachTinyEncoder(t, func(t *testing.T, e tinyEncoder) {
		folder, err := store.Open(t.Context(), e.dir, store.Watcher{})
		require.NoError(t, err)
		defer func() { require.NoError(t, folder.Close()) }()
		for _, dtype := range []tensor.DType{tensor.Int8, tensor.BFloat16} {
			m, err := model.ForInference(folder.Source(), tensor.CPU, dtype)
			require.NoError(t, err)
			assert.Less(t, relativeError(t, e.hidden, e.encode(t, m, encoder.Pass{BFloat16: dtype == tensor.BFloat16})), 0.05, dtype)
			m.Close()
		}
	})
}

func TestEachEncoderTrainsAndResolves(t *testing.T) {
	for _, name := range testutil.TinyEncoders {
		for options, set := range map[string]func(c *Config){
			"cues and recomputing": func(c *Config) { c.Cues, c.Recompute = true, true },
			"one layer":            func(c *Config) { c.Layers, c.Experts = 1, new(false) },
			"low precision":        func(c *Config) { c.Freeze, c.FrozenInt8, c.BFloat16, c.AttentionDropout = 1, true, true, 0.1 },
		} {
			t.Run(name+" with "+options, func(t *testing.T) {
				c := tinyConfig(t)
				c.From, c.Train, c.Epochs = testutil.TinyEncoder(t, name), c.Train[:2], 2
				set(&c)
				_, err := Run(t.Context(), c)
				require.NoError(t, err)

				folder, _, _ := loadModel(t, c.Out, gotch.CPU)
				before, compared := saved.Weights(t, c.From), 0
				for name, after := range saved.Weights(t, c.Out) {
					// A key's bias adds the same to all of a query's scores, so it has no gradient.
					if network := folder.Network(); network.InEncoder(name) && !strings.HasSuffix(name, "key.bias") {
						require.Contains(t, before, name, "transformers has no such weight")
						assert.Equal(t, network.Below(c.Freeze, name), slices.Equal(before[name], after), name)
						compared++
					}
				}
				assert.Positive(t, compared)

				exported := t.TempDir()
				_, err = coref.Export(t.Context(), c.Out, exported, coref.ExportOptions{Int8: true})
				require.NoError(t, err)
				r, err := coref.Load(t.Context(), exported, coref.WithThreads(1))
				require.NoError(t, err)
				_, err = r.Resolve(t.Context(), strings.Repeat("Ida lost her key. ", 150))
				require.NoError(t, err)
				require.NoError(t, r.Close())
			})
		}
	}
}
