package coref_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

var firstPerson = coref.RewriteOptions{FirstAndSecondPerson: true}

// mentionsOf lists the texts of the mentions of the entity with a name.
func mentionsOf(doc *coref.Document, name string) (texts []string) {
	for _, entity := range doc.Entities {
		for _, m := range entity.Mentions {
			if entity.Name == name {
				texts = append(texts, m.Text)
			}
		}
	}
	return texts
}

func TestTheNarratorIsWhoeverHasNoSpeaker(t *testing.T) {
	r := load(t, "builtin")
	for source, want := range map[string]string{
		"We pay. Our tea is free.":                                          "Acme pays. Acme's tea is free.",
		"Sick leave: we pay.\nHolidays: we close.":                          "Sick leave: Acme pays.\nHolidays: Acme closes.",
		"We pay. \"We know,\" they say. ‘We don't mind.’ We stay.":          "Acme pays. \"We know,\" they say. ‘We don't mind.’ Acme stays.",
		"# Pay\n\nWe pay.\n\n> We know,\nand we stay.\n\n`we` go.":          "# Pay\n\nAcme pays.\n\n> We know,\nand we stay.\n\n`we` go.",
		"<p>We pay.<blockquote>We know.</blockquote></p>":                   "<p>Acme pays.<blockquote>We know.</blockquote></p>",
		"We offer (i) tea. Appendix I lists Toys R Us.":                     "Acme offers (i) tea. Appendix I lists Toys R Us.",
		"# Pay\n\nWe wash and *dry* it. We wash and [dry] it.\n\n[dry]: /a": "# Pay\n\nAcme washes and *dries* it. We wash and [dry] it.\n\n[dry]: /a",
		"Ana: I left.\nRaj: We stayed.\nleo: We left.\nAna: Why?":           "Ana: Ana left.\nRaj: We stayed.\nleo: We left.\nAna: Why?",
		"Ana: Are you open?\nAcme: We are.\nAna: We come.":                  "Ana: Are you open?\nAcme: Acme is.\nAna: We come.",

		"Dana Whitlock -- Chief Financial Officer\nI say we grow.\n\nTunde Reyes -- Analyst\nThanks. We doubt.": "Dana Whitlock -- Chief Financial Officer\n" +
			"Dana Whitlock says Acme grows.\n\nTunde Reyes -- Analyst\nThanks. We doubt.",
	} {
		doc, err := r.ResolveInput(t.Context(), coref.Input{Text: source, Markup: coref.DetectMarkup(source), Narrator: "Acme"})
		require.NoError(t, err)
		assert.Equal(t, want, doc.Rewrite(firstPerson).Text)
		assert.Equal(t, strings.Count(source, "We"), strings.Count(doc.Rewrite(coref.RewriteOptions{}).Text, "We"))
	}
}

func TestNoOtherWeJoinsTheNarrator(t *testing.T) {
	const text = `"We left and we cried," they say. We pay you. "We know our rights," they say. Ask us.`
	for _, r := range []*coref.Resolver{golden(t), load(t, "builtin")} {
		doc, err := r.ResolveInput(t.Context(), coref.Input{Text: text, Narrator: "Harbor", Known: []coref.KnownEntity{{Name: "Harbor Foods", Aliases: []string{"Harbor"}}}})
		require.NoError(t, err)
		assert.Equal(t, "Harbor Foods", doc.Narrator)
		pronouns := 0
		for _, mention := range mentionsOf(doc, "Harbor Foods") {
			if strings.Contains(" we us our you ", " "+strings.ToLower(mention)+" ") {
				pronouns++
			}
		}
		assert.Equal(t, 2, pronouns)
	}
}

func TestADocumentsOwnNarratorWins(t *testing.T) {
	const lines = `{"text": "We pay.", "narrator": "Norvik"}
{"text": "We pay."}
{"text": "We pay.", "narrator": ["a", "b"]}`
	var got []string
	for result, err := range golden(t).ResolveCorpus(t.Context(), corpus.ReadFrom(strings.NewReader(lines), "in"), coref.CorpusOptions{Narrator: " Acme\n"}) {
		require.NoError(t, err)
		got = append(got, result.Rewrite(firstPerson).Text)
	}
	assert.Equal(t, []string{"Norvik pays.", "Acme pays.", "Acme pays."}, got)

	_, err := golden(t).ResolveInput(t.Context(), coref.Input{Text: "We pay.", Narrator: strings.Repeat("a", 1001)})
	assert.ErrorContains(t, err, "the narrator's name has more than 1000 bytes")
}

func TestYouInAMailIsNotJustTheOtherAuthor(t *testing.T) {
	const mail = "From: Ana Ruiz <ana@example.org>\nTo: Leo\nSubject: Fwd: rota\n\nCan you cover Friday? I cannot.\n\nOn Monday, Raj Patel wrote:\n> I am away.\n"
	doc, err := load(t, "builtin").ResolveInput(t.Context(), coref.Input{Text: mail, Markup: coref.Mail})
	require.NoError(t, err)
	assert.Contains(t, mentionsOf(doc, "Raj Patel"), "I")
	assert.NotContains(t, append(mentionsOf(doc, "Raj Patel"), mentionsOf(doc, "Ana Ruiz")...), "you")
}
