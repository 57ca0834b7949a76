package corpus

import "cmp"

// An Option adjusts reading or writing.
type Option func(*options)

// WithNotes has report called with each [Note] on a document, before the document is yielded or written.
func WithNotes(report func(Note)) Option {
	return func(o *options) { o.onNote = report }
}

// WithKind says what the input is, so that nothing is guessed. For a file whose extension is that of JSON, CSV or
// TSV, [KindMarkdown], [KindHTML] and [KindChat] say what the text of each of its documents is.
func WithKind(kind Kind) Option {
	return func(o *options) { o.kind = kind }
}

// WithTextField names the JSON field or the column that holds the text. The default, which "" keeps, is "text",
// or the only column of a table.
func WithTextField(name string) Option {
	return func(o *options) { o.textField = name }
}

// WithEncoding names the encoding of the files that declare none, as web pages name them: "windows-1251" or
// "shift_jis", say. A byte-order mark declares one, and so may a web page and a mail. By default such a file is
// UTF-8, and what is not is read as Windows-1252, with a [Note].
func WithEncoding(name string) Option {
	return func(o *options) { o.encoding = name }
}

// WithFilter has [Read] skip the files in a folder for which keep is false. A file that is named itself is always read.
func WithFilter(keep func(path string) bool) Option {
	return func(o *options) { o.keep = keep }
}

// WithOtherFiles says that the input will be written together with other files, as the files of a folder are taken to be.
// A CoNLL-2012 or CoNLL-U document without a name is then written with its key for one. A [Writer] sees to that
// by itself only from the second file on.
func WithOtherFiles() Option {
	return func(o *options) { o.joined = true }
}

type options struct {
	onNote    func(Note)
	keep      func(path string) bool
	kind      Kind
	textField string // "" unless one was named
	encoding  string
	joined    bool
}

func newOptions(opts []Option) options {
	var o options
	for _, apply := range opts {
		if apply != nil {
			apply(&o)
		}
	}
	o.kind = cmp.Or(o.kind, KindAuto)
	return o
}
