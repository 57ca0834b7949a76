package score_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/internal/setting"
)

// treebank has a declared head that is not the tree's, a mention around an empty node, and a zero.
const treebank = `# newdoc id = harbour
# global.Entity = eid-etype-head-other
1	The	_	X	_	_	3	det	_	Entity=(e1--4
2	old	_	X	_	_	3	amod	_	_
2.1	fishing	_	X	_	_	_	_	3:compound	_
3	boat	_	X	_	_	4	nsubj	_	Entity=e1)
4	sank	_	X	_	_	0	root	_	_

1	That	_	X	_	_	2	det	_	Entity=(e1--1
2	wreck	_	X	_	_	3	nsubj	_	Entity=e1)
3	rots	_	X	_	_	0	root	_	_
3.1	it	_	X	_	_	_	_	4:nsubj	Entity=(e1--1)
4	stinks	_	X	_	_	3	conj	_	_

`

func readKey(tb testing.TB, text string) *corpus.Document {
	tb.Helper()
	for doc, err := range corpus.ReadFrom(strings.NewReader(text), "key.conllu") {
		require.NoError(tb, err)
		return doc
	}
	return nil
}

func predict(key *corpus.Document, spans ...corpus.Span) *corpus.Document {
	return &corpus.Document{Key: key.Key, Tokens: key.Tokens, Clusters: [][]corpus.Span{spans}}
}

// partners returns, for each mention of the key's first entity, the index of its match in the response's, or -1.
func partners(t *testing.T, key, response *corpus.Document, match score.Match) (found []int) {
	t.Helper()
	a, err := score.Align(key, response, score.Options{Match: match})
	require.NoError(t, err)
	for i, k := range a.Key[0] {
		found = append(found, -1)
		for j, r := range a.Response[0] {
			if r.ID == k.ID {
				found[i] = j
			}
		}
	}
	return found
}

func TestAPredictionGetsItsHeadsFromTheKey(t *testing.T) {
	key := readKey(t, treebank)
	for _, c := range []struct {
		spans                []corpus.Span
		exact, partial, head []int
	}{
		{[]corpus.Span{{0, 2}, {4, 5}}, []int{0, 1, -1}, []int{0, 1, -1}, []int{0, 1, -1}},
		{[]corpus.Span{{1, 2}, {5, 5}}, []int{-1, -1, -1}, []int{0, -1, -1}, []int{0, -1, -1}},
		{[]corpus.Span{{0, 3}, {4, 4}}, []int{-1, -1, -1}, []int{-1, 1, -1}, []int{-1, 1, -1}},
		{[]corpus.Span{{2, 2}, {1, 2}}, []int{-1, -1, -1}, []int{1, -1, -1}, []int{1, -1, -1}},
	} {
		response := predict(key, c.spans...)
		assert.Equal(t, c.exact, partners(t, key, response, score.MatchExact), c.spans)
		assert.Equal(t, c.partial, partners(t, key, response, score.MatchPartial), c.spans)
		assert.Equal(t, c.head, partners(t, key, response, score.MatchHead), c.spans)
	}
}

func TestAZeroThatIsNotPredictedIsMissed(t *testing.T) {
	key := readKey(t, treebank)
	report, err := score.Documents([]*corpus.Document{key}, []*corpus.Document{predict(key, key.Clusters[0]...)}, score.Options{})
	require.NoError(t, err)
	assert.Equal(t, 0.5, report.MUC.Recall)
	assert.Equal(t, 1.0, report.MUC.Precision)
}

func TestZerosMatchByWhatTheyDependOn(t *testing.T) {
	const zero = "3.1\tit\t_\tX\t_\t_\t_\t_\t4:nsubj\tEntity=(e1--1)\n"
	moved := func(deps string) *corpus.Document {
		row := strings.NewReplacer("3.1", "4.1", "4:nsubj", deps).Replace(zero)
		return readKey(t, strings.NewReplacer(zero, "", "conj\t_\t_\n", "conj\t_\t_\n"+row).Replace(treebank))
	}
	key := readKey(t, treebank)
	assert.Equal(t, []int{0, 1, 2}, partners(t, key, moved("4:obj"), score.MatchExact))
	assert.Equal(t, []int{0, 1, -1}, partners(t, key, moved("3:nsubj"), score.MatchExact))
}

func TestEmptyNodesDoNotPartAKeyWithoutThemFromItsResponse(t *testing.T) {
	response := readKey(t, treebank)
	assert.Equal(t, []int{0, 1}, partners(t, predict(response, response.Clusters[0]...), response, score.MatchExact))
}

func TestAMatchThatLacksHeadsIsRefused(t *testing.T) {
	parsed := readKey(t, treebank)
	bare := predict(parsed, corpus.Span{1, 2})
	for _, match := range []score.Match{score.MatchHead, score.MatchPartial} {
		_, err := score.Align(bare, parsed, score.Options{Match: match})
		require.ErrorIs(t, err, setting.ErrNoHeads)
		assert.ErrorContains(t, err, `words 1 to 2 of document "harbour"`)
	}

	unparsed := readKey(t, strings.NewReplacer("\t2\t", "\t_\t", "\t3\t", "\t_\t", "\t4\t", "\t_\t").Replace(treebank))
	assert.Equal(t, []int{0, -1, -1}, partners(t, unparsed, bare, score.MatchPartial))
	_, err := score.Align(unparsed, bare, score.Options{Match: score.MatchHead})
	require.ErrorIs(t, err, setting.ErrNoHeads)
	assert.ErrorContains(t, err, "in the response")

	_, err = score.Align(parsed, parsed, score.Options{Match: "fuzzy"})
	assert.ErrorContains(t, err, `unknown match "fuzzy"`)
}

func TestMergingIsAddingTheSameDocuments(t *testing.T) {
	var whole, merged score.Scorer
	for _, c := range [][2]string{{"abc de", "ab cde"}, {"ab c", "a bx"}} {
		key, response := clusters(strings.Fields(c[0])...), clusters(strings.Fields(c[1])...)
		var one score.Scorer
		one.Add(key, response)
		whole.Add(key, response)
		merged.Merge(&one)
	}
	assert.Equal(t, whole.Result(), merged.Result())
}

// BenchmarkMatchingABook scores one document of many sentences, in which no mention is exactly right.
func BenchmarkMatchingABook(b *testing.B) {
	header, sentences, _ := strings.Cut(treebank, "other\n")
	for _, n := range []int{5_000, 50_000} {
		key := readKey(b, header+"other\n"+strings.Repeat(sentences, n))
		response := &corpus.Document{Key: key.Key, Tokens: key.Tokens, Clusters: make([][]corpus.Span, n/10)}
		for i := range n {
			response.Clusters[i/10] = append(response.Clusters[i/10], corpus.Span{8*i + 1, 8*i + 2}, corpus.Span{8*i + 4, 8*i + 4})
		}
		for _, match := range []score.Match{score.MatchPartial, score.MatchHead} {
			b.Run(fmt.Sprintf("%s/%d words", match, len(key.Tokens)), func(b *testing.B) {
				for b.Loop() {
					_, err := score.Documents([]*corpus.Document{key}, []*corpus.Document{response}, score.Options{Match: match})
					require.NoError(b, err)
				}
			})
		}
	}
}
