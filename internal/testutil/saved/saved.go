// Package saved reads what a test has saved. It is apart from testutil, which the tests of package weights import.
package saved

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"lingmess/internal/store/weights"
)

// Weights returns the values of each weight in a folder, by name.
func Weights(tb testing.TB, dir string) map[string][]float32 {
	tb.Helper()
	file, err := weights.OpenFile(filepath.Join(dir, "model.safetensors"))
	require.NoError(tb, err)
	defer func() { require.NoError(tb, file.Close()) }()
	all := map[string][]float32{}
	for _, name := range file.Names() {
		shape, _ := file.Shape(name)
		count := int64(1)
		for _, size := range shape {
			count *= size
		}
		all[name] = make([]float32, count)
		require.NoError(tb, file.Read(name, all[name]))
	}
	return all
}
