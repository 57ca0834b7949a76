package entity

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/language"
	"lingmess/internal/text/words"
)

// LongestName bounds, in bytes, the names that are looked for.
const LongestName = 1000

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

// against settles a later claim to the same words.
func (s spelling) against(later spelling) spelling {
	switch {
	case later.claim > s.claim:
		return later
	case later.claim == s.claim && later.identity != s.identity:
		return spelling{claim: s.claim, capital: s.capital}
	}
	return s
}

// A dictionary finds spellings by their key: their folded words, each followed by a space.
type dictionary struct {
	language language.Language
	entries  map[string]spelling
	base     *Catalog // whose spellings count too, or nil
}

func newDictionary(language language.Language, base *Catalog) dictionary {
	return dictionary{language, map[string]spelling{}, base}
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
	if key != "" {
		x.entries[key] = x.entries[key].against(spelling{identity, by, by == bySpeaker || hasCapital(written)})
	}
}

// lookUp reports false for a key that no spelling begins with.
func (x dictionary) lookUp(key string) (spelling, bool) {
	own, ok := x.entries[key]
	if x.base == nil {
		return own, ok
	}
	inBase, okInBase := x.base.spellings.lookUp(key)
	return own.against(inBase), ok || okInBase
}

func (x dictionary) keyOf(written string) string {
	return strings.Join(foldedWords(x.language, written), " ") + " "
}

// identityOf returns the entity that has a spelling, or 0.
func (x dictionary) identityOf(written string) Identity {
	found, _ := x.lookUp(x.keyOf(written))
	return found.identity
}

func foldedWords(language language.Language, written string) (folded []string) {
	written = norm.NFC.String(written)
	for _, word := range words.Texts(written, language.Split(written)) {
		folded = append(folded, english.Fold(word))
	}
	return folded
}

func hasCapital(s string) bool { return strings.ContainsFunc(s, unicode.IsUpper) }

func (s Source) word(i int) string {
	if i < 0 || i >= len(s.Words) {
		return ""
	}
	return s.Words[i].In(s.Text)
}

// sameLine reports whether the word i follows the one before it with no line break between.
func (s Source) sameLine(i int) bool {
	return i > 0 && i < len(s.Words) && !strings.Contains(s.Text[s.Words[i-1].End:s.Words[i].Start], "\n")
}

// addSpellings takes the longest spelling at each place.
func (k *Knowledge) addSpellings(source Source, x dictionary) {
	for first := 0; (len(x.entries) > 0 || x.base != nil) && first < len(source.Words); first++ {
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

func (x dictionary) longest(source Source, first int) (span offsets.Span, found spelling) {
	key := ""
	for last := first; last < len(source.Words); last++ {
		key += english.Fold(source.word(last)) + " "
		entry, ok := x.lookUp(key)
		written := source.Text[source.Words[first].Start:source.Words[last].End]
		if !ok || strings.Contains(written, "\n\n") {
			break
		}
		if entry.claim != 0 && (!entry.capital || hasCapital(written)) {
			span, found = offsets.Span{First: first, Last: last}, entry
		}
	}
	return span, found
}

// isOtherName reports whether a spelling is only a part of someone else's name, as "Darcy" is of "Georgiana Darcy" and
// "Mrs. Darcy", or no name at all, as in "Will you come?". name is its entity's.
func (s Source) isOtherName(span offsets.Span, name string) bool {
	own := foldedWords(s.Language, name)
	isStranger := func(i int) bool {
		word := english.Fold(s.word(i))
		return unicode.IsUpper([]rune(s.word(i))[0]) && s.Language.IsContentWord(word) && !s.Language.IsTitle(word) && !slices.Contains(own, word)
	}
	first, before, after := english.Fold(s.word(span.First)), english.Fold(s.word(span.First-1)), english.Fold(s.word(span.Last+1))
	if span.First == span.Last && s.Language.IsVerb(first, after) {
		return true
	}
	if span.First < span.Last || !hasCapital(s.word(span.First)) || strings.ToUpper(s.word(span.First)) == s.word(span.First) {
		return false // Only a lone word is in doubt, and in a heading of capitals all would be.
	}
	if s.sameLine(span.First) {
		if fits, tellsGender := s.Language.TitleFits(before, name); tellsGender && hasCapital(s.word(span.First-1)) {
			return !fits
		}
		opensSentence := !s.sameLine(span.First-1) || !english.IsWord(s.word(span.First-2)) && s.word(span.First-2) != ","
		if isStranger(span.First-1) && (!opensSentence || s.Language.IsGivenName(before)) {
			return true
		}
	}
	// "Elizabeth Taylor" is not Elizabeth Bennet, but "Elizabeth Bennet" may be whoever is known only as Elizabeth.
	return len(own) > 1 && s.sameLine(span.Last+1) && isStranger(span.Last+1)
}
