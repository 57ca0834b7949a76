package store

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/text/subwords"
)

// resaved reads a folder's tokenizer, and returns it as it is saved.
func resaved(t *testing.T, files fstest.MapFS) (tokenizer *subwords.Tokenizer, config string) {
	t.Helper()
	read, err := readTokenizer(files)
	require.NoError(t, err)
	definition, settings, err := read.marshal()
	require.NoError(t, err)
	tokenizer, err = subwords.Load(definition)
	require.NoError(t, err)
	return tokenizer, string(settings)
}

func sentencePieceFolder(t *testing.T, config string) fstest.MapFS {
	t.Helper()
	model, err := os.ReadFile("../text/subwords/testdata/spm.model")
	require.NoError(t, err)
	return fstest.MapFS{"spm.model": {Data: model}, tokenizerConfigFile: {Data: []byte(config)}}
}

func TestSentencePieceStandsInForTokenizerJSON(t *testing.T) {
	cased, _ := resaved(t, sentencePieceFolder(t, `{"do_lower_case": false, "vocab_type": "spm"}`))
	assert.Equal(t, []int32{1, 2}, []int32{cased.Start(), cased.End()})
	assert.NotEqual(t, cased.Append(nil, "a"), cased.Append(nil, "A"))
	uncased, _ := resaved(t, sentencePieceFolder(t, `{"do_lower_case": true}`))
	assert.Equal(t, cased.Append(nil, "a"), uncased.Append(nil, "A"))

	_, err := readTokenizer(fstest.MapFS{"spm.model": {Data: []byte("version https://git-lfs")}})
	assert.ErrorContains(t, err, "spm.model: it is cut short, or is not a SentencePiece model")
}

func TestAGenericTokenizerKeepsItsClassAndSpecialTokens(t *testing.T) {
	_, config := resaved(t, sentencePieceFolder(t,
		`{"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": {"content": "[PAD]"}, "model_max_length": 128}`))
	assert.JSONEq(t, `{"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "[PAD]"}`, config)
}
