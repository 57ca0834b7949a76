package large

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheDigestIsThatOfTheFilesAndTheyAreSmall(t *testing.T) {
	names, err := fs.Glob(files, "model/*")
	require.NoError(t, err)
	hash, size := sha256.New(), 0
	for _, name := range names {
		data, err := files.ReadFile(name)
		require.NoError(t, err)
		hash.Write(data)
		size += len(data)
	}
	assert.Equal(t, digest, hex.EncodeToString(hash.Sum(nil)[:6]), "with a stale one, a cache would go on giving the earlier model")
	assert.LessOrEqual(t, size, 30_000_000)
}

func TestWithNoNetworkAndNoCacheTheBaseIsNamed(t *testing.T) {
	t.Setenv("LINGMESS_CACHE", t.TempDir())
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	_, err := Load(t.Context())
	assert.ErrorContains(t, err, "model large: its adapters apply to FacebookAI/roberta-large, which cannot be opened")
}
