package categorize

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Lexicon holds the words that the rules know. Case is ignored. A model's experts learn the types
// that one lexicon gives, so the lexicon is saved with the model.
type Lexicon struct {
	// Pronouns are groups of pronouns that can refer to the same thing.
	Pronouns [][]string `json:"pronouns"`
	// Stopwords are left out when the words of two spans are compared.
	Stopwords []string `json:"stopwords"`
}

// DefaultLexicon returns a new copy of the lexicon of the published LingMess checkpoint.
// It lacks "theirs" and the curly "’s", because that model was trained without them.
func DefaultLexicon() Lexicon {
	return Lexicon{
		Pronouns: [][]string{
			{"i", "me", "my", "mine", "myself"},
			{"you", "your", "yours", "yourself", "yourselves"},
			{"he", "him", "his", "himself"},
			{"she", "her", "hers", "herself"},
			{"it", "its", "itself"},
			{"we", "us", "our", "ours", "ourselves"},
			{"they", "them", "their", "themselves"},
			{"that", "this"},
		},
		Stopwords: strings.Fields("'s a all an and at for from in into more of on or some the these those"),
	}
}

// lower lower-cases as Python does. That differs from strings.ToLower on "İ" and on a final "Σ".
func lower(word string) string {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return cases.Lower(language.Und).String(word)
		}
	}
	return strings.ToLower(word)
}
