package setup

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const officialFolder = "libtorch-2.10.0-c5bf8efda922"

func libtorchArchive(t *testing.T) []byte {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	add := func(name, content string, mode fs.FileMode) {
		header := &zip.FileHeader{Name: "libtorch/" + name}
		header.SetMode(mode)
		w, err := archive.CreateHeader(header)
		require.NoError(t, err)
		_, err = io.WriteString(w, content)
		require.NoError(t, err)
	}
	for name, content := range libtorchFiles(10) {
		add(name, content, 0o644)
	}
	add("lib/alias.so", "libtorch_cpu.so", fs.ModeSymlink|0o777)
	require.NoError(t, archive.Close())
	return file.Bytes()
}

// fakeConda logs its arguments, runs the script before, and installs a libtorch.
func fakeConda(m *machine, name, before string) (log string) {
	log = filepath.Join(m.dir, "conda.log")
	m.program(name, fmt.Sprintf(`echo "$*" >>'%s'; echo chatter; %s; mkdir -p "$5"; cp -r '%s'/* "$5"`,
		log, before, m.write("package", libtorchFiles(10))))
	return log
}

func TestLibtorchVariable(t *testing.T) {
	m := newMachine(t)
	log := fakeConda(m, "micromamba", ":")
	for given, inside := range map[string]string{
		"libtorch": "", "unpacked": "libtorch", "site-packages": "torch", "venv": "lib/python3.12/site-packages/torch",
	} {
		want := m.write(filepath.Join(given, inside), libtorchFiles(10))
		assert.Equal(t, want, m.run(`LIBTORCH=$1/ ./libtorch.sh`, filepath.Join(m.dir, given)))
	}
	assert.Contains(t, m.failure(`LIBTORCH=$1 ./env.sh`, m.write("old", libtorchFiles(1))), "is libtorch 2.1, and 2.10 is needed")
	assert.Contains(t, m.failure(`LIBTORCH=$1 ./env.sh`, m.bin), "holds neither libtorch nor PyTorch")
	assert.Contains(t, m.failure(`LIBTORCH=$1 ./env.sh`, m.write("a,b", libtorchFiles(10))), "choose a path without")
	assert.NoFileExists(t, log)
}

func TestCondaInstallsOnce(t *testing.T) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		m := newMachineFor(t, "amd64")
		log := fakeConda(m, name, ":")
		want := filepath.Join(m.cache, "libtorch-2.10.0-conda")
		assert.Equal(t, want+"\n"+want, m.run(`./libtorch.sh & ./libtorch.sh; wait $!`))
		require.NoError(t, os.Remove(filepath.Join(m.bin, name)))
		assert.Equal(t, want, m.run(`./libtorch.sh`), "the install outlives conda")
		assert.Equal(t, "create --yes --quiet --prefix "+want+" --override-channels --channel conda-forge libtorch=2.10.0=cpu_mkl*",
			m.run(`cat "$1"`, log))
	}
}

func TestInterruptedCondaStartsAgain(t *testing.T) {
	m := newMachineFor(t, "amd64")
	fakeConda(m, "conda", `mkdir -p "$5"; touch "$5/half"; kill -INT 0; exit 1`)
	m.failure(`set -m; ./libtorch.sh & wait $!`) // in a process group of its own, as under a terminal
	half := filepath.Join(m.cache, "libtorch-2.10.0-conda", "half")
	require.FileExists(t, half)

	fakeConda(m, "conda", ":")
	assert.Equal(t, filepath.Dir(half), m.run(`./libtorch.sh`))
	assert.NoFileExists(t, half)
}

func TestArchiveFollowsFailedConda(t *testing.T) {
	m := newMachineFor(t, "amd64")
	log := fakeConda(m, "conda", "exit 1")
	m.write("cache", map[string]string{officialFolder + ".zip": string(libtorchArchive(t))})
	for range 2 {
		assert.Equal(t, filepath.Join(m.cache, officialFolder), m.run(`./libtorch.sh`))
	}
	assert.NotContains(t, m.run(`cat "$1"`, log), "\n", "conda is tried once")
}

func TestArchiveIsResumedAndChecked(t *testing.T) {
	m, archive := newMachineFor(t, "amd64"), libtorchArchive(t)
	var healthy atomic.Bool
	var lastRange atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lastRange.Store(r.Header.Get("Range"))
		switch {
		case healthy.Load():
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(archive))
		case r.Header.Get("Range") == "":
			w.Header().Set("Content-Length", fmt.Sprint(len(archive)))
			_, _ = w.Write(archive[:100])
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer server.Close()
	sum := fmt.Sprintf("%x", sha256.Sum256(archive))
	m.set("LIBTORCH_URL="+server.URL, "LIBTORCH_SHA256="+strings.ToUpper(sum))
	assert.Contains(t, m.failure(`./libtorch.sh`), "run this again")

	healthy.Store(true)
	dir := m.run(`./libtorch.sh`)
	assert.Equal(t, "bytes=100-", lastRange.Load())
	assert.Equal(t, filepath.Join(m.cache, "libtorch-2.10.0-"+sum[:12]), dir)
	target, err := os.Readlink(filepath.Join(dir, "lib", "alias.so"))
	require.NoError(t, err)
	assert.Equal(t, "libtorch_cpu.so", target)
	assert.NoFileExists(t, dir+".zip")

	assert.Contains(t, m.failure(`LIBTORCH_SHA256= ./libtorch.sh`), "the checksum of what arrived is "+sum)
	assert.NoDirExists(t, filepath.Join(m.cache, officialFolder))
}

func TestArmTakesPyTorchsWheel(t *testing.T) {
	m := newMachineFor(t, "arm64")
	condaLog := fakeConda(m, "micromamba", ":")
	assert.Contains(t, m.failure(`./libtorch.sh`), "install pip")

	m.write("wheel/torch", map[string]string{"__init__.py": ""})
	m.program("python3", fmt.Sprintf(`while [[ $# != 0 && $1 != --target ]]; do shift; done
		[[ $# == 0 ]] || { mkdir -p "$2"; cp -r '%s' "$2"; }`, m.write("wheel/torch", libtorchFiles(10))))
	dir := m.run(`./libtorch.sh`)
	assert.Equal(t, filepath.Join(m.cache, "libtorch-2.10.0-arm64"), dir)
	assert.Equal(t, "include lib", m.run(`cd "$1"; echo *`, dir))
	assert.NoFileExists(t, condaLog)
}

func TestRefusesBeforeInstalling(t *testing.T) {
	for want, c := range map[string]struct{ program, script string }{
		"on x86-64 or arm64, is supported; this is Darwin arm64": {"uname", "echo Darwin arm64"},
		"this is Linux riscv64":                                  {"uname", "echo Linux riscv64"},
		"another C library":                                      {"g++", "echo '#define __GNUG__ 12'"},
		"but g++ does not":                                       {"g++", "echo '#define __GNUG__ 12 #define __GLIBC__ 2'"},
		"a C++ compiler is needed":                               {"g++", "exit 127"},
		"g++ is not GCC":                                         {"g++", "echo '#define __GNUG__ 4 #define __clang__ 1'"},
	} {
		m := newMachine(t)
		m.program(c.program, c.script)
		assert.Contains(t, m.failure(`make -s -C ../.. env`), want)
		assert.NoDirExists(t, m.cache)
	}
	m := newMachineFor(t, "386")
	assert.Contains(t, m.failure(`./env.sh`), "Go is set to build for linux/386")
	assert.Contains(t, m.failure(`./arm64.sh true`), "apt-get install g++-aarch64-linux-gnu qemu-user")
	m.program("uname", "echo FreeBSD amd64")
	assert.Contains(t, m.failure(`make -s -C ../.. test-mpi`), "this is FreeBSD")
	assert.NoDirExists(t, m.cache)
}
