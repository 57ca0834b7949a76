package cues

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/categorize"
	"lingmess/internal/offsets"
	"lingmess/internal/text"
	"lingmess/internal/text/lexicon"
)

func read(sample string, speakers ...string) ([]string, []text.WordFacts) {
	words := strings.Fields(sample)
	return words, text.ReadFacts(lexicon.English(), words, speakers)
}

// classes gives each cue's class for two spans of a text.
func classes(t *testing.T, words []string, facts []text.WordFacts, c, q offsets.Span) map[string]int {
	t.Helper()
	categorizer, err := categorize.New(categorize.DefaultLexicon())
	require.NoError(t, err)
	pairs := NewPairs(text.Window{Lexicon: lexicon.English(), Text: words, Facts: facts}, []offsets.Span{c, q}, categorizer.Pairs([][]string{words[c.First : c.Last+1], words[q.First : q.Last+1]}))
	all := map[string]int{}
	for _, cue := range Pairwise {
		places := make([]int32, 4)
		pairs.Places(cue, places)
		require.Equal(t, cue.OfCandidate, int(places[2]) < cue.Classes, "the row of %s", cue.Name)
		require.Less(t, int(places[2]), 2*cue.Classes)
		all[cue.Name] = int(places[2]) % cue.Classes
	}
	return all
}

func TestWording(t *testing.T) {
	for sample, want := range map[string]int{
		"the house | The house 's": sameText, "a house | the house": sameContent, "the old house | the house": shortened,
		"Byrne | Ada Byrne": lengthened, "the old house | the new house": sameHead, "the mayor of Leeds | Leeds": headInCandidate,
		"Leeds | the mayor of Leeds": headOfCandidate, "The World Trade Organization | the WTO": acronym, "dogs | the dog": sameStem,
		"Ada | she": onePronoun, "he | him": compatiblePronouns, "he | she": incompatiblePronouns, "a cat | the house": unrelated,
	} {
		words, facts := read(sample)
		bar := len(strings.Fields(sample[:strings.Index(sample, "|")]))
		assert.Equal(t, want, classes(t, words, facts, offsets.Span{First: 0, Last: bar - 1}, offsets.Span{First: bar + 1, Last: len(words) - 1})["wording"]/4, sample)
	}
}

// Saved models look their scores up by these numbers.
func TestClassesNeverChange(t *testing.T) {
	words, facts := read(`" I saw Ada . " Then nothing . " You did ?`, strings.Fields("a a a a a a a a a b b b b")...)
	assert.Equal(t, map[string]int{"words_apart": 15, "sentences_apart": 6, "salience": 6, "wording": 19, "voice": 37},
		classes(t, words, facts, offsets.Span{First: 1, Last: 1}, offsets.Span{First: 10, Last: 10}))
	var sizes []int
	for _, cue := range Pairwise {
		sizes = append(sizes, cue.Classes)
	}
	assert.Equal(t, []int{45, 18, 18, 56, 56}, sizes)
}
