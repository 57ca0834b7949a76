// Package textfile turns files as people save them into UTF-8 text, gzipped or not and in any common encoding, and
// edits them in their own. It refuses binary files and texts over [MaxBytes].
//
// Errors do not name the file, except those of [ReadFile].
package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
)

// MaxBytes is the size limit of one text or one document of a corpus, after decompression.
// The longest novels are a fifth of it.
const MaxBytes = 32 << 20

const (
	bufferSize    = 64 << 10 // how far a caller of NewReader can peek
	maxGzipLayers = 3
)

var (
	// ErrTooLarge reports a text over MaxBytes.
	ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB for one document", MaxBytes>>20)
	// ErrBinary reports a file that holds no text.
	ErrBinary = errors.New("not a text file")
)

// A Reader gives a file's bytes in a form in which ASCII is ASCII, which is enough to tell its format.
// To have its text, call [Reader.ReadAll] or [Reader.Stream].
type Reader struct {
	*bufio.Reader
	mark     string   // the byte-order mark that was dropped
	encoding Encoding // that the mark declares, or else the given one
}

// NewReader undoes gzip, UTF-16 and UTF-32, drops a byte-order mark, and refuses a binary file. given is the encoding
// if the file declares none. It waits for no more than the first line, so it works on a pipe.
func NewReader(r io.Reader, given Encoding) (*Reader, error) {
	in := buffer(r)
	for layer := 0; layer < maxGzipLayers && startsWith(in, "\x1f\x8b"); layer++ {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, damagedGzip(err)
		}
		in = buffer(gzipReader{unzipped})
	}
	file := &Reader{Reader: in, encoding: given}
	for _, mark := range marks {
		if startsWith(in, mark.bytes) {
			file.mark, file.encoding = mark.bytes, mark.Encoding
			_, _ = in.Discard(len(mark.bytes)) // It was peeked at.
			break
		}
	}
	if file.encoding.isWide() {
		file.Reader = buffer(file.encoding.codec.NewDecoder().Reader(in))
	}
	head := peekHead(file.Reader)
	if err := refuseBinary(head); err != nil {
		return nil, err
	}
	_, err := file.Discard(len(head) - len(bytes.TrimLeft(head, BOM))) // some programs add a second mark
	return file, err
}

// Stream returns the rest, decoded if its encoding is known. That cannot be told from the start of a file, so pass
// what is read to [Decode].
func (r *Reader) Stream() *bufio.Reader {
	if r.encoding.codec == nil || r.encoding.isWide() {
		return r.Reader
	}
	return buffer(r.encoding.codec.NewDecoder().Reader(r))
}

// ReadFile returns the text of a file, with its line endings as they are.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // only read

	in, err := NewReader(file, Encoding{})
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	read, err := in.ReadAll(nil)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return read.Text, nil
}

// peekHead returns what has arrived, once that is a line, a full buffer or all there is.
// A read error is left for the next read to meet.
func peekHead(in *bufio.Reader) []byte {
	for seen := 0; ; {
		_, err := in.Peek(seen + 1)
		head, _ := in.Peek(in.Buffered())
		if err != nil || bytes.ContainsAny(head[seen:], "\r\n") {
			return head
		}
		seen = len(head)
	}
}

// startsWith waits for no byte that it does not need.
func startsWith(in *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if head, _ := in.Peek(n); string(head) != prefix[:n] {
			return false
		}
	}
	return true
}

func buffer(r io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(&stickyReader{r: r}, bufferSize)
}

// stickyReader repeats its first error. Peeking then loses no error, and one Ctrl-D ends a terminal's input.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

// gzipReader names gzip in errors, which otherwise say no more than "unexpected EOF".
type gzipReader struct{ r io.Reader }

func (g gzipReader) Read(p []byte) (int, error) {
	n, err := g.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damagedGzip(err)
	}
	return n, err
}

func damagedGzip(err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return fmt.Errorf("the gzip data is damaged or cut short: %w", err)
}
