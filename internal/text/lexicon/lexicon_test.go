package lexicon_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/categorize"
	"lingmess/internal/testutil"
	"lingmess/internal/text/lexicon"
)

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "own.json")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestEveryShippedPronounHasAGroup(t *testing.T) {
	require.Equal(t, []string{"de", "en", "es", "fr", "nl"}, lexicon.Codes())
	for _, code := range lexicon.Codes() {
		f := testutil.Lexicon(t, code).File()
		assert.Equal(t, code, f.Code)
		assert.Subset(t, slices.Concat(f.Pronouns...),
			slices.Concat(f.FirstSingular, f.FirstPlural, f.Second, f.Masculine, f.Feminine, f.Neuter, f.Plural, f.Reflexives, f.Demonstratives), code)
	}
}

// It stands for every model that saved no language.
func TestEnglishNeverChanges(t *testing.T) {
	assert.Equal(t, categorize.DefaultLexicon(), lexicon.English().File().Lexicon)
	text, err := json.Marshal(lexicon.English().File())
	require.NoError(t, err)
	assert.Equal(t, "c5374452376d671d", fmt.Sprintf("%.8x", sha256.Sum256(text)))
}

func TestPairTypes(t *testing.T) {
	for _, c := range []struct {
		code, first, second string
		want                categorize.Type
	}{
		{"nl", "Hij", "z'n", categorize.PronounsCompatible}, {"nl", "ik", "haar", categorize.PronounsIncompatible},
		{"nl", "de dichter", "een dichter", categorize.Match}, {"de", "ihm", "Seine", categorize.PronounsCompatible},
		{"fr", "Marie", "-t-elle", categorize.EntityPronoun}, {"es", "Él", "lo", categorize.PronounsCompatible},
	} {
		assert.Equal(t, c.want, testutil.Lexicon(t, c.code).Categorizer().Pair(strings.Fields(c.first), strings.Fields(c.second)), c)
	}
}

func TestHead(t *testing.T) {
	for code, heads := range map[string]map[string]string{
		"en": {
			"the old house": "house", "the mayor of Leeds": "mayor", "Ada Byrne , a chemist": "Byrne", "Emma 's": "Emma",
			"Emma 's father": "father", "that": "that", "a well - known song": "song", "'s": "'s",
		},
		"nl": {"het oude huis aan de gracht": "huis", "de man die lacht": "man", "die": "die"},
		"de": {"das Haus der Familie": "Haus", "der alte Mann": "Mann"},
		"fr": {"l' église blanche du village": "église", "son père": "père", "celui": "celui"},
		"es": {"la casa blanca": "casa", "el señor Ruiz": "Ruiz"},
	} {
		for phrase, want := range heads {
			words := strings.Fields(phrase)
			assert.Equal(t, want, words[testutil.Lexicon(t, code).Head(words)], phrase)
		}
	}
}

func TestName(t *testing.T) {
	for code, names := range map[string]map[string]string{
		"nl": {"mevrouw Van der Laan": "laan", "de Maas": "maas", "Hij": "", "De man": "", "Mijn Piet": "", "Piet , de bakker": "piet"},
		"de": {"Frau von Arnim": "arnim", "der Lehrer": "", "Ein Haus": ""},
		"fr": {"Jeanne d' Arc": "jeanne arc", "la fille de Jean": ""},
	} {
		for phrase, want := range names {
			l, words := testutil.Lexicon(t, code), strings.Fields(phrase)
			assert.Equal(t, want, strings.Join(l.Name(words[:l.Core(words)]), " "), phrase)
		}
	}
}

func TestAFileChangesOnlyItsOwnKeys(t *testing.T) {
	want := *testutil.Lexicon(t, "nl").File()
	want.Stopwords, want.Clitics = []string{"één", "'t"}, []lexicon.Clitics{}
	const keys = "\"stopwords\": [\"e\u0301e\u0301n\", \"’t\"],\r\n\"clitics\": []}"
	for code, content := range map[string]string{"": `{"code": "nl-BE",` + keys, "nld": "\ufeff{" + keys, "NL": `{"code": "nl",` + keys} {
		l, err := lexicon.Load(code, write(t, content))
		require.NoError(t, err)
		assert.Equal(t, want, *l.File())
	}
}

func TestALanguageThatDoesNotShipHasOnlyItsFile(t *testing.T) {
	path := write(t, `{"pronouns": [["lui"], ["lei"]], "stopwords": ["il"]}`)
	for code, want := range map[string]string{"it": "it", "": lexicon.Undetermined} {
		l, err := lexicon.Load(code, path)
		require.NoError(t, err)
		assert.Equal(t, lexicon.Rules{Code: want}, l.File().Rules)
	}
	_, err := lexicon.Load("it", "")
	require.ErrorIs(t, err, lexicon.ErrNotShipped)
	assert.ErrorContains(t, err, "de, en, es, fr, nl")
	_, err = lexicon.Load("../dutch", "")
	assert.ErrorContains(t, err, `"../dutch" is not an ISO 639 code`)
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	const start = "{\n\"pronouns\": [[\"lui\"]],\n"
	for content, want := range map[string]string{
		"":                                    ":1: this is not JSON",
		"[]":                                  ":1: a lexicon is a JSON object",
		"{}":                                  `: "pronouns": there are none`,
		start + "}":                           ":3: this is not JSON",
		start + `"titles": []} {}`:            ":3: this is not JSON",
		start + `"stop_words": []}`:           `:3: "stop_words": a lexicon has no key`,
		start + `"pronouns": []}`:             `:3: "pronouns": the key is on line 2 too`,
		start + `"titles": "dott."}`:          `:3: "titles": found a JSON string where a list in square brackets belongs`,
		start + `"titles": [""]}`:             `:3: "titles": a word is empty`,
		start + `"stopwords": ["il lo"]}`:     `:3: "stopwords": "il lo" holds white space`,
		start + `"clitics": [{"form": []}]}`:  `:3: "clitics": a lexicon has no key "form"`,
		start + `"clitics": [{}]}`:            `:3: "clitics": entry 1 has no forms`,
		start + `"quotation_marks": [["«"]]}`: `:3: "quotation_marks": entry 1, ["«"], is not`,
		start + `"code": "Italian"}`:          `:3: "code": "Italian" is not an ISO 639 code`,
		start + `"code": "fr"}`:               `:3: "code": the file is for "fr", but the language is to be "it"`,
		`{"pronouns": ["lui"]}`:               `:1: "pronouns": found a JSON string where a list`,
		`{"pronouns": [["lui"], ["Lui"]]}`:    `:1: "pronouns": pronoun "lui" is in groups 1 and 2`,
		start + `"titles": ["` + strings.Repeat("x", 33) + `"]}`: "is longer than 32 characters",
	} {
		path := write(t, content)
		_, err := lexicon.Load("it", path)
		assert.ErrorContains(t, err, path, content)
		assert.ErrorContains(t, err, want, content)
	}
}
