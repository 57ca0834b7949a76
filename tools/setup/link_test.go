package setup

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// program names the libraries that gotch does, and calls only libtorch_cpu.
const program = `package main

// #cgo LDFLAGS: -ltorch_cpu -lcuda -lcudart -lcublas -lcudnn -lcaffe2_nvrtc -lnvrtc-builtins -lnvrtc -lnvToolsExt -lc10_cuda -ltorch_cuda
// void compute(void);
import "C"

func main() { C.compute() }
`

// compile defines a shell function that builds a shared library: library PATH SOURCE [FLAG...].
const compile = `
library() {
	mkdir -p "$(dirname "$1")"
	gcc -shared -fPIC -o "$1" -include stdio.h -include dlfcn.h -x c - -x none -Wl,--no-as-needed "${@:3}" <<<"$2"
}
cd "$1/lib"
`

// build builds the program against the libtorch in dir, as a user does in a module of their own.
func (m *machine) build(dir string) string {
	m.t.Helper()
	m.set("LIBTORCH=" + dir)
	module := m.write("module", map[string]string{"go.mod": "module user\n\ngo 1.26\n", "main.go": program})
	m.run(`eval "$(make -s -C ../.. env)"; go -C "$1" build -o lingmess`, module)
	return filepath.Join(module, "lingmess")
}

// condaLibtorch has a kernel that MKL opens as it runs, and an OpenMP that goes by two names.
func (m *machine) condaLibtorch() string {
	m.t.Helper()
	dir := m.write("conda", libtorchFiles(10))
	texts := m.write("unpacked", map[string]string{"info/licenses/terms.txt": "terms"})
	m.write("conda/conda-meta", map[string]string{
		"mkl.json":    `{"name": "mkl", "version": "1", "files": ["lib/libmkl_core.so.2"], "extracted_package_dir": "` + texts + `"}`,
		"unused.json": `{"name": "unused", "version": "1", "files": ["lib/libunused.so"]}`,
	})
	m.run(compile+`
		library libunused.so ''
		library libomp.so '__attribute__((constructor)) void start(void) { puts("openmp"); }'
		ln -s libomp.so libgomp.so.1
		library libmkl_avx2.so.2 ''
		library libmkl_mc3.so.2 ''
		library libmkl_core.so.2 'void mkl(void) { puts(dlopen("libmkl_avx2.so.2", RTLD_NOW) ? "kernel" : dlerror()); }' -Wl,-rpath,'$ORIGIN'
		library libtorch_cpu.so 'void mkl(void); void compute(void) { mkl(); fflush(stdout); }' \
			-L. -l:libmkl_core.so.2 -lomp -l:libgomp.so.1 -Wl,-rpath,'$ORIGIN'`, dir)
	return dir
}

func TestCUDAStaysLinkedInPipsLayout(t *testing.T) {
	m := newMachine(t)
	dir := m.write("site-packages/torch", libtorchFiles(10))
	m.run(compile+`
		library ../../nvidia/cublas/lib/libcublas.so.12 'const char *blas = "cublas";'
		library libtorch_cpu.so 'void compute(void) { fflush(stdout); }'
		library libc10_cuda.so ''
		library libtorch_cuda.so 'extern char *blas; __attribute__((constructor)) void start(void) { puts(blas); }' \
			-L../../nvidia/cublas/lib -l:libcublas.so.12`, dir)
	built, bundle := m.build(dir), filepath.Join(m.dir, "bundle")
	assert.Equal(t, "cublas", m.run(`"$1"`, built))

	m.run(`make -C ../.. bundle PROGRAM="$1" DEST="$2"`, built, bundle)
	require.NoError(t, os.RemoveAll(filepath.Dir(dir)))
	assert.Equal(t, "cublas", m.run(`"$1/bin/lingmess"`, bundle))
}

func TestPackagesOutliveTheCheckoutAndTheCache(t *testing.T) {
	const want = "openmp\nkernel"
	m := newMachine(t)
	libtorch := m.condaLibtorch()
	built := m.build(libtorch)
	assert.Equal(t, want, m.run(`"$1"`, built))

	checkout, prefix := filepath.Join(m.dir, "checkout"), filepath.Join(m.dir, "prefix")
	m.run(`mkdir -p "$1"/{bin,tools}; cp -r ../setup "$1/tools"; cp ../../{go.mod,go.sum,LICENSE} "$1"; cp "$2" "$1/bin"`, checkout, built)
	m.run(`for _ in first again; do "$1/tools/setup/package.sh" install "$2"; done`, checkout, prefix)
	m.run(`tar -C "$2" -xf "$("$1/tools/setup/package.sh" dist v1)"`, checkout, m.dir)
	assert.Contains(t, m.failure(`./package.sh bundle "$1" "$2"`, built, prefix), "is not empty")
	assert.Contains(t, m.failure(`./package.sh bundle doc.go "$1/new"`, m.dir), "is not a readable program")
	m.run(`rm -r "$@"`, checkout, libtorch, m.cache)
	assert.Contains(t, m.failure(`./package.sh bundle "$1" "$2/new"`, built, m.dir), "needs libtorch_cpu.so, which was not found")

	unpacked := filepath.Join(m.dir, "lingmess-v1-linux-"+runtime.GOARCH)
	decoy := m.write("decoy", map[string]string{"libtorch_cpu.so": "another libtorch"})
	for _, dir := range []string{prefix, unpacked} {
		assert.Equal(t, want, m.run(`LD_LIBRARY_PATH=$2 "$1/bin/lingmess"`, dir, decoy))
	}
	assert.NoFileExists(t, filepath.Join(unpacked, "lib", "libunused.so"))
	assert.NoFileExists(t, filepath.Join(unpacked, "lib", "libmkl_mc3.so.2"))
	assert.Equal(t, "mkl-1/SPDX mkl-1/terms.txt", m.run(`cd "$1/licenses"; echo */*`, unpacked))
	assert.Equal(t, "bin/* lib/*", m.run(`make -s -C ../.. uninstall PREFIX="$1"; cd "$1"; shopt -s dotglob; echo bin/* lib/*`, prefix))
}
