package textfile

import (
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

// A File is a text that remembers how it was saved.
type File struct {
	Text string
	// Assumed says that the file is not UTF-8 and that nothing names its encoding, so Text may be wrong.
	Assumed bool

	mark     string
	raw      string // after the mark; "" in a wide encoding, which was undone while reading
	encoding Encoding
}

// InUTF8 returns the file that a text makes as it is.
func InUTF8(text string) *File { return &File{Text: text, raw: text, encoding: plainUTF8} }

// ReadAll reads the rest as one text. It stops as soon as [MaxBytes] is passed.
//
// A byte-order mark says what the encoding is; else declaration does, which may be nil and gets the text as
// [Decode] reads it; else the one that the reader was given.
func (r *Reader) ReadAll(declaration func(text string) Encoding) (*File, error) {
	raw, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > MaxBytes {
		return nil, ErrTooLarge
	}
	if err := refuseBinary(raw); err != nil {
		return nil, err
	}
	if r.encoding.isWide() {
		return &File{Text: string(raw), mark: r.mark, encoding: r.encoding}, nil
	}

	isUTF8 := utf8.Valid(raw)
	f := &File{mark: r.mark, raw: string(raw), encoding: assumed(raw), Assumed: !isUTF8}
	f.Text = f.encoding.decode(f.raw)
	known := r.encoding
	if declaration != nil && r.mark == "" {
		// Editors change a file's encoding and leave its declaration. No other encoding spells UTF-8 by chance.
		switch own := declaration(f.Text); {
		case own.codec == nil, own.name == "utf-8" && !isUTF8:
		case isUTF8 && utf8.RuneCount(raw) < len(raw):
			known = Encoding{}
		default:
			known = own
		}
	}
	if known.codec != nil {
		f.Text, f.encoding, f.Assumed = known.decode(f.raw), known, false
	}
	if len(f.Text) > MaxBytes {
		return nil, ErrTooLarge
	}
	return f, nil
}

// An Edit puts Text in the place of the bytes from Start to End of a [File]'s text.
type Edit struct {
	Start, End int
	Text       string
}

// Edited returns the file's own bytes, but for edits, which are in order. A character that its encoding lacks
// becomes a reference such as "&#322;" if those are allowed, and is otherwise an error.
func (f *File) Edited(edits []Edit, references bool) ([]byte, error) {
	encoder, decoder := f.encoding.codec.NewEncoder(), f.encoding.codec.NewDecoder()
	if references {
		encoder = encoding.HTMLEscapeUnsupported(encoder)
	}
	rest := []byte(f.raw)
	if f.encoding.isWide() {
		rest, _ = encoder.Bytes([]byte(f.Text)) // It has every character.
	}
	// take cuts off the bytes that spell the next n of the text: a decoder stops where its room ends.
	room := make([]byte, len(f.Text))
	take := func(n int) (taken []byte) {
		_, size, _ := decoder.Transform(room[:n], rest, true)
		taken, rest = rest[:size], rest[size:]
		return taken
	}

	out, at := []byte(f.mark), 0
	for _, edit := range edits {
		text, err := encoder.String(edit.Text)
		if err != nil {
			return nil, fmt.Errorf("%q cannot be written in the file's encoding, %s: save the file as UTF-8", edit.Text, f.encoding.name)
		}
		out = append(append(out, take(edit.Start-at)...), text...)
		take(edit.End - edit.Start)
		at = edit.End
	}
	return append(out, rest...), nil
}
