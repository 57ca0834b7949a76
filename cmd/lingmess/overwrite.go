package main

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"lingmess/coref/corpus"
)

// headBytes is as much of an old file as is read to tell what it is.
const headBytes = 64 << 10

// An outputFile is the value of a flag that names a file to write. Unless the user said to overwrite, it replaces
// only an earlier output of its own kind, and never an input.
type outputFile struct {
	flag, path string
	overwrite  bool
}

// checkInputs refuses a file that is an input under any name.
func (f outputFile) checkInputs(c *console, inputs []string) error {
	old, err := os.Stat(f.path)
	if f.overwrite || err == nil && !old.Mode().IsRegular() {
		return nil
	}
	for _, input := range inputs {
		if old != nil && c.reads(input, old) {
			return f.refuse("write into the input " + input)
		}
	}
	return nil
}

// checkFolders refuses a place in an input folder, where the next run would read the file as a corpus.
func (f outputFile) checkFolders(inputs []string) error {
	dir, err := filepath.EvalSymlinks(filepath.Dir(f.path))
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	for ; err == nil && !f.overwrite && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && isFile(dir, info) {
				return f.refuse("write into the input " + input)
			}
		}
	}
	return err
}

func (f outputFile) refuse(harm string) error {
	return usagef("%s %s would %s: write elsewhere, or add --overwrite", f.flag, f.path, harm)
}

// reads reports whether a file is an input, or is under it. It follows the links that reading would.
func (c *console) reads(input string, file fs.FileInfo) (found bool) {
	if input == "-" {
		return isStream(c.stdin, file)
	}
	if info, err := os.Stat(input); err != nil || !info.IsDir() {
		return isFile(input, file)
	}
	look := corpus.WithFilter(func(path string) bool {
		found = found || isFile(path, file)
		return false
	})
	_, _ = corpus.ReadAll(input, look) // It keeps no file, and complains of that.
	return found
}

// checkKind refuses a file whose start isOwn does not take for that of an earlier output.
func (f outputFile) checkKind(isOwn func(head []byte) bool) error {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist), f.overwrite:
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular(), info.Size() == 0, isDescriptor(f.path):
		return nil
	}
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read

	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err == nil && !isOwn(head) {
		return f.refuse("replace a file that is no earlier output of this kind")
	}
	return err
}

// isDescriptor reports whether path stands for a stream that is already open, which is added to and not replaced.
var isDescriptor = regexp.MustCompile(`^/dev/(stdout|stderr|fd/\d+)$`).MatchString

// A checkedWriter checks the old file's kind once it knows how the new one starts. A corpus that keeps its own lines
// bears no mark of ours, so its earlier output is known by starting the same way.
type checkedWriter struct {
	io.Writer
	file    outputFile
	isOwn   func(head []byte) bool
	checked bool
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	if !w.checked && len(p) > 0 {
		w.checked = true
		if err := w.file.checkKind(func(head []byte) bool { return w.isOwn(head) || bytes.HasPrefix(head, p[:min(len(p), headBytes)]) }); err != nil {
			return 0, err
		}
	}
	return w.Writer.Write(p)
}

// finish checks the old file if nothing was written.
func (w *checkedWriter) finish() error {
	if w.checked {
		return nil
	}
	return w.file.checkKind(w.isOwn)
}
