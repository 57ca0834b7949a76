package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// packed returns the archive of a small root whose files have the given date.
func packed(t *testing.T, date time.Time) []byte {
	t.Helper()
	root, archive := t.TempDir(), filepath.Join(t.TempDir(), "image.tar")
	for _, name := range []string{"opt/lingmess/bin/lingmess", "opt/lingmess/lib/libomp.so"} {
		path := filepath.Join(root, name)
		require.NoError(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(name), 0o755), os.Chtimes(path, date, date)))
	}
	require.NoError(t, os.Symlink("libomp.so", filepath.Join(root, "opt/lingmess/lib/libgomp.so.1")))
	require.NoError(t, errors.Join(os.Mkdir(filepath.Join(root, "cache"), 0o777), os.Chmod(filepath.Join(root, "cache"), 0o777|fs.ModeSticky)))
	require.NoError(t, pack(root, "v1", archive))
	data, err := os.ReadFile(archive)
	require.NoError(t, err)
	return data
}

func readTar(t *testing.T, data []byte) (headers map[string]*tar.Header, contents map[string][]byte) {
	t.Helper()
	headers, contents = map[string]*tar.Header{}, map[string][]byte{}
	for r := tar.NewReader(bytes.NewReader(data)); ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return headers, contents
		}
		require.NoError(t, err)
		headers[header.Name] = header
		contents[header.Name], err = io.ReadAll(r)
		require.NoError(t, err)
	}
}

// .ci/outside.sh reads the real image as an OCI layout. This follows the manifest that docker load reads.
func TestDockersManifestLeadsToTheFiles(t *testing.T) {
	_, files := readTar(t, packed(t, time.Now()))
	var manifests []struct {
		Config string
		Layers []string
	}
	require.NoError(t, json.Unmarshal(files["manifest.json"], &manifests))
	var config struct {
		RootFS struct {
			IDs []string `json:"diff_ids"`
		}
	}
	require.NoError(t, json.Unmarshal(files[manifests[0].Config], &config))

	var layers []map[string]*tar.Header
	for i, name := range manifests[0].Layers {
		assert.Equal(t, fmt.Sprintf("blobs/sha256/%x", sha256.Sum256(files[name])), name)
		r, err := gzip.NewReader(bytes.NewReader(files[name]))
		require.NoError(t, err)
		plain, err := io.ReadAll(r)
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprintf("sha256:%x", sha256.Sum256(plain)), config.RootFS.IDs[i])
		headers, _ := readTar(t, plain)
		layers = append(layers, headers)
	}
	require.Len(t, layers, 2)
	assert.EqualValues(t, 0o1777, layers[0]["cache/"].Mode)
	assert.Equal(t, "libomp.so", layers[0]["opt/lingmess/lib/libgomp.so.1"].Linkname)
	assert.NotContains(t, layers[0], "opt/lingmess/bin/lingmess")
	assert.Contains(t, layers[1], "opt/lingmess/bin/lingmess")
}

func TestTheSameFilesGiveTheSameArchive(t *testing.T) {
	assert.Equal(t, packed(t, time.Unix(1e9, 0)), packed(t, time.Now()))
}

func TestTheDockerfileHasTheSameSettings(t *testing.T) {
	data, err := os.ReadFile("../../Dockerfile")
	require.NoError(t, err)
	list := func(words []string) string { return `["` + strings.Join(words, `", "`) + `"]` }
	want := []string{
		"USER " + settings.User, "WORKDIR " + settings.WorkingDir, "ENV " + strings.Join(settings.Env, " "),
		"ENTRYPOINT " + list(settings.Entrypoint), "CMD " + list(settings.Cmd),
	}
	for port := range settings.ExposedPorts {
		want = append(want, "EXPOSE "+port)
	}
	for volume := range settings.Volumes {
		want = append(want, "VOLUME "+volume)
	}
	_, last, _ := strings.Cut(strings.TrimSpace(string(data)), "org.opencontainers.image.version=$VERSION\n")
	assert.ElementsMatch(t, want, strings.Split(last, "\n"))
}
