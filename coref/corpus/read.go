package corpus

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lingmess/internal/setting"
	"lingmess/internal/text/markup"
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
		o := newOptions(opts)
		file, layout, err := o.open(r, name)
		if err != nil {
			yield(nil, fmt.Errorf("%s: %w", name, err))
			return
		}
		if layout.kind == KindText {
			yield(o.readWhole(file, name, layout))
			return
		}

		in := &input{r: file.Stream(), name: name, joined: o.joined, line: 1}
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
				if in.assumed {
					notes.add(setting.AssumedEncoding, 1)
				}
				in.assumed = false
				doc, err = o.finish(doc, layout, notes)
			case in.documents == 0 && o.kind == KindAuto && !errors.Is(err, textfile.ErrTooLarge):
				err = markedError{err, setting.ErrGuessedKind}
			}
			in.documents++
			if !yield(doc, err) {
				return
			}
		}
	}
}

// open finds out how r is to be read.
func (o options) open(r io.Reader, name string) (*textfile.Reader, layout, error) {
	encoding, err := textfile.EncodingNamed(o.encoding)
	if err != nil {
		return nil, layout{}, err
	}
	file, err := textfile.NewReader(r, encoding)
	if err != nil {
		return nil, layout{}, err
	}
	if o.kind == KindAuto && isBrat(file.Reader, name) {
		return nil, layout{}, errBrat
	}
	found, err := o.chooseLayout(file.Reader, name)
	return file, found, err
}

// finish gives a document its markup, and reports the notes on it.
func (o options) finish(doc *Document, layout layout, notes tally) (*Document, error) {
	text := doc.Text
	switch err := layout.settle(doc); {
	case err != nil && layout.markup == "" && layout.kind != KindText: // A wrong guess must not cost a row.
		doc.Markup = Plain
		notes.add("texts read as plain prose, as they start like an encoded mail but cannot be decoded", 1)
	case err != nil:
		return nil, err
	}
	if layout.kind != KindText && doc.Text != text { // The field must come back as it was.
		fields := jsonObject{}
		maps.Copy(fields, doc.Fields)
		fields.replace(originalTextField, text, &notes)
		doc.Fields = fields
	}
	if o.kind == KindChat && doc.Markup == Chat && lacksSpeakers(doc.Text) {
		notes.add("chats in which no speaker was found", 1)
	}
	o.report(notes, doc.Place)
	return doc, nil
}

func lacksSpeakers(chat string) bool {
	prose, err := markup.Read(chat, Chat)
	return err == nil && prose.Text != "" && !slices.ContainsFunc(prose.Turns, func(turn markup.Turn) bool { return turn.Speaker != "" })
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
func (o options) readWhole(r *textfile.Reader, name string, layout layout) (*Document, error) {
	file, err := r.ReadAll(func(text string) textfile.Encoding {
		switch layout.markupOf(&Document{Text: text}) {
		case HTML:
			return textfile.PageEncoding(text)
		case Mail:
			return textfile.MailEncoding(text)
		}
		return textfile.XMLEncoding(text)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var notes tally
	if file.Assumed {
		notes.add(setting.AssumedEncoding, 1)
	}
	return o.finish(&Document{Key: name, Text: file.Text, Place: name + ":1", file: file}, layout, notes)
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
