package store

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/testutil"
)

const keyWeight = "longformer.encoder.layer.1.attention.self.key.weight"

// shipTiny makes a tiny folder of adapters the large model. It returns the base, and the model's folder in a new cache.
func shipTiny(t *testing.T) (base, cached string) {
	t.Helper()
	base, adapters := testutil.EditedGolden(t, func(map[string]any) {}), t.TempDir()
	f := open(t, base)
	require.NoError(t, f.UseAdapters(2, 1))
	save(t, f, adapters)
	ShipLarge(&Shipped{Files: os.DirFS(adapters), Digest: "tiny", Download: "1 kB"})
	t.Cleanup(func() { ShipLarge(nil) })
	t.Setenv("LINGMESS_CACHE", t.TempDir())
	return base, filepath.Join(os.Getenv("LINGMESS_CACHE"), "models", "large-tiny")
}

func openWithLog(t *testing.T) string {
	t.Helper()
	var log bytes.Buffer
	f, err := Open(t.Context(), Large, Watcher{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	if assert.NoError(t, err) {
		assert.Nil(t, f.Adapters)
		assert.True(t, f.StoredInInt8())
		assert.NoError(t, f.Close())
	}
	return log.String()
}

func TestTheLargeModelIsMergedOnceAndThenNeedsNoBase(t *testing.T) {
	base, cached := shipTiny(t)
	assert.Contains(t, openWithLog(t), "made from "+base+": a download of 1 kB")
	want, got := make([]float32, 32*32), make([]float32, 32*32)
	require.NoError(t, open(t, base).Weights.Read(keyWeight, want))

	require.NoError(t, os.RemoveAll(base))
	assert.Empty(t, openWithLog(t))
	require.NoError(t, open(t, Large).Weights.Read(keyWeight, got))
	assert.Equal(t, want, got)
	save(t, open(t, cached), t.TempDir()) // It has every weight.
}

func TestADamagedCacheIsMadeAgain(t *testing.T) {
	_, cached := shipTiny(t)
	require.NoError(t, os.MkdirAll(filepath.Join(cached, ".lingmess-staging"), 0o777)) // as a kill leaves it
	assert.Contains(t, openWithLog(t), "merging")
	require.NoError(t, os.Truncate(filepath.Join(cached, WeightsFile), 20_000))
	assert.Contains(t, openWithLog(t), "merging")
	assert.Empty(t, openWithLog(t))
}

func TestAFailedMergeLeavesNothingInTheCache(t *testing.T) {
	_, cached := shipTiny(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel() // It fails in the middle of the file, as a full disk does.
	_, err := Open(ctx, Large, Watcher{})
	require.ErrorIs(t, err, context.Canceled)
	assert.NoDirExists(t, cached)

	t.Setenv("LINGMESS_CACHE", filepath.Join(testutil.Golden(), configFile))
	_, err = Open(t.Context(), Large, Watcher{})
	assert.ErrorContains(t, err, "LINGMESS_CACHE")
}

func TestOfSeveralFirstUsesOneMerges(t *testing.T) {
	_, cached := shipTiny(t)
	unlock, err := Lock(cached)
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err = Open(ctx, Large, Watcher{})
	require.ErrorIs(t, err, context.DeadlineExceeded)
	unlock()

	logs := make([]string, 3)
	var users sync.WaitGroup
	for i := range logs {
		users.Go(func() { logs[i] = openWithLog(t) })
	}
	users.Wait()
	assert.Equal(t, 1, bytes.Count([]byte(logs[0]+logs[1]+logs[2]), []byte("merging")))
}

func TestAProgramWithoutTheLargeModelIsToldWhatToImport(t *testing.T) {
	_, err := Open(t.Context(), Large, Watcher{})
	assert.ErrorContains(t, err, `import "lingmess/coref/large"`)
}

func TestDamagedAdaptersAreNamed(t *testing.T) {
	f := open(t, testutil.Golden())
	require.NoError(t, f.UseAdapters(2, 1))
	for want, edit := range map[string][2]string{
		"must describe plain LORA":     {`"r": 2`, `"r": 2, "use_rslora": true`},
		"lacks a lora_A and a lora_B":  {`"r": 2`, `"r": 3`},
		"names 5 modules":              {`"encoder.layer.1.attention.self.key",`, ``},
		"adapter_config.json: invalid": {`"r": 2`, `r`},
	} {
		dir := t.TempDir()
		save(t, f, dir)
		config, err := os.ReadFile(filepath.Join(dir, adapterConfigFile))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, adapterConfigFile), bytes.Replace(config, []byte(edit[0]), []byte(edit[1]), 1), 0o600))
		_, err = Open(t.Context(), dir, Watcher{})
		assert.ErrorContains(t, err, want)
	}
}
