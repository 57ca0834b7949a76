package text

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/testutil"
	"lingmess/internal/text/lexicon"
)

func TestShapesTellCaseAndNeighbours(t *testing.T) {
	facts := ReadFacts(lexicon.English(), strings.Fields(`Then Ada Byrne left NASA . " Go`), nil)
	var shapes []int
	for _, word := range facts {
		shapes = append(shapes, int(word.Shape))
	}
	const after, before = 2, 1 // a capital
	assert.Equal(t, []int{
		4*opening + before, 4*capitalised + after + before, 4*capitalised + after, 4*lower + after + before,
		4 * capitals, 4*uncased + after, 4*uncased + before, 4 * opening,
	}, shapes)
}

func TestAStrayQuotationMarkDoesNotFlipTheRest(t *testing.T) {
	words := strings.Fields(`a 12 " nail fell . " ONE , " he said . " TWO . " done`)
	facts := ReadFacts(lexicon.English(), words, nil)
	quotations := map[string]int32{}
	for i, word := range words {
		quotations[word] = facts[i].Quotation
	}
	assert.Subset(t, quotations, map[string]int32{"a": 0, "he": 0, "TWO": 2, "done": 0})
}

func TestQuotationsGoByTheLanguagesMarks(t *testing.T) {
	for code, sample := range map[string]string{
		"de": "er : „ JA “ und » NEIN « dann", "fr": "« OUI » puis » fin", "nl": `hij ,, JA " en ‘ NEE ’ toen`, "en": "he « no » “ YES ” then",
	} {
		language := testutil.Lexicon(t, code)
		words := strings.Fields(sample)
		for i, quoted := range Quoted(language, words) {
			if written := caseOf(words[i]); written != uncased {
				assert.Equal(t, written == capitals, quoted, "%s in %s", words[i], sample)
			}
		}
	}
}
