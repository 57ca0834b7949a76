package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/testutil"
	"lingmess/internal/text/rewrite"
)

// oneEntity reads a text in which braces mark the mentions of one entity.
func oneEntity(t *testing.T, code, marked string) (namer rewrite.Namer, text string, mentions []rewrite.Mention) {
	t.Helper()
	language := testutil.Lexicon(t, code)
	for part := range strings.SplitSeq(marked, "}") {
		before, inside, found := strings.Cut(part, "{")
		if text += before + inside; found {
			mentions = append(mentions, rewrite.Mention{Start: len(text) - len(inside), End: len(text), Confidence: 1})
		}
	}
	return rewrite.Annotator(language, text), text, mentions
}

func TestOtherLanguagesAreAnnotated(t *testing.T) {
	everything := rewrite.Options{FirstAndSecondPerson: true, AllMentions: true}
	for _, c := range []struct {
		code, marked, want string
		opts               rewrite.Options
	}{
		{code: "nl", marked: "{Hij} wast {zich}. {De bakker} heet {Piet}, {die} {z’n} hond roept.", want: "Hij [Piet] wast zich. De bakker heet Piet, die z’n [Piet] hond roept."},
		{code: "nl", marked: "{De vrouw die lacht} kwam. {Ze} zei: {ik} ga.", want: "De vrouw die lacht kwam. Ze [de vrouw] zei: ik ga."},
		{code: "nl", marked: "{Piet}, {die} bakt, is {de baas}. {Ik} ga.", want: "Piet, die [Piet] bakt, is de baas [Piet]. Ik [Piet] ga.", opts: everything},
		{code: "nl", marked: "{Hij} zocht {zijn} hoed.", want: "Hij zocht zijn hoed."},
		{code: "nl", marked: "{Piet} zocht {zijn} hoed.", want: "Piet zocht zijn hoed.", opts: rewrite.Options{MinConfidence: 2}},
		{code: "de", marked: "{Die Ärztin} heißt {Frau Roth}. Man dankt {ihr}.", want: "Die Ärztin heißt Frau Roth. Man dankt ihr [Frau Roth]."},
		{code: "fr", marked: "{Marie}, dit{-elle}. On {l'}a vue.", want: "Marie, dit-elle [Marie]. On l' [Marie] a vue."},
		{code: "es", marked: "Vino {Juan, el médico}. Quiero ver{lo}.", want: "Vino Juan, el médico. Quiero verlo [Juan]."},
	} {
		namer, text, mentions := oneEntity(t, c.code, c.marked)
		edits := namer.Plan([]rewrite.Entity{{Mentions: mentions}}, c.opts)
		assert.Equal(t, c.want, rewrite.Apply(text, edits, 0, len(text)).Text)
	}
}

func TestKindsAndConfidencesInAnotherLanguage(t *testing.T) {
	namer, _, mentions := oneEntity(t, "nl", "{Anna Bos} kwam. {Ze} lachte. {Moeder} riep {haar}, zei moeder. Toen ging {Anna}.")
	assert.Equal(t, []string{"name", "pronoun", "noun", "pronoun", "name"}, namer.Kinds(mentions))
	link := func(to int, p float64) []rewrite.Link { return []rewrite.Link{{Antecedent: to, Probability: p}} }
	links := [][]rewrite.Link{nil, link(0, 0.5), link(1, 0.5), link(1, 1), link(3, 0.1)}
	assert.Equal(t, []float64{1, 0.5, 0.25, 0.5, 1}, namer.NameConfidences(mentions, links, make([]bool, len(mentions))))
}
