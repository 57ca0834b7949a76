package textfile_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"lingmess/internal/text/textfile"
)

func read(r io.Reader) (string, error) {
	in, err := textfile.NewReader(r, textfile.Encoding{})
	if err != nil {
		return "", err
	}
	file, err := in.ReadAll(nil)
	if err != nil {
		return "", err
	}
	return file.Text, nil
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	require.NoError(t, errors.Join(err, w.Close()))
	return out.String()
}

func TestEncodings(t *testing.T) {
	const text = "Zoë’s sign said\r\n“CAFÉ”.\n" // in Windows-1252, É” is also valid UTF-8
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		saved, err := e.NewEncoder().String(text)
		require.NoError(t, err)
		for _, r := range []io.Reader{
			strings.NewReader(saved), iotest.OneByteReader(strings.NewReader(saved)), strings.NewReader(gzipped(t, saved)),
		} {
			got, err := read(r)
			require.NoError(t, err, e)
			assert.Equal(t, text, got, e)
		}
	}
}

func TestAStrayByteLeavesTheRestUTF8(t *testing.T) {
	assert.Equal(t, "Zoë’s café", textfile.Decode([]byte("Zoë’s caf\xe9")))
}

func TestOddTextIsText(t *testing.T) {
	for _, text := range []string{
		"", "a", "\x00", "a\x00b", "Hi\x00 x", "Ann\x00 left\x00.\x00 She\x00 ran.", strings.Repeat("\x1b[1mA\x1b[0m\a\f", 20), "猫が寝た。", "PK is a name",
		"FWS biologists left.", "MZ left.", "BMW left.", "ID3 tags are small.", "A PDF starts with %PDF-1.7.", "Ann left.\r\n\x1a", "a\vb",
		"{\"text\": \"Ann\"}\n\x1a", "<html><p>Ann\x00</p>", "id,text\n1,a\x00\n2,b\n",
	} {
		got, err := read(strings.NewReader(text))
		require.NoError(t, err, "%q", text)
		assert.Equal(t, text, got)
	}
}

func TestBinaryFilesAreRefusedByName(t *testing.T) {
	noise := make([]byte, 2000)
	_, err := rand.NewChaCha8([32]byte{1}).Read(noise)
	require.NoError(t, err)
	for content, what := range map[string]string{
		"%PDF-1.4\n1 0 obj": "a PDF", gzipped(t, "%PDF-1.4"): "a PDF", "PK\x03\x04": ".zip", "\x89PNG\r\n\x1a\n": ".png",
		`{\rtf1 Ann}`: ".rtf", strings.Repeat("a\x00", 20): "UTF-16 without a byte-order mark",
		string(noise): "binary data", string(noise[:200]): "binary data", strings.Repeat("\x00", 100): "binary data",
	} {
		path := filepath.Join(t.TempDir(), "report.txt")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		_, err := textfile.ReadFile(path)
		assert.ErrorIs(t, err, textfile.ErrBinary)
		assert.ErrorContains(t, err, path)
		assert.ErrorContains(t, err, what)
	}
}

func TestSizeLimit(t *testing.T) {
	full := strings.Repeat("a", textfile.MaxBytes)
	got, err := read(strings.NewReader(full))
	require.NoError(t, err)
	assert.Len(t, got, textfile.MaxBytes)

	bomb := strings.NewReader(strings.Repeat(gzipped(t, full[:1<<20]), 1000))
	_, err = read(bomb)
	assert.ErrorIs(t, err, textfile.ErrTooLarge)
	assert.Greater(t, bomb.Len(), int(bomb.Size())/2, "most of the input is left unread")
}

func TestDamagedGzip(t *testing.T) {
	whole := gzipped(t, "Ann left.\n")
	for cut := 2; cut < len(whole); cut++ {
		_, err := read(strings.NewReader(whole[:cut]))
		assert.ErrorContains(t, err, "gzip data is damaged or cut short", cut)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"Zoë", "\xff\xfea\x00", "\xef\xbb\xbfa", "caf\xe9", "\x1f\x8b\x08"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, saved string) {
		if text, err := read(strings.NewReader(saved)); err == nil {
			assert.True(t, utf8.ValidString(text))
		}
	})
}
