package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/internal/testutil"
)

func TestEverySetHasARow(t *testing.T) {
	data := t.TempDir()
	for _, set := range devSets {
		content := `{"tokens": ["Maria", "said", "that", "she", "was", "tired", "."], "clusters": [[[0, 0], [3, 3]]]}`
		if !strings.HasPrefix(set.measure, "CoNLL") {
			content = "1 [Maria] said that [she] was tired."
		}
		path := filepath.Join(data, set.path)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	mute := t.TempDir()
	_, err := coref.Export(t.Context(), testutil.Golden(), mute, coref.ExportOptions{LinkBias: new(-100.0)})
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, setsCommand{data, mute}.Run(t.Context(), &out))
	assert.Equal(t, len(devSets), strings.Count(out.String(), " | 100.0 | 0.0 | −100.0 (−100.0 to −100.0) |\n"), out.String())
}

func TestOneModelSixTimesDiffersInNothing(t *testing.T) {
	runs := t.TempDir()
	for _, head := range []string{"no-experts", "no-expert-loss", "expert-loss"} {
		for seed := range seeds {
			require.NoError(t, os.Symlink(testutil.Golden(), filepath.Join(runs, fmt.Sprintf("%s-%d", head, seed+1))))
		}
	}
	var out strings.Builder
	require.NoError(t, expertsCommand{testutil.Sample(), runs, 384}.Run(t.Context(), &out))
	assert.Contains(t, out.String(), "| C against B | +0.0 (+0.0 to +0.0) | +0.0 (+0.0 to +0.0) | **+0.0** |\n\n| Precision")
	assert.Contains(t, out.String(), "\n| ENT-PRON | ")
}
