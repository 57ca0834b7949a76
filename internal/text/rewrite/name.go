package rewrite

import (
	"slices"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// Label returns the words that best name an entity: its most frequent short proper name, else its first short noun
// phrase. They are on one line, without a possessive ending, an apposition or a clause. It reports false if there are
// only pronouns, verbs and fragments.
func (r reader) Label(mentions []Mention) (label string, ok bool) {
	_, ph := r.bestName(mentions, pronounsUsed(r.text, mentions))
	return labelOf(r.text, ph), len(ph.Words) > 0
}

func labelOf(text string, ph mention.Phrase) string {
	if len(ph.Words) == 0 {
		return ""
	}
	return english.OneLine(text[ph.Start():ph.End()])
}

// bestName returns a phrase without words if no mention can name the entity.
func (r reader) bestName(mentions []Mention, used english.Agreement) (index int, best mention.Phrase) {
	text, phrases := r.text, make([]mention.Phrase, len(mentions))
	key := func(ph mention.Phrase) string { return english.Fold(labelOf(text, ph)) }
	uses := map[string]int{}
	for i, m := range mentions {
		if !m.within(text) || mention.IsPronoun(text[m.Start:m.End]) {
			continue
		}
		if ph := r.read(m, used); canName(text, ph, used) {
			phrases[i] = ph
			uses[key(ph)]++
		}
	}
	var least []int
	for i, ph := range phrases {
		if len(ph.Words) == 0 {
			continue
		}
		if cost := costOf(ph, uses[key(ph)], used); least == nil || slices.Compare(cost, least) < 0 {
			index, best, least = i, ph, cost
		}
	}
	return index, best
}

// costOf orders names, the best first.
func costOf(ph mention.Phrase, uses int, used english.Agreement) []int {
	const (
		proper = iota
		common
		pointing // "my aunt" and "this town" hold only for one speaker or place
		long

		mostWords = 7
	)
	pro, opensWithPronoun := english.Pronouns[ph.Words[0].Folded]
	switch {
	case len(ph.Words) > mostWords:
		return []int{long, len(ph.Words), ph.Start()}
	case ph.IsProper():
		return []int{proper, -uses, -len(ph.Name()), ph.Start()}
	case len(personalName(ph, used).Words) > 0:
		return []int{proper, 0, 0, ph.Start()}
	case opensWithPronoun && (pro.Person < 3 || pro.Role == english.Demonstrative):
		return []int{pointing, 0, ph.Start()}
	default:
		return []int{common, 0, ph.Start()}
	}
}

// personalName returns the "Ada Okafor" of "the cook Ada Okafor", or no words.
func personalName(ph mention.Phrase, used english.Agreement) mention.Phrase {
	if !used.Has(english.Gendered) || len(ph.Words) == 0 {
		return mention.Phrase{}
	}
	ph.Words = ph.Words[:ph.Head()+1]
	name := ph.TrailingName()
	if len(name.Words) == 0 {
		return name
	}
	before := ph.Words[len(ph.Words)-len(name.Words)-1].Folded
	isIndefinite := ph.Words[0].Folded == "a" || ph.Words[0].Folded == "an" // "a native New Yorker"
	if english.IsPersonNoun(before) || before == "named" || before == "called" || english.GenderOfName(name.Words[0].Folded) != 0 || len(name.Words) > 1 && !isIndefinite {
		return name
	}
	return mention.Phrase{}
}

// shortened returns as much of a phrase as is worth repeating: "the man" of "the man in a grey coat". It keeps what
// "of" adds, and a short ending with a name, which may be all that tells "the office in Oslo" from another.
func shortened(ph mention.Phrase, used english.Agreement) mention.Phrase {
	const mostWords = 5
	if name := personalName(ph, used); len(name.Words) > 0 {
		return name
	}
	if len(ph.Words) == 0 || ph.IsProper() || len(ph.Words) <= mostWords && ph.Words[len(ph.Words)-1].Capital {
		return ph
	}
	for i := ph.Head() + 1; i < len(ph.Words)-1; i++ {
		word, before := ph.Words[i], ph.Words[i-1]
		if english.Prepositions[word.Folded] && word.Folded != "of" && word.Folded != "to" && !word.Capital && before.IsNominal() &&
			!english.IsParticiple(before.Folded) && ph.Words[i+1].Folded != "-" && (!before.Capital || !ph.Words[i+1].Capital) {
			return mention.Phrase{Words: ph.Words[:i], Restricted: true}
		}
	}
	return ph
}
