package mention

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lingmess/internal/text/english"
)

// A Name holds the telling words of a proper name, folded: neither titles, nor particles, nor "Inc.".
type Name []string

var corporate = english.SetOf("inc ltd llc co corp corporation company plc gmbh")

// Name returns the name that the phrase is, or ends with: "the actor Ada Okafor". A label counts too, as in "room 12".
// It is nil for any other phrase.
func (ph Phrase) Name() (name Name) {
	tokens := ph.Words
	if n := len(tokens); !ph.IsProper() && (n != 2 || !tokens[0].IsNominal() || !isLabel(tokens[1])) {
		tokens = ph.TrailingName().Words
	}
	for i, t := range tokens {
		word := strings.Trim(strings.TrimSuffix(t.Folded, "."), "<@>")
		isDressing := i < len(tokens)-1 && english.IsTitle(word) || corporate[word] || particles[word] || !english.IsWord(word)
		if !isDressing || corporate[word] && len(tokens) == i+2 && isLabel(tokens[i+1]) { // "Company A"
			name = append(name, word)
		}
	}
	return name
}

func isLabel(t Token) bool {
	return len(strings.TrimSuffix(t.Folded, ".")) == 1 && t.Capital || unicode.IsDigit(rune(t.Folded[0]))
}

// label returns the letter or the number that ends a name, or "".
func (n Name) label() string {
	if len(n) > 0 && (len(n[len(n)-1]) == 1 || unicode.IsDigit(rune(n[len(n)-1][0]))) {
		return n[len(n)-1]
	}
	return ""
}

// TrailingName returns the capitalised words that end the phrase as its head, after a common noun or an adjective.
// It has no words if there are none.
func (ph Phrase) TrailingName() Phrase {
	start := len(ph.Words)
	for start > 0 && ph.Words[start-1].Capital && ph.Words[start-1].IsNominal() {
		start--
	}
	if start == 0 || ph.Head() < len(ph.Words)-1 || !english.IsContentWord(ph.Words[start-1].Folded) || particles[ph.Words[start-1].Folded] {
		return Phrase{}
	}
	return Phrase{Words: ph.Words[start:]}
}

// Within reports whether each of its words is in other, in full or shortened: "J. Parker" is within "John Parker".
func (n Name) Within(other Name) bool {
	return len(n) > 0 && !slices.ContainsFunc(n, func(word string) bool {
		// A word that both have explains no other: the "C" of "Company C" is not short for "Company".
		return !slices.ContainsFunc(other, func(theirs string) bool {
			return theirs == word || !slices.Contains(n, theirs) && (shortens(theirs, word) || shortens(word, theirs))
		})
	})
}

// Matches reports whether either name is within the other.
func (n Name) Matches(other Name) bool { return n.Within(other) || other.Within(n) }

// shortens knows initials, plurals, and "Chris" for "Christopher". Numbers have no short form.
func shortens(short, long string) bool {
	return strings.HasPrefix(long, short) && !strings.ContainsFunc(long, unicode.IsDigit) && !isRoman(long)
}

func isRoman(word string) bool { return strings.Trim(word, "ivx") == "" }

// Differs reports whether two names look alike, but each has a word that the other lacks: "University of Oslo" and
// "University of Bergen", or "Building A" and "Hall B".
func (n Name) Differs(other Name) bool {
	areAlike := slices.ContainsFunc(n, func(word string) bool { return slices.Contains(other, word) }) || n.label() != "" && other.label() != ""
	return areAlike && !n.Matches(other)
}

// Acronyms returns the ways in which a proper name of several words may be cut down to its initials, in capitals.
func (ph Phrase) Acronyms() []string {
	if len(ph.Words) < 2 || !ph.IsProper() {
		return nil
	}
	var capitals, all []rune
	for i, t := range ph.Words {
		if initial := unicode.ToUpper([]rune(t.Folded)[0]); unicode.IsLetter(initial) && (i > 0 || t.Folded != "the") {
			if all = append(all, initial); t.Capital {
				capitals = append(capitals, initial)
			}
		}
	}
	if len(capitals) < 2 {
		return nil
	}
	return slices.Compact([]string{string(capitals), string(all)})
}

// Acronym returns the letters of a phrase of text that is one, such as "the U.N.", or else "".
func (ph Phrase) Acronym(text string) string {
	tokens := ph.Words
	if len(tokens) == 2 && tokens[0].Folded == "the" {
		tokens = tokens[1:]
	}
	if len(tokens) != 1 {
		return ""
	}
	letters := strings.ReplaceAll(text[tokens[0].Start:tokens[0].End], ".", "")
	if len(letters) < 2 || strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsUpper(r) }) {
		return ""
	}
	return letters
}

var labelWord = regexp.MustCompile(`\p{Lu}+[\p{Ll}\pM]*|[\pL\pM]+|\pN+`)

// NameOfLabel returns the name in a speaker's label, which may be written "DR. CHEN", "ana.ruiz" or "AnaRuiz".
// A letter is left out, since speaker "A" is not everyone whose name starts so.
func NameOfLabel(label string) (name Name) {
	for _, word := range labelWord.FindAllString(label, -1) {
		if word = english.Fold(word); !english.IsTitle(word) && !particles[word] && len(word) > 1 {
			name = append(name, word)
		}
	}
	return name
}
