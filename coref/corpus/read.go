package corpus

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lingmess/internal/text/textfile"
)

// Read yields the documents of a file, or of all the files under a folder in order of name, hidden ones aside.
// It holds one document at a time. A bad document or file yields an error, and reading goes on with the next.
func Read(path string, opts ...Option) iter.Seq2[*Document, error] {
	return func(yield func(*Document, error) bool) {
		files, keep := 0, newOptions(opts).keep
		more := walk(path, nil, func(file string, err error) bool {
			if file != path && keep != nil && !keep(file) {
				return true
			}
			files++
			if err != nil {
				return yield(nil, err)
			}
			if file != path {
				return readFile(file, append(slices.Clip(opts), WithOtherFiles()), yield)
			}
			return readFile(file, opts, yield)
		})
		if more && files == 0 {
			yield(nil, fmt.Errorf("%s: the folder holds no files to read", path))
		}
	}
}

// ReadAll returns all the documents that [Read] yields, or the first error.
func ReadAll(path string, opts ...Option) ([]*Document, error) {
	var docs []*Document
	for doc, err := range Read(path, opts...) {
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

// ReadFrom is [Read] for a stream, which is called name in keys and messages, and whose extension is name's.
// It yields a JSON line or a row as soon as that has arrived, so r may be a pipe.
func ReadFrom(r io.Reader, name string, opts ...Option) iter.Seq2[*Document, error] {
	return func(yield func(*Document, error) bool) {
		decoded, err := textfile.NewReader(r)
		if err != nil {
			yield(nil, fmt.Errorf("%s: %w", name, err))
			return
		}
		o := newOptions(opts)
		layout, err := o.chooseLayout(decoded, name)
		if err != nil {
			yield(nil, fmt.Errorf("%s: %w", name, err))
			return
		}
		in := &input{r: decoded, name: name, joined: o.joined, line: 1}
		if layout.kind == KindText {
			yield(readWhole(in, layout))
			return
		}

		next := newDocumentReader(in, layout.kind, o.textField)
		for {
			var notes tally
			doc, err := next(&notes)
			switch {
			case in.failure != nil && err != nil: // the cause of whatever the format's reader met
				yield(nil, in.errorf(in.line, "%w", in.failure))
				return
			case errors.Is(err, io.EOF):
				o.report(notes, name)
				return
			case err == nil:
				doc.Markup = layout.markupOf(doc)
				o.report(notes, doc.Place)
			case in.documents == 0 && o.kind == KindAuto && !errors.Is(err, textfile.ErrTooLarge):
				err = markedError{err, ErrGuessedKind}
			}
			in.documents++
			if !yield(doc, err) {
				return
			}
		}
	}
}

// A documentReader returns the next document of a file, and io.EOF after the last.
type documentReader func(*tally) (*Document, error)

func newDocumentReader(in *input, kind Kind, field string) documentReader {
	switch kind {
	case KindCoNLL:
		reader := conllReader{lines: lineReader{in: in}}
		return reader.lines.documents(reader.document, beginDocument)
	case KindCoNLLU:
		reader := conlluReader{lines: lineReader{in: in}}
		return reader.lines.documents(reader.document, newdocComment)
	case KindJSON:
		return (&jsonReader{in: in, field: field}).next
	default:
		return (&tableReader{in: in, field: field}).next
	}
}

// readWhole reads a file that is one document. Its text is the file's, line endings and all.
func readWhole(in *input, layout layout) (*Document, error) {
	text, err := textfile.ReadAll(in.r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.name, err)
	}
	doc := &Document{Key: in.name, Text: text, Place: in.place(1)}
	doc.Markup = layout.markupOf(doc)
	return doc, nil
}

func readFile(path string, opts []Option, yield func(*Document, error) bool) (more bool) {
	file, err := os.Open(path)
	if err != nil {
		return yield(nil, err)
	}
	defer func() { _ = file.Close() }() // only read

	for doc, err := range ReadFrom(file, path, opts...) {
		if !yield(doc, err) {
			return false
		}
	}
	return true
}

// walk visits the files at or under path until visit returns false. Unlike filepath.WalkDir it follows links,
// of which download caches are made; parents guards against a loop of them.
func walk(path string, parents []fs.FileInfo, visit func(string, error) bool) (more bool) {
	info, err := os.Stat(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", path, pathErr.Err)
	}
	switch {
	case err != nil:
		return visit(path, err)
	case info.Mode().IsRegular(), !info.IsDir() && len(parents) == 0:
		return visit(path, nil)
	case !info.IsDir():
		return visit(path, fmt.Errorf("%s: not a regular file", path))
	case slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }):
		return true
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return visit(path, err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && !walk(filepath.Join(path, entry.Name()), append(parents, info), visit) {
			return false
		}
	}
	return true
}
