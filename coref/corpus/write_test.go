package corpus_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
)

var formats = []corpus.Format{corpus.JSONL, corpus.CoNLL, corpus.CoNLLU}

func write(t require.TestingT, format corpus.Format, docs ...*corpus.Document) (text string, notes map[string]int) {
	var out strings.Builder
	notes = map[string]int{}
	w := corpus.NewWriter(&out, format, corpus.WithNotes(func(n corpus.Note) { notes[n.What] += n.Count }))
	for _, doc := range docs {
		require.NoError(t, w.Write(doc))
	}
	return out.String(), notes
}

func TestEveryConversion(t *testing.T) {
	for from, file := range ferryFiles {
		for to, format := range formats {
			text, notes := write(t, format, mustRead(t, fixture(t, file))...)
			assert.Equal(t, ferry, contents(mustRead(t, text)))
			switch from {
			case 0:
				assert.Empty(t, notes)
			case to:
				assert.Empty(t, notes)
				assert.Equal(t, fixture(t, file), text)
			default:
				assert.Equal(t, map[string]int{"documents whose other columns and comments were left out": 2}, notes)
			}
		}
	}
}

func TestJSONLine(t *testing.T) {
	text, _ := write(t, corpus.JSONL, &corpus.Document{
		Key: "k", Text: "<é>\x1b[0m\x7f\u009b", Tokens: []string{"a"}, Sentences: []int{1}, Speakers: []string{"Ana"}, Clusters: [][]corpus.Span{},
		Fields: map[string]json.RawMessage{"id": []byte("[1,\n 12345678901234567890]"), "entities": []byte("\"\u009b\""), "text": []byte("0")},
	})
	want := []string{
		`{"doc_key":"k"`, `"text":"<é>\u001b[0m\u007f\u009b"`, `"tokens":["a"]`, `"clusters":[]`, `"entities":"\u009b"`,
		`"id":[1,12345678901234567890]`, `"sentences":[["a"]]`, `"speakers":["Ana"]}` + "\n",
	}
	assert.Equal(t, strings.Join(want, ","), text)
}

func TestNewLabelsLeaveTheRestOfAFileAsItWas(t *testing.T) {
	for format, edits := range map[corpus.Format][]string{
		corpus.CoNLL: {"\t(7)\n", "\t-\n", "(7)|(3\n", "(0\n", "\t3)\n", "\t0)\n", "\t(3)\n", "\t(0)\n"},
		corpus.CoNLLU: {
			"Entity=(e1-person-1)\n", "_\n", "(e1-person-1)(e2-object-2", "(e1--2", "=e2)", "=e1)", "(e2-object-1)", "(e1--1)",
		},
	} {
		text := fixture(t, ferryFiles[format])
		docs := mustRead(t, text)
		docs[0].Clusters = docs[0].Clusters[1:]
		got, _ := write(t, format, docs...)
		assert.Equal(t, strings.NewReplacer(edits...).Replace(text), got)
	}
}

func TestLabellingATreebank(t *testing.T) {
	docs := mustRead(t, "1\tAnn\t_\t_\t_\t_\t0\troot\t_\tSpaceAfter=No\n\n1\tShe\t_\t_\t_\t_\t0\troot\t_\t_\n")
	require.Nil(t, docs[0].Clusters)
	docs[0].Clusters = [][]corpus.Span{{{0, 0}, {1, 1}}, {{0, 1}}}
	text, notes := write(t, corpus.CoNLLU, docs...)
	assert.Equal(t, "# newdoc id = in\n# global.Entity = eid-etype-head-other\n"+
		"1\tAnn\t_\t_\t_\t_\t0\troot\t_\tEntity=(e1--1)|SpaceAfter=No\n\n1\tShe\t_\t_\t_\t_\t0\troot\t_\tEntity=(e1--1)\n\n", text)
	assert.Equal(t, map[string]int{"mentions left out, as they cross the end of a sentence": 1}, notes)
}

func TestEmptyNodesSurviveAndCountTowardsAHead(t *testing.T) {
	gaps := fixture(t, "gaps.conllu")
	docs := mustRead(t, gaps)
	text, _ := write(t, corpus.CoNLLU, docs...)
	assert.Equal(t, gaps, text)

	docs = mustRead(t, strings.NewReplacer("0\troot\t_\t_\n1.1", "2\tdep\t_\t_\n1.1", "1\tobj", "0\troot").Replace(gaps))
	docs[0].Clusters = [][]corpus.Span{{{7, 8}}}
	text, notes := write(t, corpus.CoNLLU, docs...)
	assert.Contains(t, text, "Entity=(e1--3\n1.1\tsome\tsome\tDET\t_\t_\t_\t_\t2:det\t_\n")
	assert.Equal(t, 1, notes["bridging and split-antecedent links removed with the labels that they refer to"])
}

func TestEntityIDsAreUniqueInAFile(t *testing.T) {
	var docs []*corpus.Document
	for _, name := range []string{"ferry.conllu", "gaps.conllu", "ferry.jsonl"} {
		more, err := corpus.ReadAll("testdata/" + name)
		require.NoError(t, err)
		docs = append(docs, more...)
	}
	text, _ := write(t, corpus.CoNLLU, docs...)
	for id, mentions := range map[string]int{"(e1-": 2, "(e2-": 2, "(e3-": 2, "(e3[": 2, "(e4-": 1, "(e5-": 2, "(e6": 2} {
		assert.Equal(t, mentions, strings.Count(text, id), id)
	}
}

func TestAwkwardWordsDoNotCorruptColumns(t *testing.T) {
	doc := &corpus.Document{
		Key: "#a\nb", Tokens: []string{"#end", "_", "", "a b\tc\n", "(1)", "\x1b[2J", "|"},
		Speakers: strings.Split(strings.Repeat("Dr. Lee,", 6)+"Dr. Lee", ","), Clusters: [][]corpus.Span{{{0, 3}, {6, 6}}},
	}
	for format, joined := range map[corpus.Format]string{corpus.CoNLL: "a_b_c", corpus.CoNLLU: "a b c"} {
		text, notes := write(t, format, doc)
		got := mustRead(t, text)
		require.Equal(t, []string{"#a b"}, keys(got))
		assert.Equal(t, []string{"#end", "_", "_", joined, "(1)", "\ufffd[2J", "|"}, got[0].Tokens)
		assert.Equal(t, doc.Clusters, got[0].Clusters)
		assert.Equal(t, 2, notes["words changed, as they were empty or held whitespace"])
		assert.Positive(t, notes["control characters replaced with U+FFFD"])
	}
}

func TestWhatColumnsCannotHoldIsCounted(t *testing.T) {
	doc := &corpus.Document{
		Text: "a b. c d", Tokens: strings.Fields("a b . c d"), Key: "k", Sentences: []int{3, 2}, Speakers: []string{"x", "x", "x", "y", "y"},
		Clusters: [][]corpus.Span{{{0, 3}, {1, 4}}}, Fields: map[string]json.RawMessage{"genre": []byte("1"), "entities": []byte("[]")},
	}
	text, notes := write(t, corpus.CoNLLU, doc, &corpus.Document{Key: "empty"})
	assert.Contains(t, text, "# text = a b. c d\n")
	assert.Equal(t, [][]corpus.Span{{{0, 3}}}, mustRead(t, text)[0].Clusters)
	assert.Equal(t, map[string]int{
		"documents without words left out": 1, "other JSON fields left out": 2, "texts whose spacing and line breaks were left out": 1,
		"mentions left out, as they cross another of their entity": 1, "words given to the speaker who starts their sentence": 2,
		"sentences joined to the next, as a mention crosses their end": 1,
	}, notes)
}

func TestUnknownSentencesAreGuessed(t *testing.T) {
	doc := &corpus.Document{Key: "k", Tokens: strings.Fields("“ Go ! ” Yahoo ! Inc fell . So"), Clusters: [][]corpus.Span{{{4, 6}}}}
	for _, format := range formats[1:] {
		text, _ := write(t, format, doc)
		assert.Equal(t, []int{4, 5, 1}, mustRead(t, text)[0].Sentences)
	}
}

func TestAnInvalidDocumentWritesNothing(t *testing.T) {
	for cause, doc := range map[string]*corpus.Document{
		"in:3: span [0, 1] is out of range":  {Place: "in:3", Tokens: []string{"a"}, Clusters: [][]corpus.Span{{{0, 1}}}},
		`document "k": the sentences have 0`: {Key: "k", Tokens: []string{"a"}, Sentences: []int{}},
		"not split into words":               {Text: "a"},
	} {
		var out strings.Builder
		assert.ErrorContains(t, corpus.NewWriter(&out, corpus.CoNLL).Write(doc), cause)
		assert.Empty(t, out.String())
	}
}
