package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

func plainModel() files {
	return files{"config.json": "{}\n", "tokenizer.json": "tokens", "model.safetensors": "weights"}
}

// located returns the files of the folder that Locate gives.
func located(t *testing.T, name string) files {
	t.Helper()
	dir, err := Locate(t.Context(), name, nil)
	require.NoError(t, err)
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	found := files{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		found[entry.Name()] = string(data)
	}
	return found
}

func locateError(t *testing.T, name string) error {
	t.Helper()
	_, err := Locate(t.Context(), name, nil)
	return err
}

func TestLocateTakesOnlyWhatItNeeds(t *testing.T) {
	const index = `{"weight_map": {"a": "1.bin", "b": "2.bin"}}`
	for name, c := range map[string]struct{ wanted, others string }{
		"safetensors":    {"tokenizer.json tokenizer_config.json model.safetensors", "vocab.txt pytorch_model.bin README.md"},
		"shards":         {"tokenizer.json model.safetensors.index.json 1.bin 2.bin", "pytorch_model.bin"},
		"pickle and BPE": {"vocab.json merges.txt pytorch_model.bin", "tf_model.h5"},
		"SentencePiece":  {"spm.model tokenizer_config.json pytorch_model.bin", "pytorch_model.generator.bin"},
		"pickled shards": {"vocab.txt tokenizer_config.json pytorch_model.bin.index.json 1.bin 2.bin", "3.bin"},
	} {
		t.Run(name, func(t *testing.T) {
			wanted := files{"config.json": "{}"}
			for file := range strings.FieldsSeq(c.wanted) {
				wanted[file] = index // alike, so that files share blobs
			}
			all := maps.Clone(wanted)
			for file := range strings.FieldsSeq(c.others) {
				all[file] = file
			}
			h := newStandIn(t, all)
			assert.Equal(t, wanted, located(t, model))
			h.asked()
			assert.Equal(t, wanted, located(t, model))
			assert.Len(t, h.asked(), 1, "a cached model costs one request")
		})
	}
}

func TestCacheHasPythonsLayout(t *testing.T) {
	h := newStandIn(t, plainModel())
	located(t, model)
	repo := filepath.Join(h.cache, "models--owner--name")
	ref, err := os.ReadFile(filepath.Join(repo, "refs", "main"))
	require.NoError(t, err)
	assert.Equal(t, firstCommit, string(ref))
	const etag = "0967ef424bce6791893e9a57bb952f80fd536e93" // git hash-object of config.json
	target, err := os.Readlink(filepath.Join(repo, "snapshots", firstCommit, "config.json"))
	require.NoError(t, err)
	assert.Equal(t, "../../blobs/"+etag, target)
	assert.FileExists(t, filepath.Join(h.cache, ".locks", "models--owner--name", etag+".lock"))
	assert.FileExists(t, filepath.Join(repo, ".no_exist", firstCommit, "tokenizer_config.json"))

	require.NoError(t, os.Remove(filepath.Join(repo, "blobs", etag)))
	assert.Equal(t, plainModel(), located(t, model), "a deleted blob comes back")
}

func TestRevisions(t *testing.T) {
	h := newStandIn(t, plainModel())
	newer := files{"config.json": "[]", "tokenizer.json": "tokens", "model.safetensors": "newer"}
	h.change(func() {
		h.commits[secondCommit], h.refs["refs/pr/1"] = newer, secondCommit
		h.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet {
				h.refs["main"] = secondCommit
			}
			return false
		}
	})
	assert.Equal(t, plainModel(), located(t, model), "a push during a download does not mix commits")

	h.answer("/storage/", status(http.StatusBadGateway))
	assert.Equal(t, plainModel(), located(t, model), "the cache serves while the update cannot be had")
	assert.ErrorContains(t, locateError(t, model+"@refs/pr/1"), "owner/name@refs/pr/1: download model.safetensors: ")
	t.Setenv("HF_HUB_OFFLINE", "1")
	assert.Equal(t, plainModel(), located(t, model), "a broken update leaves the earlier commit")
	t.Setenv("HF_HUB_OFFLINE", "0")

	h.change(func() { h.intercept = nil })
	assert.Equal(t, newer, located(t, model))
	assert.Equal(t, newer, located(t, model+"@refs/pr/1"))
	h.asked()
	assert.Equal(t, plainModel(), located(t, model+"@"+firstCommit))
	assert.Empty(t, h.asked(), "a commit never changes")
	assert.EqualError(t, locateError(t, model+"@v9"), `owner/name@v9: it has no revision "v9"`)
}

func TestWithoutTheHub(t *testing.T) {
	h := newStandIn(t, plainModel())
	t.Setenv("HF_HUB_OFFLINE", "true")
	assert.ErrorContains(t, locateError(t, model), "HF_HUB_OFFLINE is set")
	assert.Empty(t, h.asked())

	t.Setenv("HF_HUB_OFFLINE", "")
	h.answer("", status(http.StatusServiceUnavailable))
	assert.ErrorContains(t, locateError(t, model), "503 Service Unavailable")
	assert.Len(t, h.asked(), 5)

	h.change(func() { h.intercept = nil })
	located(t, model)
	for _, code := range []int{401, 404, 429, 503} {
		h.answer("", status(code))
		h.asked()
		assert.Equal(t, plainModel(), located(t, model), code)
		assert.Len(t, h.asked(), 1, code)
	}
	h.answer("", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	assert.Equal(t, plainModel(), located(t, model))
	assert.ErrorContains(t, locateError(t, "owner/other"), "cannot reach")
}

func TestFetchResumesWithProgress(t *testing.T) {
	h := newStandIn(t, files{"onnx/a b#.bin": "", "sub/model.bin": "0123456789"})
	blob := filepath.Join(h.cache, "models--owner--name", "blobs", fmt.Sprintf("%x", sha256.Sum256([]byte("0123456789"))))
	require.NoError(t, writeFile(blob+".incomplete", "0123"))
	var reports []string
	path, err := Fetch(t.Context(), model, "sub/model.bin", func(file string, done, total int64) {
		reports = append(reports, fmt.Sprint(file, " ", done, total))
	})
	require.NoError(t, err)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "0123456789", string(data))
	assert.Equal(t, []string{"sub/model.bin 4 10", "sub/model.bin 10 10"}, reports)

	_, err = Fetch(t.Context(), model, "onnx/a b#.bin", nil)
	assert.NoError(t, err, "an empty file with an awkward name")
	_, err = Fetch(t.Context(), model, "absent.txt", nil)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestDamagedFilesNeverEnterTheSnapshot(t *testing.T) {
	for _, file := range []string{"tokenizer.json", "model.safetensors"} {
		h := newStandIn(t, plainModel())
		h.change(func() {
			h.intercept = func(w http.ResponseWriter, r *http.Request) bool {
				damage := r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, file)
				if damage {
					_, _ = io.WriteString(w, strings.ToUpper(plainModel()[file]))
				}
				return damage
			}
		})
		assert.ErrorContains(t, locateError(t, model), "download "+file+": the checksum")
		assert.NoFileExists(t, filepath.Join(h.cache, "models--owner--name", "snapshots", firstCommit, file))
	}
}

func TestTokenStaysWithTheEndpoint(t *testing.T) {
	h := newStandIn(t, plainModel())
	t.Setenv("HF_TOKEN", "secret")
	h.answer("/owner/renamed/", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, strings.Replace(r.URL.Path, "renamed", "name", 1), http.StatusTemporaryRedirect)
	})
	assert.Equal(t, plainModel(), located(t, "owner/renamed"))
	seen := map[string]bool{}
	for _, r := range h.asked() {
		seen["http://"+r.Host+" "+r.Header.Get("Authorization")] = true
	}
	assert.Equal(t, map[string]bool{h.URL + " Bearer secret": true, h.storage.URL + " ": true}, seen)
}

func TestTheTokenCanBeWithheld(t *testing.T) {
	h := newStandIn(t, plainModel())
	t.Setenv("HF_TOKEN", "secret")
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
	located(t, model)
	for _, r := range h.asked() {
		assert.Empty(t, r.Header.Get("Authorization"))
	}
	h.answer("", status(http.StatusUnauthorized))
	assert.ErrorContains(t, locateError(t, "owner/private"), "HF_HUB_DISABLE_IMPLICIT_TOKEN is set")
}

func TestANameWithNoOwner(t *testing.T) {
	h := newStandIn(t, plainModel())
	assert.Equal(t, plainModel(), located(t, "ownerless"))
	assert.DirExists(t, filepath.Join(h.cache, "models--ownerless"))

	err := locateError(t, "no-model")
	assert.ErrorContains(t, err, `no such folder: "no-model", and the hub gave no model of that name`)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestARefusedModelCostsNoWeights(t *testing.T) {
	h := newStandIn(t, plainModel())
	unsupported := errors.New("unsupported")
	for range 2 { // the second time, the configuration is in the cache
		_, err := Locate(t.Context(), model, nil, func(folder fs.FS) error {
			names, err := fs.Glob(folder, "*")
			assert.Equal(t, []string{"config.json", "tokenizer.json"}, names)
			return errors.Join(err, unsupported)
		})
		assert.ErrorIs(t, err, unsupported)
	}
	for _, r := range h.asked() {
		assert.NotContains(t, r.URL.Path, "safetensors")
	}
}

func TestWithoutLocks(t *testing.T) {
	h := newStandIn(t, plainModel())
	etag := fmt.Sprintf("%x", sha256.Sum256([]byte("weights")))
	blobs := filepath.Join(h.cache, "models--owner--name", "blobs")
	require.NoError(t, os.MkdirAll(filepath.Join(h.cache, ".locks", "models--owner--name", etag+".lock"), 0o777)) // so locking fails
	require.NoError(t, writeFile(filepath.Join(blobs, etag+".incomplete"), "wei"))

	var group errgroup.Group
	for range 6 {
		group.Go(func() error { return locateError(t, model) })
	}
	require.NoError(t, group.Wait())
	assert.Equal(t, plainModel(), located(t, model))
	left, err := fs.Glob(os.DirFS(blobs), etag+"*")
	require.NoError(t, err)
	assert.Equal(t, []string{etag, etag + ".incomplete"}, left, "another process's download is left alone")
}

func TestNamesStayInTheCache(t *testing.T) {
	h := newStandIn(t, files{"config.json": "", "vocab.txt": "", "pytorch_model.bin.index.json": `{"weight_map": {"a": "../../a.bin"}}`})
	assert.ErrorContains(t, locateError(t, model), `shard "../../a.bin" is not a file of the model's folder`)
	assert.ErrorContains(t, locateError(t, model+"@a/../../b"), "is not owner/name")
	_, err := Fetch(t.Context(), model, "../a", nil)
	assert.ErrorContains(t, err, "is not the name of a file")
	for _, header := range [][2]string{{"../commit", "tag"}, {firstCommit, "../tag"}, {"", ""}} {
		h.answer("", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Repo-Commit", header[0])
			w.Header().Set("Etag", header[1])
		})
		assert.ErrorContains(t, locateError(t, model), "does not answer as the hub does")
	}
}

func TestRefusals(t *testing.T) {
	h := newStandIn(t, files{"config.json": "", "tokenizer.json": ""})
	assert.ErrorContains(t, locateError(t, model), "owner/name: it has none of model.safetensors, ")
	h.answer("", status(http.StatusUnauthorized))
	h.asked()
	assert.ErrorContains(t, locateError(t, model), "HF_TOKEN")
	assert.Len(t, h.asked(), 1)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Locate(ctx, model, nil)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFolders(t *testing.T) {
	h := newStandIn(t, plainModel())
	t.Chdir(t.TempDir())
	require.NoError(t, writeFile("owner/local/config.json", "{}"))
	dir, err := Locate(t.Context(), "owner/local", nil)
	require.NoError(t, err)
	assert.Equal(t, "owner/local", dir)
	for _, name := range []string{"", "./absent", "../absent/x", "/absent/x", "~/absent", "a/b/c", "a/b/", model} {
		err := locateError(t, name)
		assert.ErrorContains(t, err, "no such folder", name)
		assert.ErrorIs(t, err, fs.ErrNotExist, name)
	}
	assert.ErrorContains(t, locateError(t, "owner/local/config.json"), "is a file")
	assert.Empty(t, h.asked())
	assert.Equal(t, plainModel(), located(t, model+"@main"))
}

func TestConcurrentCallersDownloadOnce(t *testing.T) {
	h := newStandIn(t, plainModel())
	var group errgroup.Group
	for range 6 {
		group.Go(func() error { return locateError(t, model) })
	}
	require.NoError(t, group.Wait())
	downloads := 0
	for _, r := range h.asked() {
		if strings.HasPrefix(r.URL.Path, "/storage/") {
			downloads++
		}
	}
	assert.Equal(t, 1, downloads)
}

func TestSettings(t *testing.T) {
	clearVariables(t)
	_, err := readSettings()
	assert.ErrorContains(t, err, "set HF_HOME")
	home := t.TempDir()
	require.NoError(t, writeFile(filepath.Join(home, "hf", "token"), "saved\n"))
	for _, step := range []struct{ variable, value, cache, token string }{ // each overrides those before it
		{"HOME", home, home + "/.cache/huggingface/hub", ""},
		{"XDG_CACHE_HOME", home + "/xdg", home + "/xdg/huggingface/hub", ""},
		{"HF_HOME", "~/hf", home + "/hf/hub", "saved"},
		{"HF_HUB_CACHE", "/models", "/models", "saved"},
		{"HF_TOKEN", "given", "/models", "given"},
	} {
		t.Setenv(step.variable, step.value)
		s, err := readSettings()
		require.NoError(t, err)
		assert.Equal(t, step.cache, s.cache)
		assert.Equal(t, step.token, s.token)
	}
	t.Setenv("HF_ENDPOINT", "mirror")
	_, err = readSettings()
	assert.ErrorContains(t, err, "HF_ENDPOINT")
}
