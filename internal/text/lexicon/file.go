package lexicon

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"lingmess/categorize"
)

// A File is all that is written down about a language.
type File struct {
	categorize.Lexicon
	Rules
}

// Rules are the parts of a [File] that the pair typer does not read.
type Rules struct {
	Code string `json:"code"` // ISO 639

	// What pronouns say of their entity. One may be in several of the four lists of the third person.
	FirstSingular  []string `json:"first_singular,omitempty"`
	FirstPlural    []string `json:"first_plural,omitempty"`
	Second         []string `json:"second,omitempty"`
	Masculine      []string `json:"masculine,omitempty"`
	Feminine       []string `json:"feminine,omitempty"`
	Neuter         []string `json:"neuter,omitempty"`
	Plural         []string `json:"plural,omitempty"`
	Reflexives     []string `json:"reflexives,omitempty"`
	Demonstratives []string `json:"demonstratives,omitempty"` // and relatives

	// The shape of a noun phrase.
	Articles          []string `json:"articles,omitempty"` // the definite ones
	Conjunctions      []string `json:"conjunctions,omitempty"`
	AfterHead         []string `json:"after_head,omitempty"` // the words that start what follows the head
	HeadFirst         bool     `json:"head_first,omitempty"` // adjectives follow their noun
	PossessiveEndings []string `json:"possessive_endings,omitempty"`
	PluralEndings     []string `json:"plural_endings,omitempty"`
	Titles            []string `json:"titles,omitempty"`
	NameParticles     []string `json:"name_particles,omitempty"`
	CapitalisedNouns  bool     `json:"capitalised_nouns,omitempty"`

	// Words and sentences.
	Abbreviations   []string   `json:"abbreviations,omitempty"`
	WholeWords      []string   `json:"whole_words,omitempty"` // that the other rules would cut
	Elisions        []string   `json:"elisions,omitempty"`    // cut off the start of a word
	Clitics         []Clitics  `json:"clitics,omitempty"`     // cut off its end
	SplitHyphens    bool       `json:"split_hyphens,omitempty"`
	SentenceOpeners []string   `json:"sentence_openers,omitempty"`
	QuotationMarks  [][]string `json:"quotation_marks,omitempty"` // pairs: the opening mark and the closing one
}

// Clitics are short words that are written onto the end of another.
type Clitics struct {
	Forms []string `json:"forms"`
	// After lists the endings of the words that take them, or is empty for any word. With it, no capitalised word does.
	After []string `json:"after,omitempty"`
}

// Undetermined is the code of a language that was not named.
const Undetermined = "und"

// ParseCode gives "nl" for "nl", "NL", "nld" and "nl-BE".
func ParseCode(code string) (string, error) {
	tag, err := language.Parse(code)
	if err != nil {
		return "", fmt.Errorf("%q is not an ISO 639 code of a language, such as nl or de", code)
	}
	base, _, _ := tag.Raw()
	return base.String(), nil
}

// A keyError is a fault in the value of one key.
type keyError struct {
	key string
	err error
}

func (e keyError) Error() string { return fmt.Sprintf("%q: %v", e.key, e.err) }

func (r Rules) check() error {
	if code, err := ParseCode(r.Code); err != nil {
		return keyError{"code", err}
	} else if code != r.Code {
		return keyError{"code", fmt.Errorf("write %q as %q", r.Code, code)}
	}
	var clitics []string
	for i, set := range r.Clitics {
		if len(set.Forms) == 0 {
			return keyError{"clitics", fmt.Errorf("entry %d has no forms", i+1)}
		}
		clitics = slices.Concat(clitics, set.Forms, set.After)
	}
	for i, pair := range r.QuotationMarks {
		if len(pair) != 2 {
			return keyError{"quotation_marks", fmt.Errorf("entry %d, %q, is not an opening mark and a closing one", i+1, pair)}
		}
	}
	return checkWords([]list{
		{"first_singular", r.FirstSingular}, {"first_plural", r.FirstPlural}, {"second", r.Second}, {"masculine", r.Masculine},
		{"feminine", r.Feminine}, {"neuter", r.Neuter}, {"plural", r.Plural}, {"reflexives", r.Reflexives},
		{"demonstratives", r.Demonstratives}, {"articles", r.Articles}, {"conjunctions", r.Conjunctions}, {"after_head", r.AfterHead},
		{"possessive_endings", r.PossessiveEndings}, {"plural_endings", r.PluralEndings}, {"titles", r.Titles},
		{"name_particles", r.NameParticles}, {"abbreviations", r.Abbreviations}, {"whole_words", r.WholeWords},
		{"elisions", r.Elisions}, {"clitics", clitics}, {"sentence_openers", r.SentenceOpeners},
		{"quotation_marks", slices.Concat(r.QuotationMarks...)},
	}...)
}

type list struct {
	key   string
	words []string
}

// checkWords refuses the entries that could never match a word of a text.
func checkWords(lists ...list) error {
	for _, l := range lists {
		for _, word := range l.words {
			switch {
			case word == "":
				return keyError{l.key, errors.New("a word is empty")}
			case strings.ContainsFunc(word, unicode.IsSpace):
				return keyError{l.key, fmt.Errorf("%q holds white space: give each word its own quotes", word)}
			case len([]rune(word)) > LongestWord:
				return keyError{l.key, fmt.Errorf("%.*q… is longer than %d characters", LongestWord, word, LongestWord)}
			}
		}
	}
	return nil
}

// LongestWord bounds the entries of a list, in characters, and so the work of looking one up.
const LongestWord = 32
