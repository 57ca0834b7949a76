package entity

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"lingmess/internal/text"
	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/mention"
	"lingmess/internal/text/words"
)

// A claim says why a spelling is an entity's. The stronger wins, and a spelling that two claim alike is left to the model.
type claim int

const (
	bySpeaker claim = iota + 1
	byAlias
	byName
)

type spelling struct {
	identity Identity // 0 if it is disputed
	claim    claim    // 0 for words that only begin a spelling
	capital  bool     // the text must have a capital too: "Rose" is not "rose"
}

// LongestName bounds, in bytes, the names that are looked for.
const LongestName = 1000

// A dictionary finds spellings by their folded words, each followed by a space.
type dictionary struct {
	language *lexicon.Lexicon
	entries  map[string]spelling
}

func (x dictionary) add(written string, identity Identity, by claim) {
	if len(written) > LongestName { // Only a speaker's label can be.
		return
	}
	key := ""
	for _, word := range foldedWords(x.language, written) {
		key += word + " "
		if _, ok := x.entries[key]; !ok {
			x.entries[key] = spelling{}
		}
	}
	switch old := x.entries[key]; {
	case key == "":
	case by > old.claim:
		x.entries[key] = spelling{identity, by, by == bySpeaker || hasCapital(written)}
	case by == old.claim && identity != old.identity:
		x.entries[key] = spelling{claim: by, capital: old.capital}
	}
}

// identityOf returns the entity that has a spelling, or 0.
func (x dictionary) identityOf(written string) Identity {
	return x.entries[strings.Join(foldedWords(x.language, written), " ")+" "].identity
}

func foldedWords(language *lexicon.Lexicon, written string) (folded []string) {
	written = norm.NFC.String(written)
	for _, word := range words.Texts(written, words.SplitIn(language, written)) {
		folded = append(folded, english.Fold(word))
	}
	return folded
}

func hasCapital(s string) bool { return strings.ContainsFunc(s, unicode.IsUpper) }

func (s Source) word(i int) string {
	if i < 0 || i >= len(s.Words) {
		return ""
	}
	return s.Text[s.Words[i].Start:s.Words[i].End]
}

// sameLine reports whether the word i follows the one before it with no line break between.
func (s Source) sameLine(i int) bool {
	return i > 0 && i < len(s.Words) && !strings.Contains(s.Text[s.Words[i-1].End:s.Words[i].Start], "\n")
}

// addSpellings takes the longest spelling at each place.
func (k *Knowledge) addSpellings(source Source, x dictionary) {
	for first := 0; len(x.entries) > 0 && first < len(source.Words); first++ {
		span, found := x.longest(source, first)
		if found.claim == 0 {
			continue
		}
		if found.identity != 0 && k.identities[span] == 0 && (k.given || !source.isOtherName(span, k.Name(found.identity))) {
			k.identities[span] = found.identity
			if found.claim != bySpeaker {
				k.forced = append(k.forced, span)
			}
		}
		first = span.Last
	}
}

func (x dictionary) longest(source Source, first int) (span text.Span, found spelling) {
	key := ""
	for last := first; last < len(source.Words); last++ {
		key += english.Fold(source.word(last)) + " "
		entry, ok := x.entries[key]
		written := source.Text[source.Words[first].Start:source.Words[last].End]
		if !ok || strings.Contains(written, "\n\n") {
			break
		}
		if entry.claim != 0 && (!entry.capital || hasCapital(written)) {
			span, found = text.Span{First: first, Last: last}, entry
		}
	}
	return span, found
}

// isOtherName reports whether a spelling is only a part of someone else's name, as "Darcy" is of "Georgiana Darcy" and
// "Mrs. Darcy", or no name at all, as in "Will you come?". name is its entity's.
func (s Source) isOtherName(span text.Span, name string) bool {
	own, isEnglish := foldedWords(s.Lexicon, name), s.Lexicon.IsEnglish()
	isStranger := func(i int) bool {
		word := english.Fold(s.word(i))
		return unicode.IsUpper([]rune(s.word(i))[0]) && isContentWord(s.Lexicon, word) && (!isEnglish || !english.IsTitle(word)) && !slices.Contains(own, word)
	}
	first, before, after := english.Fold(s.word(span.First)), english.Fold(s.word(span.First-1)), english.Fold(s.word(span.Last+1))
	if isEnglish && span.First == span.Last && english.Auxiliaries[first] && (english.StartsObject(after) || english.Pronouns[after].Person > 0) {
		return true
	}
	if span.First < span.Last || !hasCapital(s.word(span.First)) || strings.ToUpper(s.word(span.First)) == s.word(span.First) {
		return false // Only a lone word is in doubt, and in a heading of capitals all would be.
	}
	if s.sameLine(span.First) {
		if gender := english.GenderOf(before); isEnglish && gender != 0 && english.IsTitle(before) && hasCapital(s.word(span.First-1)) {
			return !mention.Read(name, 0, len(name), 0).Agreement().Has(gender)
		}
		opensSentence := !s.sameLine(span.First-1) || !english.IsWord(s.word(span.First-2)) && s.word(span.First-2) != ","
		if isStranger(span.First-1) && (!opensSentence || isEnglish && english.GenderOfName(before) != 0) {
			return true
		}
	}
	// "Elizabeth Taylor" is not Elizabeth Bennet, but "Elizabeth Bennet" may be whoever is known only as Elizabeth.
	return len(own) > 1 && s.sameLine(span.Last+1) && isStranger(span.Last+1)
}
