package lexicon

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Head guesses which of a noun phrase's words is its head: the last before any modifier that follows it. Where
// adjectives follow their noun, it is the first that is no function word or title. Saved models depend on this rule.
func (l *Lexicon) Head(words []string) int {
	words = l.WithoutPossessive(words)
	last := len(words) - 1
	if l.File().HeadFirst {
		if first := slices.IndexFunc(words, l.IsContentWord); first >= 0 {
			return first
		}
		return last
	}
	for i := 1; i <= last; i++ {
		if hyphen := words[i] == "-" && i < last; !hyphen && l.is(words[i], afterHead) {
			return i - 1
		}
	}
	return last
}

// WithoutPossessive drops a possessive ending that is a word of its own.
func (l *Lexicon) WithoutPossessive(words []string) []string {
	last := len(words) - 1
	if last > 0 && slices.ContainsFunc(l.File().PossessiveEndings, func(ending string) bool { return strings.EqualFold(words[last], ending) }) {
		return words[:last]
	}
	return words
}

// Stem returns the start of a lower-case word, less a plural's ending.
func (l *Lexicon) Stem(word string) string {
	const length = 5 // bytes
	word = word[:min(len(word), length)]
	for _, ending := range l.File().PluralEndings {
		if stem, ok := strings.CutSuffix(word, ending); ok {
			return stem
		}
	}
	return word
}

// IsArticle knows the definite articles.
func (l *Lexicon) IsArticle(word string) bool { return l.is(word, article) }

// IsTitle knows the words that stand before a name.
func (l *Lexicon) IsTitle(word string) bool { return l.is(word, title) }

// IsList reports whether a phrase joins several: "Tom and Ada".
func (l *Lexicon) IsList(words []string) bool {
	return len(words) > 0 && slices.ContainsFunc(words[:len(words)-1], func(word string) bool { return slices.Contains(l.File().Conjunctions, word) })
}

// IsContentWord reports whether a word has a letter or a digit, and is in none of the lists of function words and titles.
func (l *Lexicon) IsContentWord(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) &&
		!l.is(word, pronoun|stopword|article|conjunction|afterHead|title)
}

// Name returns the telling words, folded, of a phrase that looks like a proper name: capitalised words, with only
// titles and particles among them. It cannot tell a name from a noun that has a capital for starting a sentence.
func (l *Lexicon) Name(words []string) (name []string) {
	for i, word := range words {
		capital := strings.ContainsFunc(word, unicode.IsUpper)
		switch {
		case l.is(word, title) && i < len(words)-1:
		case capital && l.IsContentWord(word):
			name = append(name, fold(word))
		case i == 0 && !l.File().CapitalisedNouns && l.IsArticle(word), i > 0 && (capital || l.is(word, particle)):
		case strings.ContainsFunc(word, unicode.IsLetter):
			return nil
		}
	}
	return name
}

// Core returns how many of a phrase's words come before an apposition, a parenthesis or a relative clause.
func (l *Lexicon) Core(words []string) int {
	for i := l.Head(words) + 1; i < len(words); i++ {
		pro, _ := l.Pronoun(words[i])
		startsClause := pro.Demonstrative && l.is(words[i], afterHead) && l.IsContentWord(words[i-1])
		if startsClause || slices.Contains([]string{",", "(", ";", ":", "—", "–"}, words[i]) && !l.IsList(words[i:]) {
			return i
		}
	}
	return len(words)
}

// StartsLower reports whether a word starts with a lower-case letter.
func StartsLower(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLower(first)
}
