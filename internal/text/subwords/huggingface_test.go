package subwords_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/store/hub"
	"lingmess/internal/testutil"
	"lingmess/internal/text/subwords"
)

const xlmRoBERTa = "FacebookAI/xlm-roberta-base"

// testdata/digests.py writes what the tests of this file expect.
func TestIDsEqualHuggingFace(t *testing.T) {
	var want struct {
		Words          int
		Scripts        map[string][2]rune
		Hub, Reference map[string]string
		DeBERTa        string
	}
	require.NoError(t, json.Unmarshal(read(t, "testdata/digests.json"), &want))
	words := slices.Concat(awkwardWords(t), corpusWords(t), scriptWords(t, want.Scripts))
	slices.Sort(words)
	words = slices.Compact(words)
	count := len(words) // require.Len would print them all
	require.Equal(t, want.Words, count)
	require.NotEmpty(t, want.Hub)
	require.NotEmpty(t, want.Reference)

	for name, sum := range want.Reference {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, sum, digest(t, read(t, testutil.Path(t, "reference", name, "tokenizer.json")), words))
		})
	}
	for repo, sum := range want.Hub {
		t.Run(repo, func(t *testing.T) {
			assert.Equal(t, sum, digest(t, fromHub(t, repo), words))
		})
	}
	t.Run("XLM-RoBERTa's SentencePiece model, read as DeBERTa's", func(t *testing.T) {
		const control = "\x0a\x09\x0a\x05%s\x18\x03" // one more piece, which transformers adds too
		model := fmt.Appendf(fileFromHub(t, xlmRoBERTa, "sentencepiece.bpe.model"), control+control, "[CLS]", "[SEP]")
		converted, err := subwords.FromSentencePiece(model, false)
		require.NoError(t, err)
		assert.Equal(t, want.DeBERTa, digest(t, converted, words))
	})
}

// The tiny tokenizers need neither the hub nor the corpora.
func TestLayoutsEqualHuggingFace(t *testing.T) {
	words, spmModel := awkwardWords(t), read(t, "testdata/spm.model")
	for line := range bytes.Lines(read(t, "testdata/layouts.jsonl")) {
		var layout struct {
			Name      string
			Tokenizer json.RawMessage
			IDs       [][]int32 // the special ones, and then each word's
		}
		require.NoError(t, json.Unmarshal(line, &layout))
		compare := func(t *testing.T, tokenizerJSON []byte) {
			tok, err := subwords.Load(tokenizerJSON)
			require.NoError(t, err)
			special := []int32{tok.Start(), tok.End()}
			assert.Equal(t, layout.IDs[0], special)
			for i, word := range words {
				assert.Equal(t, layout.IDs[1+i], tok.Append([]int32{}, word), "%+q", word)
			}
		}
		t.Run(layout.Name, func(t *testing.T) { compare(t, layout.Tokenizer) })
		if strings.HasPrefix(layout.Name, "DeBERTa") {
			t.Run(layout.Name+", from spm.model", func(t *testing.T) {
				converted, err := subwords.FromSentencePiece(spmModel, strings.HasSuffix(layout.Name, "uncased"))
				require.NoError(t, err)
				compare(t, converted)
			})
		}
	}
}

func digest(t *testing.T, tokenizerJSON []byte, words []string) string {
	t.Helper()
	tok, err := subwords.Load(tokenizerJSON)
	require.NoError(t, err)
	rows := fmt.Appendln(nil, []int32{tok.Start(), tok.End()})
	for _, word := range words {
		rows = fmt.Appendln(rows, tok.Append(nil, word))
	}
	sum := sha256.Sum256(rows)
	return hex.EncodeToString(sum[:])
}

func awkwardWords(tb testing.TB) (words []string) {
	tb.Helper()
	require.NoError(tb, json.Unmarshal(read(tb, "testdata/awkward.json"), &words))
	return words
}

// corpusWords returns the distinct words of the English and Dutch corpora.
func corpusWords(tb testing.TB) []string {
	tb.Helper()
	seen := map[string]bool{}
	add := func(words ...string) {
		for _, word := range words {
			seen[word] = true
		}
	}
	for _, path := range corpusFiles(tb, "*/train.jsonl.gz", "*/dev.jsonl.gz") {
		for lines := json.NewDecoder(bytes.NewReader(unzip(tb, path))); lines.More(); {
			var doc struct{ Sentences [][]string }
			require.NoError(tb, lines.Decode(&doc))
			add(slices.Concat(doc.Sentences...)...)
		}
	}
	for _, path := range corpusFiles(tb, "*/samples/*", "gap/*.tsv", "winobias/*.dev", "winobias/*_conll") {
		add(strings.Fields(string(read(tb, path)))...)
	}
	for _, path := range corpusFiles(tb, "openboek/*/*.conll.gz") {
		for line := range strings.Lines(string(unzip(tb, path))) {
			if columns := strings.Fields(line); len(columns) > 4 {
				add(columns[3])
			}
		}
	}
	return slices.Collect(maps.Keys(seen))
}

// scriptWords returns, for each range of code points, multilingual BERT's words in it, and XLM-RoBERTa's subwords in it
// joined two by two.
func scriptWords(tb testing.TB, scripts map[string][2]rune) (words []string) {
	tb.Helper()
	var whole struct {
		Model struct{ Vocab map[string]int }
	}
	var scored struct{ Model struct{ Vocab [][2]any } }
	require.NoError(tb, json.Unmarshal(fromHub(tb, "google-bert/bert-base-multilingual-cased"), &whole))
	require.NoError(tb, json.Unmarshal(fromHub(tb, xlmRoBERTa), &scored))
	for _, script := range scripts {
		inScript := func(r rune, _ int) bool { return script[0] <= r && r <= script[1] }
		for word := range whole.Model.Vocab {
			if inScript(utf8.DecodeRuneInString(word)) {
				words = append(words, word)
			}
		}
		var parts []string
		for _, entry := range scored.Model.Vocab {
			if part, _ := entry[0].(string); inScript(utf8.DecodeLastRuneInString(part)) {
				parts = append(parts, strings.TrimPrefix(part, "▁"))
			}
		}
		for i := 1; i < len(parts); i += 2 {
			words = append(words, parts[i-1]+parts[i])
		}
	}
	return words
}

func unzip(tb testing.TB, path string) []byte {
	tb.Helper()
	r, err := gzip.NewReader(bytes.NewReader(read(tb, path)))
	require.NoError(tb, err)
	data, err := io.ReadAll(r)
	require.NoError(tb, err)
	return data
}

func corpusFiles(tb testing.TB, patterns ...string) []string {
	tb.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join(testutil.Path(tb, "data"), pattern))
		require.NoError(tb, err)
		paths = append(paths, matches...)
	}
	return paths
}

func read(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	require.NoError(tb, err)
	return data
}

func fromHub(tb testing.TB, repo string) []byte {
	tb.Helper()
	return fileFromHub(tb, repo, "tokenizer.json")
}

func fileFromHub(tb testing.TB, repo, file string) []byte {
	tb.Helper()
	path, err := hub.Fetch(tb.Context(), repo, file, nil)
	if err != nil && os.Getenv("LINGMESS_REQUIRE_SHARED") == "" {
		tb.Skipf("the hub is out of reach: %v", err)
	}
	require.NoError(tb, err)
	return read(tb, path)
}

var benchmarked = []string{"sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base", xlmRoBERTa}

func BenchmarkLoad(b *testing.B) {
	for _, repo := range benchmarked {
		b.Run(repo, func(b *testing.B) {
			data := fromHub(b, repo)
			for b.Loop() {
				_, err := subwords.Load(data)
				require.NoError(b, err)
			}
		})
	}
}

func BenchmarkAppendLongWord(b *testing.B) {
	for _, repo := range benchmarked {
		tok, err := subwords.Load(fromHub(b, repo))
		require.NoError(b, err)
		for _, letters := range []int{10_000, 1_000_000} {
			b.Run(fmt.Sprint(repo, "/", letters), func(b *testing.B) {
				word := strings.Repeat("antecedent", letters/10)
				b.SetBytes(int64(len(word)))
				for b.Loop() {
					tok.Append(nil, word)
				}
			})
		}
	}
}
