package train

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/internal/model"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/parallel"
)

var silent = slog.New(slog.DiscardHandler)

// testDevices is the CPU, or what `make gpu-check` names.
func testDevices(tb testing.TB) []gotch.Device {
	tb.Helper()
	devices, err := parallel.ParseDevices(cmp.Or(os.Getenv("LINGMESS_TEST_DEVICES"), "cpu"))
	require.NoError(tb, err)
	return slices.Compact(devices)
}

func loadModel(tb testing.TB, dir string, device gotch.Device) (*store.Folder, *model.Model, *nn.VarStore) {
	tb.Helper()
	folder, err := store.Open(tb.Context(), dir, store.Watcher{})
	require.NoError(tb, err)
	vars := nn.NewVarStore(device)
	tb.Cleanup(vars.Destroy)
	m, err := model.ForTraining(folder.Source(), vars, 0)
	require.NoError(tb, err)
	tb.Cleanup(m.Close)
	require.NoError(tb, folder.Close())
	return folder, m, vars
}

// takeGradients returns a store's gradients under the names of a weights file, and clears them.
func takeGradients(tb testing.TB, vars *nn.VarStore) map[string][]float32 {
	tb.Helper()
	gradients := map[string][]float32{}
	require.NoError(tb, tensor.Run(func(s *tensor.Scope) {
		for _, v := range tensor.Variables(vars) {
			if gradient := s.Grad(v.Tensor); gradient.Defined() {
				names := tensor.PartNames(v.Name)
				for i, part := range s.Chunk(gradient, 0, len(names)) {
					gradients[names[i]] = tensor.Values[float32](s, part)
				}
				s.SetGrad(v.Tensor, tensor.Tensor{})
			}
		}
	}))
	return gradients
}

func readJSONLines[T any](tb testing.TB, path ...string) (lines []T) {
	tb.Helper()
	file, err := os.Open(filepath.Join(path...))
	require.NoError(tb, err)
	defer func() { require.NoError(tb, file.Close()) }()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var line T
		require.NoError(tb, decoder.Decode(&line))
		lines = append(lines, line)
	}
	return lines
}
