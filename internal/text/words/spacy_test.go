package words_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/offsets"
	"lingmess/internal/testutil"
	"lingmess/internal/text/words"
)

func openJSON(tb testing.TB, path string) *json.Decoder {
	tb.Helper()
	data, err := os.ReadFile(path)
	require.NoError(tb, err)
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	require.NoError(tb, err)
	return json.NewDecoder(unzipped)
}

func devTexts(tb testing.TB) []string {
	tb.Helper()
	var texts []string
	for lines := openJSON(tb, testutil.Path(tb, "data", "ontogum", "dev.jsonl.gz")); lines.More(); {
		var doc struct{ Text string }
		require.NoError(tb, lines.Decode(&doc))
		texts = append(texts, doc.Text)
	}
	return texts
}

// A word agrees if both its ends do. testdata/spacy_words.py writes spaCy's side.
func TestAgreesWithSpaCy(t *testing.T) {
	texts := devTexts(t)
	var lengths [][]int
	require.NoError(t, openJSON(t, "testdata/spacy_words.json.gz").Decode(&lengths))
	require.Len(t, lengths, len(texts))

	var agreed, ours, theirs int
	for i, text := range texts {
		found := map[offsets.Range]bool{}
		for _, word := range words.Split(text) {
			found[word] = true
		}
		ours, theirs = ours+len(found), theirs+len(lengths[i])
		end := 0
		for _, length := range lengths[i] {
			start := len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
			end = start + length
			if found[offsets.Range{Start: start, End: end}] {
				agreed++
			} else {
				t.Logf("only spaCy has %q", text[start:end])
			}
		}
		require.Empty(t, strings.TrimSpace(text[end:]), "the lengths are not those of text %d", i)
	}
	t.Logf("%d words agree, of spaCy's %d and our %d", agreed, theirs, ours)
	assert.GreaterOrEqual(t, float64(agreed)/float64(max(ours, theirs)), 0.995)
}

func BenchmarkSplit(b *testing.B) {
	const size = 1 << 20
	texts := map[string]string{"prose": strings.Join(devTexts(b), "\n")}
	for _, unit := range []string{"a", "(", "a-b.", "a's", "..)", "—", "\u0301", "🇳🇴"} {
		texts["repeated "+unit] = strings.Repeat(unit, size/len(unit))
	}
	for name, text := range texts {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				words.Split(text)
			}
		})
	}
}
