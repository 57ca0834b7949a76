package testutil

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// EditedGolden copies the golden model, and lets edit change its config.json.
func EditedGolden(tb testing.TB, edit func(config map[string]any)) string {
	tb.Helper()
	dir := tb.TempDir()
	require.NoError(tb, os.CopyFS(dir, os.DirFS(Golden())))
	path := filepath.Join(dir, "config.json")
	text, err := os.ReadFile(path)
	require.NoError(tb, err)
	var config map[string]any
	require.NoError(tb, json.Unmarshal(text, &config))
	edit(config)
	text, err = json.Marshal(config)
	require.NoError(tb, err)
	require.NoError(tb, os.WriteFile(path, text, 0o600))
	return dir
}

// Encoder is a tiny Longformer with no head, to train from.
func Encoder(tb testing.TB) string {
	tb.Helper()
	return EditedGolden(tb, func(config map[string]any) { delete(config, "coref_head") })
}

// TinyEncoders name the encoders with random weights that `make golden-encoders` has transformers save.
var TinyEncoders = []string{"xlm-roberta", "modernbert", "deberta-v3"}

// TinyEncoder copies one of them, and gives it the golden model's tokenizer. Its folder "expected" holds, as weights,
// the "hidden" states for some "ids" in "segments", and each weight's "gradient." for the sum of hidden × "probe".
func TinyEncoder(tb testing.TB, name string) string {
	tb.Helper()
	dir := tb.TempDir()
	require.NoError(tb, os.CopyFS(dir, os.DirFS(filepath.Join(Golden(), "..", "encoders", name))))
	tokenizer, err := os.ReadFile(filepath.Join(Golden(), "tokenizer.json"))
	require.NoError(tb, err)
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "tokenizer.json"), tokenizer, 0o600))
	return dir
}

// Sample is the labelled sample that the training example uses.
func Sample() string {
	return filepath.Join(Golden(), "..", "..", "..", "..", "examples", "train", "sample.jsonl")
}
