package corpus

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"lingmess/internal/text/textfile"
)

// separators may stand between objects. Old Windows programs end a file with Ctrl-Z.
const separators = " \t\n,\x1a" + textfile.BOM

// maxIndent is as much of a line's indentation as is compared with another's.
const maxIndent = 256

// errArrayEnd stands for the bracket that closes an array of documents.
var errArrayEnd = errors.New("the array ends")

// A jsonReader reads documents: objects, one a line or indented over several, or the objects and strings of an array.
// encoding/json reads each of them, and after a malformed one, reading goes on with the next line.
type jsonReader struct {
	in        *input
	field     string // that holds the text
	arrayLine int    // where the open array starts, or 0
	elements  int    // how many values that array has had
	indent    string // of the current line
	midLine   bool   // whether more than that has been read of it

	oversized *jsonLines // a value that was refused, and whose rest is yet to be skipped
}

func (r *jsonReader) next(notes *tally) (*Document, error) {
	if r.oversized != nil {
		r.skip(r.oversized)
		r.oversized = nil
	}
	value, line, err := r.nextValue()
	for errors.Is(err, errArrayEnd) {
		value, line, err = r.nextValue()
	}
	if err == nil && r.arrayLine != 0 && r.elements == 1 && r.field == "" && isMessage(value) {
		line = r.arrayLine
		value, err = r.conversation(value)
	}
	if err != nil {
		return nil, err
	}
	doc, err := parseJSON(value, r.field, r.in.defaultKey(), notes)
	if err != nil {
		return nil, r.in.errorf(line, "%w", err)
	}
	doc.Place = r.in.place(line)
	return doc, nil
}

// conversation reads the rest of an array of messages, which is one document.
func (r *jsonReader) conversation(first string) (string, error) {
	messages, size := []string{first}, len(first)
	for {
		value, line, err := r.nextValue()
		switch size += len(value); {
		case errors.Is(err, errArrayEnd):
			return fmt.Sprintf("{%q: [%s]}", messagesField, strings.Join(messages, ",")), nil
		case err != nil:
			return "", err
		case size > textfile.MaxBytes:
			return "", r.in.errorf(line, "%w", textfile.ErrTooLarge)
		}
		messages = append(messages, value)
	}
}

// nextValue returns the next object or string, and the line on which it starts.
func (r *jsonReader) nextValue() (value string, line int, err error) {
	first, err := r.findValue()
	if err != nil {
		return "", 0, err
	}
	line, lines := r.in.line, newJSONLines(r.in, first, r.indent)
	raw, err := lines.decode()
	if err == nil {
		return r.in.decode(raw), line, nil
	}

	rest := ""
	if r.arrayLine == r.in.line { // its closing bracket goes with the line
		r.arrayLine, rest = 0, "; the rest of the line is not read"
	}
	if errors.Is(err, textfile.ErrTooLarge) {
		r.oversized = lines
		return "", 0, r.in.errorf(line, "%w%s", err, rest)
	}
	if faultLine := r.in.line; faultLine > line && !errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("%w, in line %d", err, faultLine)
	}
	if r.skip(lines); lines.indented {
		rest = fmt.Sprintf("; reading goes on in line %d", r.in.line)
	}
	return "", 0, r.in.errorf(line, "malformed JSON: %w%s", err, rest)
}

// skip passes the rest of a value that was refused.
func (r *jsonReader) skip(lines *jsonLines) {
	if r.midLine = lines.skipRest(); !r.midLine {
		r.indent = ""
	}
}

// findValue reads past the brace that opens the next object, or the quote that opens a string of an array.
func (r *jsonReader) findValue() (first byte, err error) {
	for {
		b, ok := r.in.readByte()
		switch {
		case b == '\n':
			r.indent, r.midLine = "", false
		case b != ' ' && b != '\t':
			r.midLine = true
		case !r.midLine && len(r.indent) < maxIndent:
			r.indent += string(rune(b))
		}
		switch line := r.arrayLine; {
		case !ok && line != 0:
			r.arrayLine = 0
			return 0, r.in.errorf(line, "the JSON array is never closed")
		case !ok:
			return 0, io.EOF
		case b == '{', b == '"' && line != 0:
			r.elements++
			return b, nil
		case b == '[' && line == 0:
			r.arrayLine, r.elements = r.in.line, 0
		case b == ']' && line != 0:
			r.arrayLine = 0
			return 0, errArrayEnd
		case b == 'n' && line != 0 && r.in.startsWith("ull"): // a missing value of a data frame
			r.elements++
			r.in.discard(len("ull"))
			return 0, r.in.errorf(r.in.line, "value %d of the array is null", r.elements)
		case strings.IndexByte(separators, b) < 0:
			err := r.in.errorf(r.in.line, `expected a JSON object such as {"text": "..."}`)
			if line == r.in.line {
				r.arrayLine = 0 // its closing bracket goes with the line
				err = fmt.Errorf("%w; the rest of the line is not read", err)
			}
			r.in.skipLine()
			r.indent, r.midLine = "", false
			return 0, err
		}
	}
}
