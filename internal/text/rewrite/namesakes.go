package rewrite

import (
	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
	"lingmess/internal/text/words"
)

// hasNamesake reports whether the text also makes another person's name of a short one: "Mary Parker" beside "John
// Parker". It reads the text, since someone who is named only once is no entity.
func (p *planner) hasNamesake(short mention.Name, full *fullName) bool {
	if p.namesakes == nil {
		p.namesakes = findNamesakes(p.text)
	}
	for _, word := range short {
		for other := range p.namesakes[word] {
			if !full.phrase.Has(other) && (english.GenderOfName(other) != 0 || english.GenderOfName(word) != 0) {
				return true
			}
		}
	}
	return false
}

// findNamesakes lists, for each capitalised word, those that stand next to it.
func findNamesakes(text string) map[string]english.WordSet {
	beside, places := map[string]english.WordSet{}, words.Split(text)
	isName := func(w offsets.Range) bool {
		word := english.Fold(text[w.Start:w.End])
		return startsUpper(text[w.Start:]) && english.IsContentWord(word) && !english.IsTitle(word)
	}
	add := func(word, other offsets.Range) {
		key := english.Fold(text[word.Start:word.End])
		if beside[key] == nil {
			beside[key] = english.WordSet{}
		}
		beside[key][english.Fold(text[other.Start:other.End])] = true
	}
	for i := 1; i < len(places); i++ {
		if a, b := places[i-1], places[i]; text[a.End:b.Start] == " " && isName(a) && isName(b) {
			add(a, b)
			add(b, a)
		}
	}
	return beside
}
