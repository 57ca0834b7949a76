package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"lingmess/internal/text/textfile"
)

// An input is a decoded file and the position in it.
type input struct {
	r         *bufio.Reader
	name      string
	joined    bool   // whether the file is one of several
	line      int    // of the next byte, from 1
	documents int    // how many have been read, bad ones included
	afterCR   bool   // whether a line feed now would be the second half of a CRLF
	failure   error  // what ended the input, unless that was its end
	assumed   bool   // whether something since the last document was not UTF-8
	raw       []byte // the line that is being read
}

// readByte returns the next byte, and '\n' for any kind of line ending. It returns false when there is none.
func (in *input) readByte() (byte, bool) {
	for {
		b, err := in.r.ReadByte()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				in.failure = err
			}
			return 0, false
		}
		switch secondHalf := in.pass(b); {
		case secondHalf:
		case b == '\r':
			return '\n', true
		default:
			return b, true
		}
	}
}

// pass moves the position past a byte, and reports whether that is the second half of a CRLF.
func (in *input) pass(b byte) (secondHalf bool) {
	secondHalf, in.afterCR = in.afterCR && b == '\n', b == '\r'
	if b == '\r' || b == '\n' && !secondHalf {
		in.line++
	}
	return secondHalf
}

// discard consumes bytes that have been peeked at.
func (in *input) discard(n int) {
	peeked, _ := in.r.Peek(n)
	for _, b := range peeked {
		in.pass(b)
	}
	_, _ = in.r.Discard(n)
}

func (in *input) decode(raw []byte) string {
	in.assumed = in.assumed || !utf8.Valid(raw)
	return textfile.Decode(raw)
}

// startsWith reports whether the unread input starts with prefix. It waits for no byte that it does not need.
func (in *input) startsWith(prefix string) bool {
	if in.afterCR {
		if next, _ := in.r.Peek(1); string(next) == "\n" {
			prefix = "\n" + prefix
		}
	}
	for n := 1; n <= len(prefix); n++ {
		if next, _ := in.r.Peek(n); string(next) != prefix[:n] {
			return false
		}
	}
	return true
}

// readLine returns the next line, decoded and without its ending, or an error: io.EOF itself at the end of the input.
// It stops in a line of more than limit bytes.
func (in *input) readLine(limit int) (numberedLine, error) {
	number := in.line
	b, more := in.readByte()
	for in.raw = in.raw[:0]; more && b != '\n'; b, more = in.readByte() {
		if len(in.raw) >= limit {
			return numberedLine{number: number}, textfile.ErrTooLarge
		}
		in.raw = append(in.raw, b)
	}
	switch {
	case in.failure != nil:
		return numberedLine{}, in.failure
	case !more && len(in.raw) == 0:
		return numberedLine{}, io.EOF
	}
	return numberedLine{in.decode(in.raw), number}, nil
}

// skipLine reports whether the input may go on.
func (in *input) skipLine() bool {
	for {
		if b, ok := in.readByte(); !ok || b == '\n' {
			return ok
		}
	}
}

func (in *input) place(line int) string { return fmt.Sprintf("%s:%d", in.name, line) }

func (in *input) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %w", in.place(line), fmt.Errorf(format, args...))
}

// defaultKey names a document that has no name after its file: "dev", "dev#2" and so on for dev.jsonl.gz.
func (in *input) defaultKey() string {
	stem := strings.TrimSuffix(filepath.Base(in.name), ".gz")
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	if in.documents == 0 {
		return stem
	}
	return fmt.Sprintf("%s#%d", stem, in.documents+1)
}
