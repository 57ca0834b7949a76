package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/setting"
	"lingmess/internal/text/textfile"
)

// inputFlags are those of every command that reads documents.
type inputFlags struct {
	Input     corpus.Kind `group:"Input" enum:"auto,text,markdown,html,chat,mail,json,csv,tsv,conll,conllu" default:"auto" placeholder:"KIND" help:"text, markdown, html, chat, mail, json, csv, tsv, conll or conllu. The default, auto, goes by the extension and then by the content."`
	TextField string      `group:"Input" placeholder:"NAME" help:"The column or JSON field that holds the text. Default: text."`
	Encoding  string      `group:"Input" placeholder:"NAME" help:"The encoding of files that declare none, such as windows-1251 or shift_jis. Default: UTF-8, or else windows-1252, with a warning."`
}

// AfterApply is called by kong, so that all of the command's reading follows these flags.
func (f inputFlags) AfterApply(c *console) error {
	c.input = f
	if _, err := textfile.EncodingNamed(f.Encoding); err != nil {
		return fmt.Errorf("--encoding: %w", err)
	}
	return nil
}

// textFlags choose what resolve and explain read.
type textFlags struct {
	Files []string `arg:"" optional:"" name:"file" help:"Texts, corpora or folders of them; - is standard input, the default."`
	Text  *string  `group:"Input" placeholder:"TEXT" help:"Read this text instead of files."`
	inputFlags
	Known    string `group:"Input" placeholder:"FILE" help:"A JSON array of the entities that you know of, each with a name and its aliases."`
	Narrator string `group:"Input" placeholder:"NAME" help:"Who I and we are where there is no speaker, for --rewrite-first-person. A document's field narrator wins."`
}

// open returns the documents, and the options that apply to all of them. A long one gets a progress bar.
func (f textFlags) open(c *console) (docs iter.Seq2[*corpus.Document, error], options coref.CorpusOptions, err error) {
	switch {
	case f.Text == nil:
		docs = c.read(f.Files)
	case len(f.Files) > 0:
		return nil, options, usagef("give --text or files, not both")
	case f.Input != corpus.KindAuto:
		docs = corpus.ReadFrom(strings.NewReader(*f.Text), "text", append(c.readOptions(), corpus.WithEncoding(""))...)
	default: // It is one document, even if it looks like JSON or a table.
		text := textfile.Decode([]byte(*f.Text))
		if text != *f.Text {
			c.warn("--text is not UTF-8, and was assumed to be Windows-1252")
		}
		docs = func(yield func(*corpus.Document, error) bool) {
			yield(&corpus.Document{Key: "text", Place: "--text", Text: text, Markup: coref.DetectMarkup(text)}, nil)
		}
	}
	options.Progress = func(doc *corpus.Document, done, total int) {
		if total > 1 {
			c.progress(doc.Key, "", int64(done), int64(total))
		}
	}
	if options.Narrator = f.Narrator; f.Known != "" {
		options.Known, err = corpus.ReadKnown(f.Known, c.readOptions()...)
	}
	return docs, options, err
}

func (c *console) readOptions() []corpus.Option {
	return []corpus.Option{
		corpus.WithKind(c.input.Input), corpus.WithTextField(c.input.TextField), corpus.WithEncoding(c.input.Encoding),
		corpus.WithFilter(c.isNotStdout), c.countNotes(),
	}
}

// read yields the documents of files and folders, or of standard input if there are none.
func (c *console) read(paths []string, options ...corpus.Option) iter.Seq2[*corpus.Document, error] {
	options = append(c.readOptions(), options...)
	if len(paths) > 1 {
		options = append(options, corpus.WithOtherFiles())
	}
	return func(yield func(*corpus.Document, error) bool) {
		for _, path := range orStdin(paths) {
			if !c.isNotStdout(path) { // Added to as it is read, it would never end.
				if !yield(nil, fmt.Errorf("%s is both an input and standard output", path)) {
					return
				}
				continue
			}
			docs := corpus.Read(path, options...)
			if path == "-" {
				docs = corpus.ReadFrom(c.openStdin(), "stdin", options...)
			}
			for doc, err := range docs {
				if !yield(doc, err) {
					return
				}
			}
		}
	}
}

func orStdin(paths []string) []string {
	if len(paths) == 0 {
		return []string{"-"}
	}
	return paths
}

// isOneFile reports whether the flags name a single file or stream, and no folder.
func (f textFlags) isOneFile() bool {
	paths := orStdin(f.Files)
	info, err := os.Stat(paths[0])
	return len(paths) == 1 && (err != nil || !info.IsDir())
}

// withAdvice names the flag that gets round a failure to read.
func withAdvice(err error) error {
	switch {
	case errors.Is(err, setting.ErrTextField):
		return fmt.Errorf("%w; name one with --text-field, or read the file as prose with --input text", err)
	case errors.Is(err, setting.ErrGuessedKind):
		return fmt.Errorf("%w; if the file is prose, add --input text", err)
	case errors.Is(err, coref.ErrTooComplex):
		return fmt.Errorf("%w; --input text reads it as plain prose", err)
	}
	return err
}

// isNotStdout keeps a command from reading its own output, where that is redirected into an input folder.
func (c *console) isNotStdout(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !isStream(c.stdout, info)
}

// isStream reports whether a standard stream is redirected from or to a regular file.
func isStream(stream any, file os.FileInfo) bool {
	open, ok := stream.(*os.File)
	if !ok || !file.Mode().IsRegular() {
		return false
	}
	info, err := open.Stat()
	return err == nil && os.SameFile(info, file)
}

func isFile(path string, file os.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, file)
}

// readAll stops at the first bad document, for work that would be wrong without it.
func (c *console) readAll(paths ...string) (docs []*corpus.Document, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	for doc, err := range c.read(paths) {
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

// each passes on the values of a sequence, and reports its errors without stopping. Only Ctrl-C or use can end it early.
func each[T any](ctx context.Context, c *console, values iter.Seq2[T, error], use func(T) error) error {
	for value, err := range values {
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			c.fail(withAdvice(err))
		} else if err := use(value); err != nil {
			return err
		}
	}
	return ctx.Err()
}
