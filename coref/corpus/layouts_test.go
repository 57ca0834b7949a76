package corpus_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
	"lingmess/internal/setting"
)

func TestResearchLayoutsGiveTheSameDocument(t *testing.T) {
	words, clusters := strings.Fields("Ingrid Moe left . She ran"), [][]corpus.Span{{{0, 1}, {4, 4}}}
	const bert = `"sentences": [["[CLS]", "Ing", "##rid", "Moe", "left", ".", "[SEP]"], ["[CLS]", "She", "ran", "[SEP]"]], "clusters": [[[1, 3], [8, 8]]]`
	const maps = `"subtoken_map": [0, 0, 0, 1, 2, 3, 3, 4, 4, 5, 5], "sentence_map": [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2]`
	const cased = `"document_id": "d", "cased_words": ["Ingrid", "Moe", "left", ".", "She", "ran"], "sent_id": [0, 0, 0, 0, 1, 1]`
	for layout, sentences := range map[string][]int{
		`{` + bert + `, ` + maps + `}`: {4, 2},
		`{` + bert + `}`:               nil,
		`{"tokens": ["Ingrid", "Moe", "left", ".", "She", "ran"], ` + strings.ToLower(bert[:25]) + bert[25:] + `, ` + maps + `}`: {4, 2},
		`{"sentences": [["<s>", "▁Ing", "rid", "▁Moe", "▁left", ".", "▁She", "▁ran", "</s>"]], "subtoken_map": [0, 0, 0, 1, 2, 3, 4, 5, 5], ` +
			`"clusters": [[[0, 3], [6, 6]]]}`: nil,
		`{` + cased + `, "clusters": [[[0, 2], [4, 5]]]}`:                                                                                                           {4, 2},
		`{` + cased + `, "span_clusters": [[[0, 2], [4, 5]]]}`:                                                                                                      {4, 2},
		`{"sentences": [["Ingrid", "Moe", "left", "."], ["She", "ran"]], "mention_clusters": [[[0, 0, 2], [1, 0, 1]]]}`:                                             {4, 2},
		"#begin document (d)\nIngrid\tJo Ek\t(P*\t(0\nMoe\tJo Ek\t*)\t0)\nleft\tJo Ek\t-\t-\n.\tJo Ek\t-\t-\n\nShe\tJo Ek\t-\t(0)\nran\tJo Ek\t-\t-\n#end document": {4, 2},
		"#begin document (d)\nd 0 Ingrid (0\nd 1 Moe 0)\nd 2 left -\nd 3 . -\n\nd 0 She (0)\nd 1 ran -\n#end document":                                              {4, 2},
		"#begin document (d)\n1 Ingrid NNP (0\n2 Moe NNP 0)\n3 left VBD -\n4 . . -\n\n1 She PRP (0)\n2 ran VBD -\n#end document":                                    {4, 2},
	} {
		doc := mustRead(t, layout)[0]
		line, _ := write(t, corpus.JSONL, doc)
		for _, doc := range []*corpus.Document{doc, mustRead(t, line)[0]} {
			assert.Equal(t, words, doc.Tokens, layout)
			assert.Equal(t, clusters, doc.Clusters, layout)
			assert.Equal(t, sentences, doc.Sentences, layout)
			assert.Equal(t, strings.Contains(layout, "Jo Ek"), doc.Speakers != nil, layout)
		}
	}
}

func TestAPredictionCountsWordsAsItsLineDoes(t *testing.T) {
	for _, line := range []string{
		`{"tokens": ["Ingrid", "ran"], "clusters": [], "predicted_clusters": [[[1, 1]]]}`,
		`{"sentences": [["[CLS]", "Ing", "##rid", "ran", "[SEP]"]], "subtoken_map": [0, 0, 0, 1, 1], "predicted_clusters": [[[3, 3]]]}`,
		`{"cased_words": ["Ingrid", "ran"], "clusters": [[[0, 1]]], "span_clusters": [[[1, 2]]]}`,
	} {
		prediction, err := mustRead(t, line)[0].Prediction()
		require.NoError(t, err, line)
		assert.Equal(t, [][]corpus.Span{{{1, 1}}}, prediction.Clusters, line)
	}
	_, err := mustRead(t, `{"tokens": ["a"], "predicted_clusters": [[[1, 1]]]}`)[0].Prediction()
	assert.ErrorContains(t, err, "in:1: in the prediction: span [1, 1] is out of range")
}

func TestALayoutThatDoesNotHoldTogetherIsRefused(t *testing.T) {
	for text, cause := range map[string]string{
		`{"sentences": [["[CLS]", "a"]], "subtoken_map": [0]}`:             "1 numbers for 2 word pieces",
		`{"sentences": [["<s>", "ĠZo", "Ã«"]], "subtoken_map": [0, 0, 0]}`: "stand for bytes",
		`{"cased_words": ["a"], "sent_id": [0, 1]}`:                        "2 numbers for 1 words",
		`{"cased_words": ["a"], "clusters": [[[0, 0]]]}`:                   "is empty or out of range",
		`{"sentences": [["a"]], "mention_clusters": [[[0, 0, 2]]]}`:        "within a sentence",
		"#begin document (d)\nd Ann NNP (0)\nd ran VBD -\n#end document":   "the word must be the first",
		"T1\tPER 0 3\tAnn\n": "brat",
	} {
		got := read(text)
		assert.Empty(t, got.docs, text)
		assert.Contains(t, strings.Join(got.errors, ""), cause)
	}
	assert.Contains(t, readNamed("a.ann", "").errors[0], "brat")
}

func TestMessagesAreOneConversation(t *testing.T) {
	const messages = `[{"role": "user", "content": "Vera left."},` + "\n" + `{"role": "assistant", "content": "Did she?"}]`
	want := []corpus.Turn{{Speaker: "user", Text: "Vera left."}, {Speaker: "assistant", Text: "Did she?"}}
	for _, text := range []string{
		messages, `{"messages": ` + strings.ReplaceAll(messages, "\n", "") + `}`,
		strings.Replace(messages, `"Did she?"`, `[{"type": "text", "text": "Did she?"}, {"type": "image"}]`, 1),
		`{"conversations": [{"from": "user", "value": "Vera left."}, {"from": "assistant", "value": "Did she?"}]}`,
	} {
		docs := mustRead(t, text+"\n"+text)
		require.Len(t, docs, 2, text)
		line, _ := write(t, corpus.JSONL, docs[1])
		assert.Equal(t, want, docs[0].Turns, text)
		assert.Equal(t, want, mustRead(t, line)[0].Turns, text)
	}
	assert.Equal(t, []string{"Vera left.", "Did she?"}, texts(readNamed("in", messages, corpus.WithTextField("content")).docs))
}

func TestABadIndentedObjectCostsOnlyItself(t *testing.T) {
	const object = "{\n  \"turns\": [\n    {\n      \"text\": \"a\"\n    },\n    {\n      \"text\": \"b\"\n    }\n  ]\n}"
	for _, bad := range []string{strings.Replace(object, `"a"`, "a", 1), strings.Replace(object, "},", "}", 1), strings.TrimSuffix(object, "\n}")} {
		indented := func(s string) string { return "  " + strings.ReplaceAll(s, "\n", "\n  ") }
		for _, text := range []string{object + "\n" + bad + "\n" + object, "[\n" + indented(object+",\n"+bad+",\n"+object) + "\n]"} {
			for _, ending := range []string{"\n", "\r\n"} {
				got := read(strings.ReplaceAll(text, "\n", ending))
				assert.Equal(t, []string{"a\nb", "a\nb"}, texts(got.docs), text)
				assert.Len(t, got.errors, 1, text)
			}
		}
	}
}

func TestFieldsThatAreNotWhatTheirNamesMeanHereComeBack(t *testing.T) {
	doc := mustRead(t, `{"text": "a", "tokens": 12, "input_tokens": 3, "sentences": ["a"], "clusters": "x", "speakers": ["Ana"]}`)[0]
	fields, err := json.Marshal(doc.Fields)
	require.NoError(t, err)
	assert.JSONEq(t, `{"input_input_tokens": 12, "input_tokens": 3, "input_sentences": ["a"], "input_clusters": "x", "input_speakers": ["Ana"]}`, string(fields))
}

func TestStrayQuotesSwallowNoRowsInSilence(t *testing.T) {
	const table = "id\ttext\n1\t\"Ann left.\n2\tRain fell.\n3\tIt is 5\"\n4\t\"Two\nlines.\"\n"
	got := readNamed("a.tsv", table)
	assert.Equal(t, []string{`"Ann left.`, "Rain fell.", `It is 5"`, "Two\nlines."}, texts(got.docs))

	got = readNamed("a.csv", strings.ReplaceAll(table, "\t", ","))
	assert.Equal(t, map[string]int{"quoted cells of several lines, some of which look like rows of their own": 1}, got.notes)
}

func TestAnEncodingIsGivenDeclaredOrSaidToBeAssumed(t *testing.T) {
	const ivan = "\xc8\xe2\xe0\xed"
	for name, saved := range map[string]string{
		"a.txt": ivan, "a.csv": "id,text\n1," + ivan, "a.jsonl": `{"text": "` + ivan + `"}`, "a.md": "`<meta charset=latin2>` " + ivan,
	} {
		assert.Equal(t, map[string]int{setting.AssumedEncoding: 1}, readNamed(name, saved).notes, name)
		got := readNamed(name, saved, corpus.WithEncoding("windows-1251"))
		assert.Contains(t, got.docs[0].Text, "Иван", name)
		assert.Empty(t, got.notes, name)
	}
	for name, saved := range map[string]string{
		"a.html": `<meta charset="cp1251">` + ivan, "stdin": `<!DOCTYPE html><meta charset="cp1251">` + ivan,
		"a.xml": `<?xml version="1.0" encoding="cp1251"?>` + ivan,
		"a.eml": "From: Ana <a@example.org>\nContent-Type: text/plain;\n charset=\"windows-1251\"\n\n" + ivan,
	} {
		got := readNamed(name, saved, corpus.WithEncoding("latin2"))
		assert.Contains(t, got.docs[0].Text, "Иван", name)
		assert.Empty(t, got.notes, name)
	}
	assert.Contains(t, readNamed("a", "a", corpus.WithEncoding("klingon")).errors[0], "not a known encoding")
}

func TestAGuessAboutARowLosesNoneOfItsText(t *testing.T) {
	const header = "From: Ana <a@example.org>\nTo: Raj <r@example.org>\nSubject: Hi\nContent-Transfer-Encoding: base64\n\n"
	rows, err := json.Marshal([]string{header + "Ann left, and she ran!", header + "QW5uIGxlZnQu"})
	require.NoError(t, err)
	docs := mustRead(t, string(rows))
	assert.Equal(t, header+"Ann left, and she ran!", docs[0].Text)
	assert.Equal(t, corpus.Plain, docs[0].Markup)
	assert.Contains(t, docs[1].Text, "Ann left.")
	assert.Contains(t, string(docs[1].Fields["original_text"]), "QW5uIGxlZnQu")

	const prose = "I put <b>it</b> in a <script> tag. Maria said that she would look at it."
	row := readNamed("a.csv", "id,text\n1,"+prose).docs[0]
	assert.Equal(t, corpus.Plain, row.Markup)
}

func TestAChatWithNoSpeakersIsNoted(t *testing.T) {
	assert.Equal(t, map[string]int{"chats in which no speaker was found": 1}, readNamed("a", "It rained.", corpus.WithKind(corpus.KindChat)).notes)
	assert.Empty(t, readNamed("a", "Ana: I left.\nRaj: Why?", corpus.WithKind(corpus.KindChat)).notes)
}

func TestAMisspeltKeyOfAKnownEntityIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "known.json")
	require.NoError(t, os.WriteFile(path, []byte(`["Raj", {"name": "Ann Lee", "alias": ["Ann"]}]`), 0o600))
	var notes []corpus.Note
	_, err := corpus.ReadKnown(path, corpus.WithNotes(func(note corpus.Note) { notes = append(notes, note) }))
	require.NoError(t, err)
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0].What, `the key "alias"`)
}
