package store

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/text"
)

const (
	bareLongformer = `{"model_type": "longformer", "vocab_size": 9, "hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2,
		"intermediate_size": 8, "max_position_embeddings": 2050, "attention_window": 8}`
	bareDistilBERT = `{"model_type": "distilbert", "vocab_size": 9, "dim": 8, "n_layers": 1, "n_heads": 2,
		"hidden_dim": 8, "max_position_embeddings": 512, "activation": "gelu"}`
	bareModernBERT = `{"model_type": "modernbert", "vocab_size": 9, "hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2,
		"intermediate_size": 8, "max_position_embeddings": 8192}`
	bareDeBERTa = `{"model_type": "deberta-v2", "vocab_size": 9, "hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2,
		"intermediate_size": 8, "max_position_embeddings": 512, "relative_attention": true, "share_att_key": true,
		"norm_rel_ebd": "layer_norm", "pos_att_type": ["p2c", "c2p"], "position_buckets": 256}`
)

func mustParseConfig(t *testing.T, text string) Config {
	t.Helper()
	config, err := parseConfig([]byte(text))
	require.NoError(t, err)
	return config
}

func TestSavedConfigHasWhatFastcorefNeeds(t *testing.T) {
	for text, want := range map[string]object{
		bareDistilBERT: {"layer_norm_eps": 1e-12, "hidden_act": "gelu"},
		bareLongformer: {"_attn_implementation": "eager"},
		bareModernBERT: {"layer_norm_eps": 1e-5, "hidden_act": "gelu"},
		bareDeBERTa:    {"layer_norm_eps": 1e-7, "_attn_implementation": "eager"},
	} {
		saved, err := mustParseConfig(t, text).marshal()
		require.NoError(t, err)
		var fields object
		require.NoError(t, json.Unmarshal(saved, &fields))
		assert.Subset(t, fields, want)
	}
}

func TestNewLongformerModelIsNotSegmented(t *testing.T) {
	assert.Equal(t, 2048, mustParseConfig(t, bareLongformer).Head.MaxSegment)
}

func TestModernBERTReadsAWholeWindowWithCuesToo(t *testing.T) {
	for _, experts := range []bool{true, false} {
		folder := Folder{Config: mustParseConfig(t, bareModernBERT)}
		folder.Config.Experts = experts
		folder.Config.UseCues()
		window := text.Window{IDs: make([]int32, DefaultWindow)}
		assert.Equal(t, []int{DefaultWindow}, folder.Network().Segmenter.Cut([]text.Window{window}).Lengths)
	}
}

func TestDistilBERTRefusesAnotherActivationInTheHead(t *testing.T) {
	_, err := parseConfig([]byte(strings.Replace(bareDistilBERT, "{", `{"hidden_act": "relu",`, 1)))
	assert.ErrorContains(t, err, "relu")
}

func TestFastcorefLoaderCutsSegmentsWhereItsClassWouldNot(t *testing.T) {
	for _, c := range []struct {
		config            string
		experts, collator bool
	}{{bareDistilBERT, true, true}, {bareDistilBERT, false, false}, {bareLongformer, true, false}} {
		config := mustParseConfig(t, c.config)
		config.Experts = c.experts
		lines := strings.Join(config.FastcorefLoader("out"), "\n")
		assert.Equal(t, c.experts, strings.Contains(lines, `LingMessCoref("out"`))
		assert.Equal(t, c.collator, strings.Contains(lines, "LeftOversCollator"))
	}
}

func TestFastcorefDifferencesOnLongTexts(t *testing.T) {
	config := mustParseConfig(t, bareLongformer)
	assert.Contains(t, config.FastcorefDifferences()[0], "4096 subwords is read whole")
	config.Experts = true
	assert.Contains(t, config.FastcorefDifferences()[0], "2048 subwords fails")
	config.Head.MaxDocument = 1000
	assert.Contains(t, config.FastcorefDifferences()[0], "1000 subwords is skipped")
}
