package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/categorize"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/model/scoring"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
	"lingmess/internal/text"
	"lingmess/internal/text/subwords"
)

func open(t *testing.T, dir string) *Folder {
	t.Helper()
	folder, err := Open(t.Context(), dir, Watcher{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, folder.Close()) })
	return folder
}

// save builds a folder's model for training, and saves it in dir.
func save(t *testing.T, f *Folder, dir string) {
	t.Helper()
	vars := nn.NewVarStore(gotch.CPU)
	defer vars.Destroy()
	m, err := model.ForTraining(f.Source(), vars, 0)
	require.NoError(t, err)
	defer m.Close()
	require.NoError(t, f.Save(dir, Contents{Variables: tensor.Variables(vars)}))
}

func windows(t *testing.T, f *Folder, words, speakers []string, limit int) []text.Window {
	t.Helper()
	windows, err := f.Windower().Windows(t.Context(), words, speakers, limit)
	require.NoError(t, err)
	return windows
}

func TestExportKeepsWeightsAndSettings(t *testing.T) {
	lexicon := categorize.Lexicon{Pronouns: [][]string{{"elle"}}, Stopwords: []string{"la"}}
	source := open(t, testutil.EditedGolden(t, func(config map[string]any) {
		config["lingmess"] = Extensions{Lexicon: &lexicon, Singletons: true}
	}))
	dir := t.TempDir()
	save(t, source, dir)
	saved := open(t, dir)
	assert.Equal(t, Extensions{FormatVersion: FormatVersion, Lexicon: &lexicon, Singletons: true, TokenizerSize: 520}, saved.Config.Extensions)
	assert.Equal(t, source.Config.Encoder, saved.Config.Encoder)
	assert.Equal(t, categorize.EntityPronoun, saved.Network().Categorizer.Pair([]string{"Ida"}, []string{"Elle"}))
	assert.Contains(t, strings.Join(saved.Config.FastcorefDifferences(), " "), "lexicon")

	const name = "longformer.encoder.layer.1.attention.self.key.weight"
	want, got := make([]float32, 32*32), make([]float32, 32*32)
	require.NoError(t, source.Weights.Read(name, want))
	require.NoError(t, saved.Weights.Read(name, got))
	assert.Equal(t, want, got)
}

func TestBadFoldersAreNamed(t *testing.T) {
	for want, edit := range map[string]map[string]any{
		"format version 3 is newer":                           {"lingmess": object{"format_version": 3, "lexicon": "changed"}},
		"vocab_size is 10":                                    {"vocab_size": 10},
		"set lingmess.tokenizer_size to 520":                  {"vocab_size": 900},
		"embeddings.weight has the shape [520 32]":            {"vocab_size": 900, "lingmess": object{"tokenizer_size": 520}},
		"word_embeddings.weight has the shape [520 32]":       {"vocab_size": 900, "lingmess": object{"format_version": 1}},
		"was saved with one of 519":                           {"lingmess": object{"tokenizer_size": 519}},
		"hold 2 layers, but config.json names 1":              {"num_hidden_layers": 1, "attention_window": 8},
		"coref_head needs":                                    {"coref_head": object{"ffnn_size": 0}},
		"longformer.encoder.layer.2.attention.self.query.wei": {"num_hidden_layers": 3, "attention_window": 8},
		"intermediate.dense.weight has the shape [40 32]":     {"intermediate_size": 1 << 40},
	} {
		dir := testutil.EditedGolden(t, func(config map[string]any) { maps.Copy(config, edit) })
		folder, err := Open(t.Context(), dir, Watcher{})
		if err == nil {
			vars := nn.NewVarStore(gotch.CPU)
			_, err = model.ForTraining(folder.Source(), vars, 0)
			vars.Destroy()
			require.NoError(t, folder.Close())
		}
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, dir)
	}
	assert.ErrorContains(t, open(t, testutil.Encoder(t)).RequireHead(), "is an encoder")
}

func TestVocabularyFilesStandInForTokenizerJSON(t *testing.T) {
	for _, source := range []string{testutil.Golden(), filepath.Join(testutil.Golden(), "..", "fcoref-distilbert")} {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, os.DirFS(source)))
		require.NoError(t, os.Remove(filepath.Join(dir, tokenizerFile)))
		var file struct {
			Model struct {
				Vocab  map[string]int
				Merges [][]string
			}
		}
		require.NoError(t, readJSON(os.DirFS(source), tokenizerFile, &file))
		write := func(name, content string) {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		}
		if vocabulary := file.Model.Vocab; file.Model.Merges == nil {
			byID := slices.SortedFunc(maps.Keys(vocabulary), func(a, b string) int { return vocabulary[a] - vocabulary[b] })
			write("vocab.txt", strings.Join(byID, "\r\n"))
		} else {
			ids, err := json.Marshal(vocabulary)
			require.NoError(t, err)
			write("vocab.json", string(ids))
			merges := "#version: 0.2\n"
			for _, pair := range file.Model.Merges {
				merges += strings.Join(pair, " ") + "\n"
			}
			write("merges.txt", merges)
		}
		words := strings.Fields("Zoë painted the LIGHTHOUSE themselves")
		assert.Equal(t, windows(t, open(t, source), words, nil, 99), windows(t, open(t, dir), words, nil, 99))
	}
}

func TestPaddedEmbeddingsFitTheirTokenizer(t *testing.T) {
	for sizes, fits := range map[[2]int]bool{{50265, 50304}: true, {32000, 32768}: true, {520, 640}: true, {28996, 30522}: false, {30522, 50265}: false} {
		config := Config{Encoder: encoder.Config{Vocabulary: sizes[1]}}
		assert.Equal(t, fits, config.checkTokenizer(sizes[0]) == nil, sizes)
	}
}

func TestCuesAndTypesInTheWeightsNeedTheirSettings(t *testing.T) {
	f := open(t, testutil.Golden())
	f.Config.Extensions.EntityTypes = []string{"person"}
	assert.ErrorContains(t, f.Config.checkUses(f.Weights), "hold 0 entity types, but config.json names 1")

	f = open(t, filepath.Join("testdata", "format-1-cues"))
	f.Config.Extensions.Cues = false
	assert.ErrorContains(t, f.Config.checkUses(f.Weights), "lingmess.cues")
}

// The folder has cues as the first release saved them, with no similarity. It must never be remade.
func TestCuesWithoutSimilarityGiveTheScoresThatTheyGave(t *testing.T) {
	f, converted := open(t, filepath.Join("testdata", "format-1-cues")), t.TempDir()
	save(t, f, converted)
	for _, f := range []*Folder{f, open(t, converted)} {
		m, err := model.ForInference(f.Source(), tensor.CPU, tensor.Float32)
		require.NoError(t, err)
		request := scoring.Request{Window: windows(t, f, []string{"a", "a"}, nil, 64)[0]}
		require.NoError(t, tensor.Run(func(s *tensor.Scope) {
			scores := m.Predict(t.Context(), s, encoder.Pass{}, request)[0]
			require.Len(t, scores.Spans, 3)
			assert.InDelta(t, -20.27, scores.Total.Rows(2, 1)[0], 0.005, "from the second word to the first")
		}))
		m.Close()
	}
}

func TestWeightsThatAreNotFiniteAreNamed(t *testing.T) {
	source := open(t, testutil.Golden())
	for name, value := range map[string]float64{"longformer.embeddings.word_embeddings.weight": math.NaN(), "antecedent_e2e_all_biases": math.Inf(-1)} {
		vars, dir := nn.NewVarStore(gotch.CPU), t.TempDir()
		_, err := model.ForTraining(source.Source(), vars, 0)
		require.NoError(t, err)
		variables := tensor.Variables(vars)
		damaged := variables[slices.IndexFunc(variables, func(v tensor.Variable) bool { return v.Name == name })]
		tensor.Memory[float32](damaged.Tensor)[7] = float32(value)
		require.NoError(t, source.Save(dir, Contents{Variables: variables}))
		vars.Destroy()

		_, err = model.ForInference(open(t, dir).Source(), tensor.CPU, tensor.Float32)
		assert.ErrorContains(t, err, name+" holds NaN or infinity")
	}
}

func TestTokenizerConfigOverridesAndIsSaved(t *testing.T) {
	dir, saved := t.TempDir(), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(testutil.Golden(), "..", "fcoref-distilbert"))))
	foldsCase := func(dir string) bool {
		tokenizer := open(t, dir).tokenizer
		return slices.Equal(tokenizer.Append(nil, "she"), tokenizer.Append(nil, "SHE"))
	}
	require.True(t, foldsCase(dir))
	settings := "\ufeff" + `{"do_lower_case": false, "tokenize_chinese_chars": false, "cls_token": {"content": "[CLS]"}, "unk_token": null}`
	require.NoError(t, os.WriteFile(filepath.Join(dir, tokenizerConfigFile), []byte(settings), 0o600))
	assert.False(t, foldsCase(dir))

	save(t, open(t, dir), saved)
	assert.Equal(t, subwords.Settings{Lowercase: new(false), SpaceChinese: new(false)}, open(t, saved).tokenizerFiles.settings)
	require.NoError(t, os.Remove(filepath.Join(saved, tokenizerConfigFile)))
	assert.False(t, foldsCase(saved), "tokenizer.json has the settings too")
}

func TestAnUnsupportedModelIsRefusedBeforeItsWeightsAreFetched(t *testing.T) {
	const config = `{"model_type": "gpt2"}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := filepath.Base(r.URL.Path)
		assert.False(t, name == WeightsFile && r.Method == http.MethodGet, "the weights were fetched")
		w.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, name))
		http.ServeContent(w, r, name, time.Time{}, strings.NewReader(config))
	}))
	defer server.Close()
	for name, value := range map[string]string{"HF_ENDPOINT": server.URL, "HF_HOME": t.TempDir(), "HF_HUB_CACHE": t.TempDir(), "HF_HUB_OFFLINE": "0", "HF_TOKEN": ""} {
		t.Setenv(name, value)
	}
	_, err := Open(t.Context(), "owner/name", Watcher{})
	assert.ErrorContains(t, err, `model_type "gpt2" is not supported`)
}
