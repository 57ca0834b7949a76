package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"lingmess/internal/text/textfile"
)

// jsonLines feeds a json.Decoder one value, a line at a time, and stops before a line that starts another.
// A piece is consumed only once the decoder asks for more, so that what it does not use stays in the input.
type jsonLines struct {
	in       *input
	first    byte   // of the value, which has been consumed
	indent   string // of its first line
	indented bool   // whether that line ends with its opening brace

	fed       int  // bytes in all
	piece     int  // how many of them are not consumed
	endsLine  bool // whether those reach the end of a line
	lineStart bool // whether they start one
}

func newJSONLines(in *input, first byte, indent string) *jsonLines {
	return &jsonLines{in: in, first: first, indent: indent, indented: first == '{' && (in.startsWith("\n") || in.startsWith("\r"))}
}

// decode consumes the value. If it is malformed, the input stays in the line of the fault, or just after it.
func (l *jsonLines) decode() (json.RawMessage, error) {
	var raw json.RawMessage
	decoder := json.NewDecoder(l)
	if err := decoder.Decode(&raw); err != nil {
		return nil, err
	}
	l.in.discard(l.piece - (l.fed - int(decoder.InputOffset())))
	l.lineStart = false
	if next, _ := l.in.r.Peek(1); !strings.Contains(separators+"\r]{", string(next)) {
		return nil, fmt.Errorf("%q after the end of the value", next)
	}
	return raw, nil
}

func (l *jsonLines) Read(p []byte) (int, error) {
	if l.fed == 0 {
		p[0], l.fed = l.first, 1
		return 1, nil
	}
	l.in.discard(l.piece)
	l.piece, l.lineStart = 0, l.endsLine
	opening := "{"
	if l.indented { // Its own objects may have no more indentation than it has.
		opening = `{"`
	}
	if l.fed > textfile.MaxBytes {
		return 0, textfile.ErrTooLarge
	}
	if l.lineStart && l.in.startsWith(l.indent+opening) {
		return 0, io.EOF
	}
	if _, err := l.in.r.Peek(1); err != nil {
		if !errors.Is(err, io.EOF) {
			l.in.failure = err
		}
		return 0, err
	}

	piece, _ := l.in.r.Peek(min(len(p), l.in.r.Buffered(), textfile.MaxBytes+1-l.fed))
	end := bytes.IndexAny(piece, "\r\n")
	if l.endsLine = end >= 0; l.endsLine {
		piece = piece[:end+1]
	}
	l.piece, l.fed = len(piece), l.fed+len(piece)
	return copy(p, piece), nil
}

// skipRest passes the rest of the line, and of an indented object its further lines too.
// It reports whether it stopped within a line, after the object's closing brace.
func (l *jsonLines) skipRest() (midLine bool) {
	more := l.lineStart || l.in.skipLine()
	for ; more && l.indented && !l.in.startsWith(l.indent+"{"); more = l.in.skipLine() {
		if l.in.startsWith(l.indent + "}") {
			for range len(l.indent) + 1 {
				l.in.readByte()
			}
			return true
		}
	}
	return false
}
