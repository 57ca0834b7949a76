package categorize_test

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/categorize"
)

func newDefault(tb testing.TB) *categorize.Categorizer {
	tb.Helper()
	cat, err := categorize.New(categorize.DefaultLexicon())
	require.NoError(tb, err)
	return cat
}

func TestPair(t *testing.T) {
	cat := newDefault(t)
	for _, test := range []struct {
		c, q string
		want categorize.Type
	}{
		{"He", "him", categorize.PronounsCompatible},
		{"he He", "his", categorize.PronounsCompatible}, // a set of one word
		{"he", "they", categorize.PronounsIncompatible},
		{"Okafor", "him", categorize.EntityPronoun},
		{"his dog", "his", categorize.EntityPronoun},
		{"the it", "it", categorize.EntityPronoun},
		{"", "it", categorize.EntityPronoun},
		{"theirs", "they", categorize.EntityPronoun},
		{"the letter", "A LETTER", categorize.Match},
		{"Ada Okafor 's", "Okafor Ada Ada", categorize.Match},
		{"the", "", categorize.Match},
		{"ΟΔΟΣ", "οδος", categorize.Match},
		{"İz", "i\u0307z", categorize.Match},
		{"Okafor", "Ada Okafor", categorize.Contains},
		{"Okafor ’s", "Okafor", categorize.Contains},
		{"these", "Okafor", categorize.Contains},
		{"İz", "iz", categorize.Other},
		{"Ada Okafor", "Ben Okafor", categorize.Other},
	} {
		c, q := strings.Fields(test.c), strings.Fields(test.q)
		assert.Equal(t, test.want, cat.Pair(c, q), "%q, %q", c, q)
		assert.Equal(t, test.want, cat.Pair(q, c), "%q, %q", q, c)
	}
}

func TestDefaultLexiconIsThePublishedOne(t *testing.T) {
	cat := newDefault(t)
	groups := strings.Split("i me my mine myself|you your yours yourself yourselves|he him his himself|"+
		"she her hers herself|it its itself|we us our ours ourselves|they them their themselves|that this", "|")
	require.Len(t, categorize.DefaultLexicon().Pronouns, len(groups))
	for i, group := range groups {
		assert.Equal(t, strings.Fields(group), categorize.DefaultLexicon().Pronouns[i])
	}
	padded := strings.Fields("dog 's a all an and at for from in into more of on or some the these those")
	assert.Equal(t, categorize.Match, cat.Pair(padded, padded[:1]))
	assert.Len(t, categorize.DefaultLexicon().Stopwords, len(padded)-1)
}

func TestAPairsTypeDoesNotDependOnTheOtherSpans(t *testing.T) {
	cat := newDefault(t)
	vocabulary := strings.Fields("he He him they the of")
	for i := range 200 {
		vocabulary = append(vocabulary, strconv.Itoa(i))
	}
	random := rand.New(rand.NewPCG(1, 2))
	spans := make([][]string, 300)
	for i := range spans {
		for range random.IntN(5) {
			spans[i] = append(spans[i], vocabulary[random.IntN(1+random.IntN(len(vocabulary)))])
		}
	}
	spans = append(spans, []string{"he"}, []string{"him"}, []string{"they"})

	seen := map[categorize.Type]bool{}
	for i, got := range cat.Pairs(spans) {
		want := categorize.None
		if q, c := i/len(spans), i%len(spans); c < q {
			want = cat.Pair(spans[c], spans[q])
		}
		require.Equal(t, want, got, "element %d", i)
		seen[got] = true
	}
	assert.Len(t, seen, categorize.NumTypes+1)
	assert.Empty(t, cat.Pairs(nil))
}

func TestNewRefusesAFaultyLexicon(t *testing.T) {
	for want, lexicon := range map[string]categorize.Lexicon{
		`"her" is in groups 1 and 2`:  {Pronouns: [][]string{{"her"}, {"Her"}}},
		"group 1 holds an empty word": {Pronouns: [][]string{{""}}},
		"stopword 2 is empty":         {Stopwords: []string{"a", ""}},
	} {
		_, err := categorize.New(lexicon)
		assert.ErrorContains(t, err, want)
	}
}

func TestTypeAsText(t *testing.T) {
	const names = `["PRON-PRON-C","PRON-PRON-NC","ENT-PRON","MATCH","CONTAINS","OTHER","NONE"]`
	var types []categorize.Type
	require.NoError(t, json.Unmarshal([]byte(names), &types))
	assert.Equal(t, []categorize.Type{0, 1, 2, 3, 4, 5, 6}, types)
	encoded, err := json.Marshal(types)
	require.NoError(t, err)
	assert.JSONEq(t, names, string(encoded))

	require.ErrorContains(t, new(categorize.Type).UnmarshalText([]byte("match")), `"match" is not a pair type`)
	_, err = categorize.Type(7).MarshalText()
	require.Error(t, err)
	assert.Equal(t, "Type(7)", categorize.Type(7).String())
}
