package coref_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

// zoe has one entity: "Zoë", "She" and "her".
func zoe() *coref.Document {
	return &coref.Document{
		Text:     "Zoë sat. She lost her hat.",
		Entities: []coref.Entity{{Mentions: []coref.Mention{{Start: 0, End: 4}, {Start: 10, End: 13}, {Start: 19, End: 22}}}},
	}
}

func TestRewriteJudgesByTheNamesConfidence(t *testing.T) {
	const none, first, both = "Zoë sat. She lost her hat.", "Zoë sat. Zoë lost her hat.", "Zoë sat. Zoë lost Zoë's hat."
	doc := zoe()
	rewritten := func(threshold float64) string {
		return doc.Rewrite(coref.RewriteOptions{MinConfidence: threshold}).Text
	}
	assert.Equal(t, both, rewritten(0.9), "mentions without confidences are certain")

	mentions := doc.Entities[0].Mentions
	mentions[1].Confidence, mentions[2].Confidence = 0.95, 0.1
	assert.Equal(t, first, rewritten(0))

	mentions[1].NameConfidence, mentions[2].NameConfidence = 0.15, 0.01
	assert.Equal(t, []string{none, first, both}, []string{rewritten(0), rewritten(0.1), rewritten(coref.AnyConfidence)})
}

func TestRewriteWritesTheCallersName(t *testing.T) {
	doc := zoe()
	doc.Entities[0].Name = "Zoë Adler"
	assert.Equal(t, "Zoë sat. Zoë Adler lost Zoë Adler's hat.", doc.Rewrite(coref.RewriteOptions{}).Text)

	lamp := &coref.Document{
		Text:     "A lamp fell. I hid it.",
		Entities: []coref.Entity{{Name: "A lamp", Mentions: []coref.Mention{{Start: 0, End: 6}, {Start: 19, End: 21}}}},
	}
	assert.Equal(t, "A lamp fell. I hid the lamp.", lamp.Rewrite(coref.RewriteOptions{}).Text, "a name that was not changed is still tidied")
}

func TestAForeignTextIsRewrittenOnlyOnRequest(t *testing.T) {
	doc := zoe()
	doc.ForeignLanguage = "Danish"
	assert.Equal(t, doc.Text, doc.Rewrite(coref.RewriteOptions{}).Text)
	assert.Len(t, doc.Rewrite(coref.RewriteOptions{AnyLanguage: true}).Replacements, 2)
}

func TestReplacements(t *testing.T) {
	doc := zoe()
	annotated := doc.Rewrite(coref.RewriteOptions{Style: coref.Annotate})
	assert.Equal(t, "Zoë sat. She [Zoë] lost her [Zoë] hat.", annotated.Text)
	assert.Equal(t, []coref.Replacement{{Start: 19, End: 22, Text: "her [Zoë]", Confidence: 1}}, annotated.Chunk(14, 99).Replacements)

	var out bytes.Buffer
	w := coref.NewWriter(&out, corpus.JSONL)
	w.Rewrite = &coref.RewriteOptions{}
	doc.Words = []coref.Range{{Start: 0, End: 4}}
	require.NoError(t, w.Write(coref.Result{Document: doc}))
	var line map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(out.Bytes(), &line))
	assert.JSONEq(t, `"Zoë sat. Zoë lost Zoë's hat."`, string(line["rewritten"]))
	assert.JSONEq(t, `[{"start": 9, "end": 12, "start_byte": 10, "end_byte": 13, "text": "Zoë", "entity": 0, "confidence": 1},
		{"start": 18, "end": 21, "start_byte": 19, "end_byte": 22, "text": "Zoë's", "entity": 0, "confidence": 1}]`, string(line["replacements"]))
}

func TestSpeakersNameTheirPronouns(t *testing.T) {
	doc, err := load(t, "builtin").ResolveInput(t.Context(), coref.Conversation(
		coref.Turn{Speaker: "Ana", Text: "I like tea."}, coref.Turn{Speaker: "Raj", Text: "You do, and I don't."},
	))
	require.NoError(t, err)
	assert.Equal(t, "Ana likes tea.\nAna does, and Raj doesn't.", doc.Rewrite(coref.RewriteOptions{FirstAndSecondPerson: true}).Text)
	assert.Equal(t, coref.Pronoun, doc.Entities[0].Mentions[0].Kind)
}

// The golden model links freely, and its windows are short: only what is known can hold these entities together and apart.
func TestKnownEntitiesHoldAcrossWindows(t *testing.T) {
	text := strings.Repeat("Meg met Jo's friend. "+story+" Miss March laughed. ", 3) + "Beth slept."
	known := []coref.KnownEntity{
		{Name: "Margaret March", Aliases: []string{"Meg", "Miss March"}}, {Name: "Josephine March", Aliases: []string{"Jo"}}, {Name: "Beth"},
	}
	for name, r := range map[string]*coref.Resolver{"golden": golden(t, coref.WithWindow(32)), "builtin": load(t, "builtin", coref.WithWindow(64))} {
		doc, err := r.ResolveInput(t.Context(), coref.Input{Text: text, Known: known})
		require.NoError(t, err)
		found := map[string]int{}
		for _, entity := range doc.Entities {
			for _, m := range entity.Mentions {
				found[m.Text+" is "+entity.Name]++
			}
		}
		for mention, want := range map[string]int{
			"Meg is Margaret March": 3, "Miss March is Margaret March": 3, "Jo is Josephine March": 3, "Jo's is Josephine March": 0, "Beth is Beth": 1,
		} {
			assert.Equal(t, want, found[mention], "%s: %s", name, mention)
		}
		_, err = r.ResolveInput(t.Context(), coref.Input{Text: text, Known: []coref.KnownEntity{{Aliases: []string{"Meg"}}}})
		assert.ErrorContains(t, err, "known entity 0 has no name")
	}
}

func TestAKnownNameMayCrossAWindowsEnd(t *testing.T) {
	const times = 40
	doc, err := load(t, "builtin", coref.WithWindow(32)).ResolveInput(t.Context(), coref.Input{
		Text: strings.Repeat("and so then the old red mill ", times), Known: []coref.KnownEntity{{Name: "the old red mill"}},
	})
	require.NoError(t, err)
	found := 0
	for _, entity := range doc.Entities {
		for _, m := range entity.Mentions {
			if entity.Name == "the old red mill" && m.Text == entity.Name {
				found++
			}
		}
	}
	assert.Equal(t, times, found)
}

func TestGivenMentionsAreTheOnlyOnes(t *testing.T) {
	const text = "Maria opened the door. She closed it, and she left."
	r := load(t, "builtin", coref.WithSingletons())
	doc, err := r.ResolveInput(t.Context(), coref.Input{Text: text, Mentions: []coref.Range{{Start: 23, End: 26}, {Start: 1, End: 5}, {Start: 13, End: 21}, {Start: 23, End: 26}}})
	require.NoError(t, err)
	assert.Equal(t, [][]corpus.Span{{{0, 0}, {5, 5}}, {{2, 3}}}, doc.Clusters())

	doc, err = r.ResolveInput(t.Context(), coref.Input{Text: text, Mentions: []coref.Range{}})
	require.NoError(t, err)
	assert.Empty(t, doc.Entities)

	var all []coref.Range
	for _, first := range doc.Words {
		for _, last := range doc.Words {
			if first.Start < last.End {
				all = append(all, coref.Range{Start: first.Start, End: last.End})
			}
		}
	}
	_, err = golden(t, coref.WithWindow(32)).ResolveInput(t.Context(), coref.Input{Text: text, Mentions: all})
	assert.ErrorContains(t, err, "more than 32 mentions")
}

func TestAShortSentenceKeepsAllItsMentions(t *testing.T) {
	doc := resolve(t, load(t, "builtin"), "Oscar sold his piano.")
	assert.Equal(t, "Oscar sold Oscar's piano.", doc.Rewrite(coref.RewriteOptions{}).Text)
}

func TestASpeakerIsNotTheirOwnThirdPerson(t *testing.T) {
	r := load(t, "builtin")
	for speaker, want := range map[string]string{"Ana": "I rang.\nShe left.", "Raj": "I rang.\nAna left."} {
		doc, err := r.ResolveInput(t.Context(), coref.Conversation(coref.Turn{Speaker: "Ana", Text: "I rang."}, coref.Turn{Speaker: speaker, Text: "She left."}))
		require.NoError(t, err)
		doc.Entities = []coref.Entity{{Name: "Ana", Mentions: []coref.Mention{{Start: 0, End: 1}, {Start: 8, End: 11}}}}
		assert.Equal(t, want, doc.Rewrite(coref.RewriteOptions{}).Text)
	}
}

func TestNoEntityJoinsWhatTheWordsKeepApart(t *testing.T) {
	r := load(t, "builtin")
	doc, err := r.ResolveInput(t.Context(), coref.Conversation(
		coref.Turn{Speaker: "Raj", Text: "Tom broke the build. I fixed it."}, coref.Turn{Speaker: "Ana", Text: "Does he know?"},
	))
	require.NoError(t, err)
	assert.Contains(t, doc.Rewrite(coref.RewriteOptions{}).Text, "Does Tom know?")

	doc = resolve(t, r, "Rita audits Firm A. Leo Berg audits the bank. He reports in May.")
	require.NotEmpty(t, doc.Entities)
	assert.Equal(t, "Leo Berg", doc.Entities[0].Mentions[0].Text)
}

func TestAModelRewritesAtItsOwnThreshold(t *testing.T) {
	const text = "Maria opened the door. She was tired."
	strict := t.TempDir()
	_, err := coref.Export(t.Context(), "builtin", strict, coref.ExportOptions{Int8: true, MinConfidence: new(1.0)})
	require.NoError(t, err)
	r, err := coref.Load(t.Context(), strict)
	require.NoError(t, err)
	defer func() { require.NoError(t, r.Close()) }()
	doc, err := r.Resolve(t.Context(), text)
	require.NoError(t, err)
	assert.Equal(t, 1.0, r.MinConfidence())
	assert.Equal(t, text, doc.Rewrite(coref.RewriteOptions{}).Text)
	assert.Equal(t, "Maria opened the door. Maria was tired.", doc.Rewrite(coref.RewriteOptions{MinConfidence: 0.5}).Text)
}
