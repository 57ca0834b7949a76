package corpus

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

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
		skip := in.afterCR && b == '\n'
		in.afterCR = b == '\r'
		switch {
		case skip:
		case b == '\r', b == '\n':
			in.line++
			return '\n', true
		default:
			return b, true
		}
	}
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
	return numberedLine{textfile.Decode(in.raw), number}, nil
}

func (in *input) skipLine() {
	for {
		if b, ok := in.readByte(); !ok || b == '\n' {
			return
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
