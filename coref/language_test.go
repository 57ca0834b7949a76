package coref_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/categorize"
	"lingmess/coref"
	"lingmess/internal/testutil"
	"lingmess/internal/text/words"
)

// french is the golden model, told that its language is French.
func french(t *testing.T) *coref.Resolver {
	t.Helper()
	return load(t, testutil.GoldenIn(t, "fr"), coref.WithThreads(1))
}

func TestAModelWithNoLanguageIsEnglish(t *testing.T) {
	for _, language := range []*coref.Language{golden(t).Language(), nil} {
		assert.Equal(t, "English", language.Name())
		assert.True(t, language.CanReplace())
		assert.Equal(t, categorize.DefaultLexicon(), language.Pairs())
	}
}

func TestAModelReadsItsOwnLanguage(t *testing.T) {
	r := french(t)
	assert.Equal(t, "French", r.Language().Name())
	assert.False(t, r.Language().CanReplace())

	doc := resolve(t, r, "Elle pense que nous avons laissé les clés de la voiture dans la maison avant de partir.")
	assert.Equal(t, "fr", doc.Language)
	assert.Empty(t, doc.ForeignLanguage)
	assert.Equal(t, "English", resolve(t, r, story).ForeignLanguage)

	input := coref.Conversation(coref.Turn{Speaker: "Ida", Text: "J'arrive."}, coref.Turn{Speaker: "Bo", Text: "Vient-il ?"})
	doc, err := r.ResolveInput(t.Context(), input)
	require.NoError(t, err)
	assert.Equal(t, "J' arrive . Vient -il ?", strings.Join(words.Texts(doc.Text, doc.Words), " "))
	assert.Equal(t, strings.Fields("Ida Ida Ida Bo Bo Bo"), doc.Speakers)
	assert.Contains(t, doc.Rewrite(coref.RewriteOptions{FirstAndSecondPerson: true}).Text, "J' [Ida] arrive.")

	input.Words, input.Speakers = strings.Fields("J'arrive. Vient-il ?"), nil
	doc, err = r.ResolveInput(t.Context(), input)
	require.NoError(t, err)
	assert.Equal(t, input.Words, words.Texts(doc.Text, doc.Words), "the caller's words stay")
}

func TestADocumentKeepsItsLanguageWhenItIsStored(t *testing.T) {
	doc := resolve(t, french(t), "Marie rit. Elle part.")
	doc.Entities = []coref.Entity{{Mentions: []coref.Mention{{Start: 0, End: 5}, {Start: 11, End: 15}}}}
	stored, err := json.Marshal(doc)
	require.NoError(t, err)
	var restored coref.Document
	require.NoError(t, json.Unmarshal(stored, &restored))
	for _, d := range []*coref.Document{doc, &restored} {
		assert.Equal(t, "Marie rit. Elle [Marie] part.", d.Rewrite(coref.RewriteOptions{Style: coref.Replace}).Text)
	}
	restored.Language = "it"
	assert.Equal(t, doc.Text, restored.Rewrite(coref.RewriteOptions{}).Text, "no pronoun is known")
}
