package train

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/store"
	"lingmess/internal/testutil"
	"lingmess/internal/text/lexicon"
)

func savedLexicon(t *testing.T, dir string) *lexicon.File {
	t.Helper()
	folder, err := store.Open(t.Context(), dir, store.Watcher{})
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
	c.Train = []*corpus.Document{{Tokens: strings.Fields("Marco dorme , lui è stanco"), Clusters: [][]corpus.Span{{{0, 0}, {3, 3}}}}}
	assert.Equal(t, own.File(), run(c), "fine-tuned")

	exported := t.TempDir()
	_, err = coref.Export(t.Context(), c.Out, exported, coref.ExportOptions{})
	require.NoError(t, err)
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

func TestACorpusInAnotherLanguageGetsItsLexiconOrIsRefused(t *testing.T) {
	inLanguage := func(text string) Config {
		c := tinyConfig(t)
		c.Train = []*corpus.Document{{Tokens: strings.Fields(text), Clusters: [][]corpus.Span{{{0, 0}, {7, 7}}}}}
		return c
	}
	dutch := inLanguage("Marijke liep naar het station , maar ze had haar kaartje niet bij zich en moest weer terug naar huis om het te halen .")
	assert.Equal(t, "nl", startTrainer(t, dutch).folder.Config.Lexicon().Code())
	assert.Equal(t, "en", startTrainer(t, tinyConfig(t)).folder.Config.Lexicon().Code())

	italian := inLanguage("Giulia andava alla stazione , ma poi lei si è accorta che non aveva con sé il biglietto e che doveva tornare a casa per prenderlo .")
	_, err := Run(t.Context(), italian)
	require.ErrorIs(t, err, ErrConfig)
	assert.ErrorContains(t, err, "seem to be in Italian")
	italian.Language = "en"
	assert.Equal(t, "en", startTrainer(t, italian).folder.Config.Lexicon().Code())
}
