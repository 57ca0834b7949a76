package train

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/store"
	"lingmess/internal/store/weights"
	"lingmess/internal/testutil"
	"lingmess/internal/text/lexicon"
)

func savedLexicon(t *testing.T, dir string) *lexicon.File {
	t.Helper()
	folder, err := store.Open(t.Context(), dir, nil)
	require.NoError(t, err)
	require.NoError(t, folder.Close())
	return folder.Config.Lexicon().File()
}

func TestALexiconStaysWithItsModel(t *testing.T) {
	c := tinyConfig(t)
	c.MaxSteps, c.Cues, c.Lexicon = 1, true, filepath.Join(t.TempDir(), "it.json")
	require.NoError(t, os.WriteFile(c.Lexicon, []byte(`{"code": "it", "pronouns": [["lui"]], "elisions": ["l'"]}`), 0o600))
	own, err := lexicon.Load("", c.Lexicon)
	require.NoError(t, err)
	run := func(c Config) *lexicon.File {
		t.Helper()
		_, err := Run(t.Context(), c)
		require.NoError(t, err)
		return savedLexicon(t, c.Out)
	}
	assert.Equal(t, own.File(), run(c))

	c.Resume, c.MaxSteps = true, 2
	assert.Equal(t, own.File(), run(c), "resumed by the same command")
	c.Lexicon, c.MaxSteps = "", 3
	assert.Equal(t, own.File(), run(c), "resumed without the file")
	c.Language = "nl"
	_, err = Run(t.Context(), c)
	require.ErrorContains(t, err, "its lexicon was it (")

	c.From, c.Out, c.Language, c.MaxSteps = c.Out, t.TempDir(), "", 1
	assert.Equal(t, own.File(), run(c), "fine-tuned")

	folder, err := store.Open(t.Context(), c.Out, nil)
	require.NoError(t, err)
	exported := t.TempDir()
	require.NoError(t, folder.Export(exported, weights.Float32))
	require.NoError(t, folder.Close())
	assert.Equal(t, own.File(), savedLexicon(t, exported))

	c.Out, c.Language = t.TempDir(), "en"
	assert.Equal(t, lexicon.English().File(), run(c), "fine-tuned in another language")
	config, err := os.ReadFile(filepath.Join(c.Out, "config.json"))
	require.NoError(t, err)
	assert.NotContains(t, string(config), `"language"`)
}

func TestATeachersTextsAreSplitInTheStudentsLanguage(t *testing.T) {
	c := tinyConfig(t)
	c.Language, c.Teacher, c.Train = "fr", testutil.Golden(), []*corpus.Document{{Text: "L'a-t-il vu ?"}}
	assert.Equal(t, []string{"L'", "a", "-t-il", "vu", "?"}, startTrainer(t, c).Train[0].Tokens)

	english := corpus.Document{Text: "L'a-t-il"}
	require.NoError(t, coref.SplitWords(t.Context(), &english))
	assert.Equal(t, []string{"L'a", "-", "t", "-", "il"}, english.Tokens)
}

func TestALanguageWithNoLexiconIsRefused(t *testing.T) {
	c := tinyConfig(t)
	c.Language = "it"
	_, err := Run(t.Context(), c)
	require.ErrorIs(t, err, ErrConfig)
	assert.ErrorContains(t, err, `no lexicon ships for the language "it"`)
}
