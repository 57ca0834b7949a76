package subwords

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/tokenizer/pretokenizer"
)

const tinyBERT = `{
	"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
	"pre_tokenizer": {"type": "BertPreTokenizer"},
	"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
	"truncation": {"max_length": 2},
	"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "vocab":
		{"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "zoe": 3, "##s": 4, "[": 5, "]": 6, "sep": 7, "東": 8, "Zoë": 11}}
}`

// tinyUnigram has the layout of XLM-RoBERTa's file, which does not name its model's type.
const tinyUnigram = `{
	"added_tokens": [{"id": 0, "content": "<s>", "special": true}], "normalizer": null,
	"pre_tokenizer": {"type": "Metaspace", "replacement": "▁"},
	"post_processor": {"cls": ["<s>", 0], "sep": ["</s>", 1]},
	"model": {"unk_id": 2, "vocab": [["<s>", 0], ["</s>", 0], ["<unk>", 0], ["▁", -1], ["a", -2], ["aa", -3], ["▁aaa", -9], ["s", -2]]}
}`

// tinyBPE returns a tokenizer in which a byte is its own id, "aa" is 256 and " aa" is 257.
func tinyBPE(tb testing.TB, merges string) string {
	tb.Helper()
	vocab := map[string]int{"aa": 256, "Ġaa": 257, "<s>": 258, "</s>": 259}
	for value, token := range pretokenizer.BytesChar {
		vocab[token] = int(value)
	}
	encoded, err := json.Marshal(vocab)
	require.NoError(tb, err)
	return `{"pre_tokenizer": {"type": "ByteLevel"}, "post_processor": {"cls": ["<s>", 258], "sep": ["</s>", 259]},
		"model": {"vocab": ` + string(encoded) + `, "merges": ` + merges + `}}`
}

func mustLoad(tb testing.TB, tokenizerJSON string) *Tokenizer {
	tb.Helper()
	tok, err := Load([]byte(tokenizerJSON))
	require.NoError(tb, err)
	return tok
}

func TestWordPiece(t *testing.T) {
	tok := mustLoad(t, "\ufeff"+tinyBERT)
	assert.Equal(t, []int{1, 2, 12}, []int{int(tok.Start()), int(tok.End()), tok.Size()})
	for word, want := range map[string][]int32{
		"Zoës":        {3, 4},
		"Zoe\u0308":   {3},
		"\x00zo\xffe": {3},
		"[SEP]":       {5, 7, 6},
		"zoe東zoe":     {3, 8, 3},
		"zoex":        {0},
		"\u200b":      nil,
		"":            nil,
	} {
		assert.Equal(t, want, tok.Append(nil, word), "%q", word)
	}

	cased := mustLoad(t, strings.Replace(tinyBERT, `"lowercase": true`, `"lowercase": false`, 1))
	assert.Equal(t, []int32{9, 11}, cased.Append([]int32{9}, "Zoë"))
}

func TestByteLevelMergesLeftmostFirst(t *testing.T) {
	for _, merges := range []string{`["a a", "Ġ aa"]`, `[["a", "a"], ["Ġ", "aa"]]`} {
		tok := mustLoad(t, tinyBPE(t, merges))
		assert.Equal(t, []int32{257, 256, 'a'}, tok.Append(nil, "aaaaa"))
		assert.Equal(t, []int32{' ', '<', 's', '>', 0xff}, tok.Append(nil, "<s>\xff"))
		assert.Len(t, tok.Append(nil, strings.Repeat("a", 60_000)), 30_000)
	}
}

func TestUnigramTakesTheBestSum(t *testing.T) {
	tok := mustLoad(t, tinyUnigram)
	for word, want := range map[string][]int32{
		"aaa":     {3, 4, 5}, // not the longest subword, and of two equal sums the one that ends longer
		"x\xffya": {3, 2, 4},
		"<s>":     {3, 2, 7, 2},
		"a x":     {3, 4, 3, 2},
		"":        nil,
	} {
		assert.Equal(t, want, tok.Append(nil, word), "%q", word)
	}
}

func TestScoredSubwordsAreReadAsHuggingFaceReadsThem(t *testing.T) {
	var got []scoredSubword
	require.NoError(t, json.Unmarshal([]byte(`[["k,", -7.4715776443481445], [ "\/\ud83d\ude00" , -1e2 ], ["\"", 0]]`), &got))
	assert.Equal(t, []scoredSubword{{"k,", -7.471577644348144}, {"/😀", -100}, {`"`, 0}}, got)
}

func TestBytesThatUTF8LacksNeedNoID(t *testing.T) {
	tok := mustLoad(t, strings.Replace(tinyBPE(t, "[]"), `"ÿ":`, `"ÿÿ":`, 1))
	assert.Equal(t, []int32{' ', 'a', '?'}, tok.Append(nil, "a\xff"))
}

func TestAHugeWordIsReadWholeInParts(t *testing.T) {
	word := strings.Repeat("a", 3*maxPieceBytes)
	spelling := map[int32]string{'a': "a", 256: "aa", 257: " aa"}
	var spelled strings.Builder
	for _, id := range mustLoad(t, tinyBPE(t, `["a a", "Ġ aa"]`)).Append(nil, word) {
		spelled.WriteString(spelling[id])
	}
	assert.Equal(t, " "+word, spelled.String())
	assert.Equal(t, []int32{0}, mustLoad(t, tinyBERT).Append(nil, word))
	assert.Equal(t, append([]int32{3}, slices.Repeat([]int32{5}, len(word)/2)...), mustLoad(t, tinyUnigram).Append(nil, word))
}

func TestLoadNamesWhatItRefuses(t *testing.T) {
	bert := func(old, with string) string { return strings.Replace(tinyBERT, old, with, 1) }
	unigram := func(old, with string) string { return strings.Replace(tinyUnigram, old, with, 1) }
	charsMap := func(base64 string) string {
		return unigram("null", `{"type": "Precompiled", "precompiled_charsmap": "`+base64+`"}`)
	}
	for want, tokenizerJSON := range map[string]string{
		`has ["a"], which is not`:      unigram(`["a", -2]`, `["a"]`),
		"unk_id":                       unigram(`"unk_id": 2`, `"unk_id": 8`),
		"byte_fallback":                unigram(`"unk_id"`, `"byte_fallback": true, "unk_id"`),
		`has "Punctuation"`:            unigram("Metaspace", "Punctuation"),
		`replacement ""`:               unigram(`"▁"`, `""`),
		"split off":                    unigram(`"replacement"`, `"split": false, "replacement"`),
		`pattern "a+"`:                 unigram("null", `{"type": "Replace", "pattern": {"Regex": "a+"}}`),
		"charsmap is damaged":          charsMap("CAAAAA=="),     // shorter than it says
		"precompiled_charsmap is":      charsMap("BAAAAAAAAAA="), // a trie whose children are missing
		"unexpected end":               "",
		"vocab is missing":             "{}",
		"cannot unmarshal":             "[]",
		`the model is "WordLevel"`:     bert("WordPiece", "WordLevel"),
		`normalizer is "Nmt"`:          bert("BertNormalizer", "Nmt"),
		`is "Whitespace"`:              bert("BertPreTokenizer", "Whitespace"),
		`unk_token "?"`:                bert(`"unk_token": "[UNK]"`, `"unk_token": "?"`),
		`id -3 of "zoe"`:               bert(`"zoe": 3`, `"zoe": -3`),
		"post_processor":               bert(`"cls"`, `"x"`),
		"special ids 99 and 2":         bert(`["[CLS]", 1]`, `["[CLS]", 99]`),
		`-1 of the added token "gene"`: bert("{", `{"added_tokens": [{"id": -1, "content": "gene"}],`),
		"not a pair":                   tinyBPE(t, `[["a"]]`),
		`"ab" not found`:               tinyBPE(t, `["a b"]`),
		"lacks the byte 0x7a":          strings.Replace(tinyBPE(t, "[]"), `"z":`, `"zz":`, 1),
		"supported with ByteLevel":     strings.Replace(tinyBPE(t, "[]"), "ByteLevel", "Metaspace", 1),
	} {
		_, err := Load([]byte(tokenizerJSON))
		assert.ErrorContains(t, err, want)
	}
}

func TestASentencePieceModelCutShortIsRefused(t *testing.T) {
	model, err := os.ReadFile("testdata/spm.model")
	require.NoError(t, err)
	for n := range model {
		_, err := FromSentencePiece(model[:n], false)
		require.ErrorContains(t, err, "cut short", "%d bytes", n)
	}
	_, err = FromSentencePiece(append(model, 0x12, 2, 0x18, 2), false) // trainer_spec {model_type: BPE}
	assert.ErrorContains(t, err, "only Unigram")
}

func TestCacheIsBoundedAndSafeToShare(t *testing.T) {
	tok := mustLoad(t, tinyBPE(t, "[]"))
	var wg sync.WaitGroup
	for worker := range 4 {
		wg.Go(func() {
			for i := range maxCachedWords / 2 {
				word := strconv.Itoa(worker*maxCachedWords/3 + i)
				ids := tok.Append(nil, word)
				assert.Equal(t, " "+word, string(ids))
				clear(ids) // the caller's slice is not the cache's
			}
		})
	}
	wg.Wait()
	assert.LessOrEqual(t, len(tok.cache), maxCachedWords)
}

func FuzzLoad(f *testing.F) {
	f.Add(tinyBERT, "Zoë's")
	f.Add(tinyBPE(f, `["a a"]`), "aaa \n\xff")
	f.Add(tinyUnigram, "aaa <s>\xff")
	f.Fuzz(func(t *testing.T, tokenizerJSON, word string) {
		tok, err := Load([]byte(tokenizerJSON))
		if err != nil {
			return
		}
		for _, id := range tok.Append([]int32{tok.Start(), tok.End()}, word) {
			require.True(t, 0 <= id && int(id) < tok.Size(), "id %d of %d", id, tok.Size())
		}
	})
}
