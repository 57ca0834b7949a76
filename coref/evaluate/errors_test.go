package evaluate

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
)

// marked reads a text such as "[ [ her ]1 dog ]2 barked", in which a bracket's digits name the entity.
func marked(key, text string) *corpus.Document {
	doc, entities := &corpus.Document{Key: key, Clusters: [][]corpus.Span{}}, map[string][]corpus.Span{}
	var open []int
	for word := range strings.FieldsSeq(text) {
		if entity, closes := strings.CutPrefix(word, "]"); closes {
			entities[entity], open = append(entities[entity], corpus.Span{open[len(open)-1], len(doc.Tokens) - 1}), open[:len(open)-1]
		} else if word == "[" {
			open = append(open, len(doc.Tokens))
		} else {
			doc.Tokens = append(doc.Tokens, word)
		}
	}
	for _, entity := range slices.Sorted(maps.Keys(entities)) {
		doc.Clusters = append(doc.Clusters, entities[entity])
	}
	return doc
}

// analyze takes a key and a response for each document, and names the documents by their numbers from 0.
func analyze(t *testing.T, texts ...string) *Analysis {
	t.Helper()
	var sides [2][]*corpus.Document
	for i, text := range texts {
		sides[i%2] = append(sides[i%2], marked(strconv.Itoa(i/2), text))
	}
	a, err := Analyze(sides[0], sides[1], score.Options{})
	require.NoError(t, err)
	return a
}

// brief writes each error on a line, without its sentences.
func brief(a *Analysis) (lines []string) {
	for e := range a.Errors() {
		line := fmt.Sprintf("%s %s %v", e.Kind, e.Text, e.PairType)
		if e.Expected != nil {
			line += ", expected " + e.Expected.Text
		}
		for i, p := range []*Partner{e.Chosen, e.True, e.Anaphor} {
			if p == nil {
				continue
			}
			if line += fmt.Sprintf(", %s %s", []string{"chosen", "true", "anaphor"}[i], p.Text); p.Score != nil {
				line += fmt.Sprintf(" %v", *p.Score)
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func TestKindsOfError(t *testing.T) {
	for name, c := range map[string]struct {
		key, response string
		want          []string
	}{
		"none": {"[ Ida ]1 said [ she ]1 left", "[ Ida ]7 said [ she ]7 left", nil},
		"missed": {
			"[ Ida ]1 said [ she ]1 saw [ Cork ]2", "Ida said she saw Cork",
			[]string{"missed Ida ENT-PRON, anaphor she", "missed she ENT-PRON, true Ida", "missed Cork NONE"},
		},
		"extra": {
			"[ a cup ]1 fell , [ it ]1 broke , it rained", "[ a cup ]1 fell , [ it ]1 broke , [ it ]1 rained",
			[]string{"extra it PRON-PRON-C, chosen it"},
		},
		"boundary, by its words": {"[ President Ruiz ]1 spoke", "President [ Ruiz ]1 spoke", []string{"boundary Ruiz NONE, expected President Ruiz"}},
		"boundary, by its entity": {
			"[ the man who came to tea ]1 said [ he ]1 left", "[ the man ]1 who came to tea said [ he ]1 left",
			[]string{"boundary the man ENT-PRON, expected the man who came to tea, anaphor he"},
		},
		"the closer boundary wins": {
			"[ the old mill road ]1", "the [ old [ mill road ]2 ]1",
			[]string{"boundary old mill road NONE, expected the old mill road", "extra mill road NONE"},
		},
		"a pronoun is not its phrase": {"[ his dog ]1", "[ his ]1 dog", []string{"extra his NONE", "missed his dog NONE"}},
		"nor is a small part":         {"[ a friend of Tom ]1", "a friend of [ Tom ]1", []string{"missed a friend of Tom NONE", "extra Tom NONE"}},
		"even twice": {
			"[ a friend of Tom ]1 [ that friend of Tom ]1", "a friend of [ Tom ]1 that friend of [ Tom ]1",
			[]string{
				"missed a friend of Tom CONTAINS, anaphor that friend of Tom", "extra Tom MATCH, anaphor Tom",
				"missed that friend of Tom CONTAINS, true a friend of Tom", "extra Tom MATCH, chosen Tom",
			},
		},
		"split, once for each part": {
			"[ Ida ]1 [ she ]1 [ the cook ]1 [ her ]1", "[ Ida ]1 [ she ]1 [ the cook ]2 [ her ]2", []string{"split the cook ENT-PRON, true she"},
		},
		"merged": {
			"[ Ida ]1 [ she ]1 [ Eva ]2 [ her ]2", "[ Ida ]1 [ she ]1 [ Eva ]1 [ her ]1", []string{"merged Eva ENT-PRON, chosen she"},
		},
		"a wrong antecedent is both": {
			"[ Ida ]1 [ her ]1 [ Eva ]2 [ she ]1", "[ Ida ]1 [ her ]1 [ Eva ]2 [ she ]2",
			[]string{"split she PRON-PRON-C, chosen Eva, true her", "merged she ENT-PRON, chosen Eva, true her"},
		},
	} {
		assert.Equal(t, c.want, brief(analyze(t, c.key, c.response)), name)
	}
}

func TestErrorsHaveTheModelsChoicesAndScores(t *testing.T) {
	a := analyze(t, "[ Ida ]1 [ Eva ]2 [ her ]1 [ Lund ]2 [ she ]1 [ herself ]1", "[ Ida ]1 [ Eva ]2 [ her ]1 [ Lund ]2 [ she ]2 herself")
	word := func(i int) coref.Range { return coref.Range{Start: 2 * i, End: 2*i + 1} }
	result := labelledResult{
		Result: coref.Result{Document: &coref.Document{
			Words:    []coref.Range{word(0), word(1), word(2), word(3), word(4), word(5)},
			Entities: []coref.Entity{{Mentions: []coref.Mention{{FirstWord: 4, LastWord: 4, Link: &coref.Link{Antecedent: word(1), Mention: 1, Shared: 2}}}}},
		}},
		trueLinks: map[coref.Range][]coref.Link{word(4): {{Antecedent: word(3), Shared: 1}, {Antecedent: word(0), Expert: -0.123456}}},
	}
	a.documents[0].links = newModelLinks(result)
	assert.Equal(t, []string{
		"split she ENT-PRON, chosen Eva 3, true Ida -0.1235", "merged she ENT-PRON, chosen Eva 3, true Ida -0.1235",
		"missed herself PRON-PRON-C, true she",
	}, brief(a))
}

func TestErrorsAsJSON(t *testing.T) {
	var out strings.Builder
	require.NoError(t, analyze(t, "[ <Ida> ]1 came . Then [ she ]1 left . Rain .", "[ <Ida> ]1 came . Then she left . Rain .").WriteErrors(&out))
	want := `{"doc_key":"0","kind":"missed","mention":"she","span":[4,4],"sentence":"Then she left .","pair_type":"ENT-PRON","chosen":null,` +
		`"true":{"mention":"<Ida>","span":[0,0],"sentence":"<Ida> came .","pair_type":"ENT-PRON","score":null}}` + "\n"
	assert.Equal(t, want, out.String())
}

func TestSentences(t *testing.T) {
	given := newPassage(&corpus.Document{Tokens: strings.Fields("a . b c d e"), Sentences: []int{3, 0, 2, 1}}, nil)
	assert.Equal(t, "a . b", given.sentence(corpus.Span{2, 2}))
	assert.Equal(t, "c d e", given.sentence(corpus.Span{4, 5}))

	endless := newPassage(&corpus.Document{Tokens: slices.Repeat([]string{"w"}, 1000), Sentences: []int{1000}}, nil)
	assert.Equal(t, "… "+strings.Repeat("w ", 102)+"…", endless.sentence(corpus.Span{500, 501}))
}

// corefUD is "Vino ∅ la casa ayer blanca": a zero, and a mention with a gap whose head is "casa".
const corefUD = `# newdoc id = es
# global.Entity = eid-etype-head-other
# sent_id = 1
1	Vino	_	_	_	_	0	root	0:root	_
1.1	_	_	_	_	_	_	_	1:nsubj	%s
2	la	_	_	_	_	3	det	3:det	%s
3	casa	_	_	_	_	1	obj	1:obj	%s
4	ayer	_	_	_	_	1	advmod	1:advmod	_
5	blanca	_	_	_	_	3	amod	3:amod	%s

`

func analyzeCorefUD(t *testing.T, match score.Match) *Analysis {
	t.Helper()
	read := func(marks ...any) (docs []*corpus.Document) {
		for doc, err := range corpus.ReadFrom(strings.NewReader(fmt.Sprintf(corefUD, marks...)), "es.conllu") {
			require.NoError(t, err)
			docs = append(docs, doc)
		}
		return docs
	}
	key := read("Entity=(e1--1)", "Entity=(e1[1/2]--2", "Entity=e1[1/2])", "Entity=(e1[2/2]--2)")
	a, err := Analyze(key, read("_", "_", "Entity=(e1--1)", "_"), score.Options{Match: match})
	require.NoError(t, err)
	return a
}

func TestErrorsFollowTheMatchingRule(t *testing.T) {
	missed := "missed ∅ NONE, anaphor la casa … blanca"
	assert.Equal(t, []string{missed}, brief(analyzeCorefUD(t, score.MatchHead)))
	assert.Equal(t, []string{missed, "missed la casa … blanca NONE, true ∅", "extra casa NONE"}, brief(analyzeCorefUD(t, score.MatchExact)))
}

func TestEachKindGainsAllThatItAloneCosts(t *testing.T) {
	const key = "[ Ida Lund ]1 and [ Eva ]2 , [ she ]1 , [ her ]2 , [ hers ]1 , it"
	for kind, response := range map[ErrorKind]string{
		MissedMention:  "[ Ida Lund ]1 and Eva , [ she ]1 , her , hers , it",
		ExtraMention:   "[ Ida Lund ]1 [ and ]3 [ Eva ]2 , [ she ]1 , [ her ]2 , [ hers ]1 , [ it ]2",
		WrongBoundary:  "[ Ida ]1 Lund and [ Eva ]2 , [ she ]1 , [ her ]2 , [ hers ]1 , it",
		SplitEntity:    "[ Ida Lund ]1 and [ Eva ]2 , [ she ]3 , [ her ]4 , [ hers ]3 , it",
		MergedEntities: "[ Ida Lund ]1 and [ Eva ]1 , [ she ]1 , [ her ]1 , [ hers ]1 , it",
	} {
		a := analyze(t, key, response)
		require.Less(t, a.Report().CoNLL, 0.95)
		for _, sum := range a.ByKind() {
			if sum.Kind == kind {
				assert.InDelta(t, 1-a.Report().CoNLL, sum.Gain, 1e-12, kind)
				assert.Len(t, brief(a), sum.Errors, kind)
			} else {
				assert.Equal(t, KindSum{Kind: sum.Kind}, sum, kind)
			}
		}
	}
}

// randomDocument may repeat, nest and cross its spans.
func randomDocument(random *rand.Rand) *corpus.Document {
	doc := &corpus.Document{Tokens: strings.Fields("Ida saw her . she and the cook left it"), Clusters: make([][]corpus.Span, 4)}
	for range random.IntN(16) {
		first, entity := random.IntN(8), random.IntN(4)
		doc.Clusters[entity] = append(doc.Clusters[entity], corpus.Span{first, first + random.IntN(3)})
	}
	return doc
}

func TestMendingEveryKindLeavesTheKey(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		key, response := []*corpus.Document{randomDocument(random)}, []*corpus.Document{randomDocument(random)}
		options := score.Options{DropSingletons: random.IntN(2) == 0}
		a, err := Analyze(key, response, options)
		require.NoError(t, err)
		want, err := score.Documents(key, response, options)
		require.NoError(t, err)
		require.Equal(t, want, a.Report())
		d := a.documents[0]
		require.Len(t, slices.Collect(a.Errors()), len(d.faults))

		for _, kind := range []ErrorKind{WrongBoundary, ExtraMention, MergedEntities, SplitEntity, MissedMention} {
			d = newDocument(key[0], d.mend(kind), a.categorizer)
		}
		require.Empty(t, d.faults, "%v %v", key[0].Clusters, response[0].Clusters)
		if len(d.mentions) > 0 {
			require.InDelta(t, 1, d.counts.Result().BCubed.F1, 1e-12)
		}
	}
}

func TestDocumentsComeWorstFirst(t *testing.T) {
	const right = "[ a ]1 [ b ]1 [ c ]1"
	var got []string
	for _, d := range analyze(t, "a b", "a b", right, right, right, "[ a ]1 [ b ]1 c", right, "a b c").ByDocument() {
		got = append(got, fmt.Sprintf("%s: %.2f, %d", d.Key, d.CoNLL, d.Errors))
	}
	assert.Equal(t, []string{"3: 0.00, 3", "2: 0.69, 1", "0: 0.00, 0", "1: 1.00, 0"}, got)
}

func TestAnalyzeRefusesASpanOutsideTheWords(t *testing.T) {
	bad := marked("a", "x y")
	bad.Clusters = [][]corpus.Span{{{1, 2}}}
	_, err := Analyze([]*corpus.Document{marked("a", "x y")}, []*corpus.Document{bad}, score.Options{})
	assert.ErrorContains(t, err, "the span [1 2] is not among")
}
