package evaluate

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/internal/testutil"
)

func TestCorpusRefusesWhatCannotBeScored(t *testing.T) {
	r, err := coref.Load(t.Context(), testutil.Golden(), coref.WithThreads(1))
	require.NoError(t, err)
	defer func() { assert.NoError(t, r.Close()) }()

	good := &corpus.Document{Tokens: []string{"Ida", "left"}, Clusters: [][]corpus.Span{}}
	for want, bad := range map[string]*corpus.Document{
		"document 1 is nil":                          nil,
		"a.txt:1: the document has no clusters":      {Place: "a.txt:1", Text: "Ida left."},
		"document 1: the span [0 2] is not among":    {Tokens: good.Tokens, Clusters: [][]corpus.Span{{{0, 2}}}},
		"a.txt:2: 1 speakers were given for 2 words": {Place: "a.txt:2", Tokens: good.Tokens, Speakers: []string{"A"}, Clusters: good.Clusters},
	} {
		_, err := Corpus(t.Context(), r, []*corpus.Document{good, bad}, Options{})
		assert.ErrorContains(t, err, want)
	}
	_, err = Corpus(t.Context(), r, nil, Options{})
	assert.ErrorContains(t, err, "no documents")
	_, err = Corpus(t.Context(), nil, []*corpus.Document{good}, Options{})
	assert.ErrorContains(t, err, "nil")
}

func TestGoldMentionsAreTheOnlyMentions(t *testing.T) {
	r, err := coref.Load(t.Context(), testutil.Golden(), coref.WithThreads(1))
	require.NoError(t, err)
	defer func() { assert.NoError(t, r.Close()) }()

	// The model would find "Mara Voss", and never "for thirty".
	words := marked("words", "Mara [ Voss ]1 kept the lighthouse [ for thirty ]2 years . [ She ]1 painted it every spring .")
	plain, markdown := *words, *words
	plain.Text = "Mara Voss kept the lighthouse for thirty years.\n\nShe painted it every spring."
	markdown.Text = "Mara **Voss** kept the lighthouse for thirty years. She painted it every spring."
	docs := []*corpus.Document{words, &plain, &markdown, {Text: "Mara said she left.", Clusters: [][]corpus.Span{}}}

	report, err := Corpus(t.Context(), r, docs, Options{GoldMentions: true, TrueScores: true})
	require.NoError(t, err)
	assert.Equal(t, score.PRF{Recall: 1, Precision: 1, F1: 1}, report.Mentions)
	assert.Nil(t, words.Mentions, "the caller's documents are left alone")
	report, err = Corpus(t.Context(), r, docs, Options{})
	require.NoError(t, err)
	assert.Less(t, report.Mentions.F1, 0.5)
}
