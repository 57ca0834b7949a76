package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/testutil"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// assertSpares runs a command that must refuse to replace path.
func assertSpares(t *testing.T, path string, args ...string) {
	t.Helper()
	before := readFile(t, path)
	got := lingmess(t, "", args...)
	assert.Equal(t, exitUsage, got.status, args)
	assert.Contains(t, got.stderr, "--overwrite", args)
	assert.Equal(t, before, readFile(t, path), args)
}

func TestNoOutputReplacesAnInputUnderAnyName(t *testing.T) {
	input := writeFile(t, "a.jsonl", succeed(t, "", "convert", storyFile(t, rightClusters)))
	links, linked := t.TempDir(), t.TempDir()
	soft, hard := filepath.Join(links, "soft.jsonl"), filepath.Join(links, "hard.jsonl")
	require.NoError(t, os.Symlink(input, soft))
	require.NoError(t, os.Link(input, hard))
	require.NoError(t, os.Symlink(filepath.Dir(input), filepath.Join(linked, "folder")))
	for _, in := range []string{input, soft, filepath.Dir(input), linked} {
		for _, out := range []string{input, soft, hard, filepath.Join(linked, "folder", "a.jsonl")} {
			assertSpares(t, out, "convert", in, "--out", out)
			assertSpares(t, out, "eval", in, "--errors", out)
			assertSpares(t, out, "score", testutil.Sample(), testutil.Sample(), "--against", in, "--errors", out)
		}
	}

	stream, err := os.OpenFile(input, os.O_RDWR|os.O_APPEND, 0)
	require.NoError(t, err)
	assert.Equal(t, exitUsage, run(t.Context(), []string{"convert", "--out", input}, stream, io.Discard, io.Discard))
	assert.Equal(t, exitFailure, run(t.Context(), []string{"convert", input}, nil, stream, io.Discard))
	require.NoError(t, stream.Close())

	succeed(t, "", "convert", input, "--format", "conll", "--out", input, "--overwrite")
	assert.Contains(t, readFile(t, input), "#begin document")
}

func TestAnOutputReplacesOnlyItsOwnKind(t *testing.T) {
	key, response, other := storyFile(t, rightClusters), storyFile(t, swappedClusters), storyFile(t, rightClusters)
	gold := writeFile(t, "gold.conll", "#begin document (a)\n0\tRain\t(1)\n#end document\n")
	page := writeFile(t, "index.html", "<!DOCTYPE html>\n<title>Mine</title>")
	assertSpares(t, other, "eval", "--errors", other, key) // as from --errors *.jsonl
	assertSpares(t, page, "score", key, response, "--errors", page)
	assertSpares(t, other, "convert", "--out", other, key)
	assertSpares(t, gold, "convert", key, "--format", "conll", "--out", gold)
	assertSpares(t, gold, "convert", writeFile(t, "empty.json", "[]"), "--out", gold)
	succeed(t, "", "score", key, response, "--errors", page, "--overwrite")

	for _, args := range [][]string{
		{"score", key, response, "--errors", page}, {"score", key, response, "--errors", filepath.Join(t.TempDir(), "errors.jsonl")},
		{"convert", gold, "--format", "conll", "--out", filepath.Join(t.TempDir(), "kept")},
	} {
		succeed(t, "", args...)
		succeed(t, "", args...)
	}
	for format := range corpusFormats {
		out := filepath.Join(t.TempDir(), "out")
		succeed(t, "", "convert", key, "--format", format, "--out", out)
		succeed(t, "", "convert", testutil.Sample(), "--format", format, "--out", out)
		assertSpares(t, out, "convert", key, "--format", map[string]string{"jsonl": "conll", "conll": "conllu", "conllu": "jsonl"}[format], "--out", out)
	}
}

func TestAModelReplacesNoOtherProgramsFiles(t *testing.T) {
	config := writeFile(t, "config.json", `{"mine": true}`)
	assertSpares(t, config, "export", "--model", testutil.Golden(), "--out", filepath.Dir(config))
	assertSpares(t, config, "train", "--train", testutil.Sample(), "--from", testutil.Golden(), "--max-steps", "1", "--out", filepath.Dir(config))
	succeed(t, "", "export", "--model", testutil.Golden(), "--out", filepath.Dir(config), "--overwrite")
}
