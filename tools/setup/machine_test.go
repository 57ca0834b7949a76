package setup

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// machine is a user's account with an empty cache, Go, GCC and the basic tools, but no conda, curl or unzip.
type machine struct {
	t               *testing.T
	dir, bin, cache string
	env             []string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a user") // every path has a space in it
	m := &machine{t: t, dir: dir, bin: filepath.Join(dir, "bin"), cache: filepath.Join(dir, "cache")}
	require.NoError(t, os.MkdirAll(m.bin, 0o777))
	for tool := range strings.FieldsSeq(`as awk bash cat cp cut dirname flock g++ gcc go gzip ld ln make mkdir mktemp mv
		realpath rm sha256sum tar touch uname`) {
		path, err := exec.LookPath(tool)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(m.bin, tool)))
	}
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("set-up asked for %s", r.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(outside.Close)
	m.env = append(os.Environ(), "PATH="+m.bin, "LINGMESS_CACHE="+m.cache, "HTTPS_PROXY="+outside.URL, "NO_PROXY=", "no_proxy=",
		"LIBTORCH=", "LIBTORCH_URL=", "LIBTORCH_SHA256=", "CC=gcc", "CXX=g++", "MAKEFLAGS=", "LD_LIBRARY_PATH=")

	// The go command caches a test's result by the files that the test itself opens.
	for _, dir := range []string{".", "bundle", "unpack", "../../internal/store/download"} {
		_, err := os.ReadDir(dir)
		require.NoError(t, err)
	}
	return m
}

// newMachineFor is a machine whose Go builds for a processor, whatever runs the test.
func newMachineFor(t *testing.T, arch string) *machine {
	t.Helper()
	m := newMachine(t)
	m.set("GOARCH=" + arch)
	return m
}

func (m *machine) set(variables ...string) { m.env = append(m.env, variables...) }

// try runs a shell script in this folder, with args as $1 and on.
func (m *machine) try(script string, args ...string) (stdout, stderr string, err error) {
	var out, messages bytes.Buffer
	cmd := exec.CommandContext(m.t.Context(), "bash", append([]string{"-ec", script, "bash"}, args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = m.env, &out, &messages
	err = cmd.Run()
	return strings.TrimSpace(out.String()), messages.String(), err
}

func (m *machine) run(script string, args ...string) string {
	m.t.Helper()
	stdout, stderr, err := m.try(script, args...)
	require.NoError(m.t, err, stderr)
	return stdout
}

// failure returns the messages of a script that must fail and print no result.
func (m *machine) failure(script string, args ...string) string {
	m.t.Helper()
	stdout, stderr, err := m.try(script, args...)
	require.Error(m.t, err, stderr)
	require.Empty(m.t, stdout)
	return stderr
}

// write puts files under a folder of the account, and returns that folder.
func (m *machine) write(folder string, files map[string]string) string {
	m.t.Helper()
	for name, content := range files {
		path := filepath.Join(m.dir, folder, name)
		require.NoError(m.t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(m.t, os.RemoveAll(path)) // never write through a link
		require.NoError(m.t, os.WriteFile(path, []byte(content), 0o777))
	}
	return filepath.Join(m.dir, folder)
}

func (m *machine) program(name, script string) {
	m.t.Helper()
	m.write("bin", map[string]string{name: "#!/usr/bin/env bash\n" + script + "\n"})
}

// libtorchFiles are those by which set-up knows libtorch 2.minor.
func libtorchFiles(minor int) map[string]string {
	return map[string]string{
		"lib/libtorch_cpu.so":                "",
		"include/ATen/ATen.h":                "",
		"include/torch/headeronly/version.h": fmt.Sprintf("#define TORCH_VERSION_MAJOR 2\n#define TORCH_VERSION_MINOR %d\n", minor),
	}
}
