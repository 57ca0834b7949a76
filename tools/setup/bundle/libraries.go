package main

import (
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// library is a shared library under the name by which it is asked for.
type library struct {
	name string
	path string // with no link in it
}

// The C library and the GPU's driver belong to the machine that runs the program.
var hostLibraries = []string{
	"ld-linux-x86-64", "ld-linux-aarch64", "libc", "libdl", "libm", "libmvec", "libpthread", "libresolv", "librt", "libutil",
	"libcuda", "libnvidia-ml",
}

// openedLater lists what a library loads from its own folder as it runs, which no header records.
var openedLater = map[string][]string{
	// MKL picks its kernels by the processor: avx on Intel's, def on the others, and cmpt if MKL_CBWR asks. Those named
	// mc are left out. They serve only Intel's processors without AVX2, which then fall back to def.
	"libmkl_core":   {"libmkl_def.so.*", "libmkl_avx*.so.*", "libmkl_vml_def.so.*", "libmkl_vml_avx*.so.*", "libmkl_vml_cmpt.so.*"},
	"libtorch_cuda": {"libtorch_cuda_linalg.so", "libcaffe2_nvrtc.so"},
	"libcudnn":      {"libcudnn_*.so.?"},
	"libnvrtc":      {"libnvrtc-builtins.so.*"},
}

// multiarch names Debian's folder for the libraries of this processor.
var multiarch = map[string]string{"amd64": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu"}[runtime.GOARCH]

var systemDirs = []string{"/usr/lib/" + multiarch, "/lib/" + multiarch, "/usr/lib64", "/lib64", "/usr/lib"}

// findLibraries lists what program needs, directly or not. Unlike ldd, it keeps every name of a file.
func findLibraries(program string) ([]library, error) {
	_, programDirs, err := readNeeds(program)
	if err != nil {
		return nil, err
	}
	var found []library
	for queue := []string{program}; len(queue) > 0; queue = queue[1:] {
		names, ownDirs, err := readNeeds(queue[0])
		if err != nil {
			return nil, err
		}
		dirs := slices.Concat(programDirs, ownDirs, filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), systemDirs)
		for _, name := range names {
			if slices.Contains(hostLibraries, stem(name)) || slices.ContainsFunc(found, func(l library) bool { return l.name == name }) {
				continue
			}
			i := slices.IndexFunc(dirs, func(dir string) bool { return exists(filepath.Join(dir, name)) })
			if i < 0 {
				return nil, fmt.Errorf("%s needs %s, which was not found: put its folder in LD_LIBRARY_PATH", queue[0], name)
			}
			path, err := filepath.EvalSymlinks(filepath.Join(dirs[i], name))
			if err != nil {
				return nil, err
			}
			found = append(found, library{name, path})
			queue = append(queue, filepath.Join(dirs[i], name))
		}
	}
	return found, nil
}

// readNeeds returns the libraries that a file asks for, and the folders where it looks for them.
func readNeeds(path string) (names, dirs []string, err error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is not a readable program or library: %w", path, err)
	}
	names, namesErr := file.ImportedLibraries()
	oldStyle, oldErr := file.DynString(elf.DT_RPATH)
	newStyle, newErr := file.DynString(elf.DT_RUNPATH)
	if err := errors.Join(namesErr, oldErr, newErr, file.Close()); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	home := filepath.Dir(path)
	origin := strings.NewReplacer("$ORIGIN", home, "${ORIGIN}", home)
	for _, list := range slices.Concat(oldStyle, newStyle) {
		dirs = append(dirs, filepath.SplitList(origin.Replace(list))...)
	}
	for _, pattern := range openedLater[stem(filepath.Base(path))] {
		matches, err := fs.Glob(os.DirFS(home), pattern)
		if err != nil {
			return nil, nil, err
		}
		names, dirs = append(names, matches...), append(dirs, home)
	}
	return names, dirs, nil
}

// stem is a library's name without ".so" and its version.
func stem(name string) string {
	name, _, _ = strings.Cut(name, ".so")
	return name
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
