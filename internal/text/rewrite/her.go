package rewrite

import (
	"strings"

	"lingmess/internal/text/english"
)

var (
	// After these, "her" is often followed by a verb or a state: "made her laugh", "found her asleep".
	causatives = english.SetOf(`let lets letting make makes made making help helps helped see sees saw seen hear hears heard
		watch watches watched keep keeps kept find finds found leave leaves left have had`)
	states = english.SetOf(`afraid alive angry asleep awake busy comfortable dead free glad happy ill nervous proud ready
		sad safe sick unhappy warm`)
	// After these, "her" is often the first of two objects: "gave her flowers".
	ditransitives = english.SetOf(`give gives gave given giving hand handed offer offers offered lend lent owe owes owed
		send sends sent wish wished bought`)
	ownThings = english.SetOf("approval blessing consent hand life name opinion permission regards speech support word")
	// After these, "back" and "home" are directions.
	movers = english.SetOf(`bring brings brought call calls called drive drove follow followed get got hold held kissed pay paid
		pull pulled push pushed send sent take takes took taken walk walked want wanted welcome welcomed win won`)
	times = english.SetOf("day night morning evening afternoon week weekend month year time summer winter")
)

var (
	// nounsOrVerbs can be what she has or what she does.
	nounsOrVerbs = english.SetOf(`answer call change cook dance dream dress drink drive duck escape exercise fight fly help jump
		move pack paint pass plan play practice practise rest return ride shop shout study swim talk train travel turn
		visit vote walk wash watch work`)
	perceivers = english.SetOf("see sees saw seen hear hears heard watch watches watched")
	// After these, a bare plural may be a second object: "told her stories".
	tellers   = english.SetOf("ask asks asked tell tells told show shows showed teach teaches taught read pay pays paid paying brought")
	particles = english.SetOf("down in out off through into up by")
)

// roleOfHer tells "her aunt" from "hugged her". It returns ObjectOrPossessive where the words allow both.
func (p *planner) roleOfHer(s site) english.Role {
	before, _ := english.WordBefore(p.text, s.Start)
	next, end := english.WordAfter(p.text, s.End)
	later, _ := english.WordAfter(p.text, end)
	isLast := english.IsContentWord(next) && !english.IsContentWord(later) && !english.IsPersonNoun(next) // of its phrase
	switch {
	case p.breaksOff(s.End, next):
		return english.ObjectOrPossessive
	case next == "and", next == "or":
		return english.Object
	case isLast && nounsOrVerbs[next] && perceivers[before],
		isLast && tellers[before] && english.IsPluralNoun(next) && english.NounAgreement(strings.TrimSuffix(next, "s")).Has(english.Neuter) && later != "to":
		return english.ObjectOrPossessive
	case strings.HasPrefix(before, "let") && causatives[before] && (nounsOrVerbs[next] || english.CommonVerbs[next] || isLast && !particles[later] && !english.HasPluralEnding(next)),
		strings.HasPrefix(before, "help") && (nounsOrVerbs[next] || isLast && english.StartsObject(later)):
		return english.Object
	case isLast && nounsOrVerbs[next] && causatives[before] && strings.HasPrefix(before, "ma"): // "made her work", "made her escape"
		return english.ObjectOrPossessive
	}
	for _, other := range p.sitesFrom(s.Start, s.End) {
		if other.End >= end && english.IsWord(next) && !english.Prepositions[next] && !english.Relatives[next] {
			return english.Possessive // it begins a longer mention
		}
	}
	if modifiesNoun(p.text, s.Start, s.End) {
		return english.Possessive
	}
	return english.Object
}

// breaksOff reports whether a line stops in mid-sentence at a byte offset, and the next does not go on from there, as in
// subtitles and between pages. next is the word after it.
func (p *planner) breaksOff(at int, next string) bool {
	rest := strings.TrimLeftFunc(p.text[at:], english.IsBlank)
	return rest != "" && strings.Contains(p.text[at:len(p.text)-len(rest)], "\n") && (next == "" || english.IsFunctionWord(next) && startsUpper(rest))
}

// modifiesNoun judges a "her" by the words around it.
func modifiesNoun(text string, start, end int) bool {
	before, _ := english.WordBefore(text, start)
	next, at := english.WordAfter(text, end)
	later, _ := english.WordAfter(text, at)
	switch {
	case next == "":
		return false
	case !english.IsWord(next): // her "friend", her $5
		return strings.Contains(`"“‘'$£€`, next) && startsWithBlank(text[end:]) && english.IsWord(text[at:]) && !english.IsFunctionWord(later)
	case next == "own", !english.IsWord(before) && startsUpper(text[start:]) && !english.Conjunctions[next]:
		return true
	case next == "back", next == "home":
		return !movers[before]
	case next == "every", next == "last", next == "next":
		return !times[later] || english.Prepositions[before] && next != "every"
	case next == "will", next == "might":
		return !english.IsContentWord(later) && later != "not" && later != "have"
	case next == "much", next == "more", next == "most", next == "less", english.IsAdverb(next) && !english.Adverbs[next],
		next == "very", next == "only", next == "then", next == "once", next == "rather", next == "almost":
		head, _ := english.WordAfterAdverbs(text, at)
		return english.IsContentWord(head) && head != "much" && (next != "then" || !english.IsPast(head)) && !isDoubleObject(text, before, at)
	case !english.IsContentWord(next):
		return false
	case causatives[before] && (english.CommonVerbs[next] || (states[next] || english.IsGerund(next)) && !english.IsContentWord(later)):
		return false
	case english.IsPast(next) && next != "thought" && next != "left" && !english.IsContentWord(later) && later != "and" && later != ",":
		return false // "The man beside her smiled."
	}
	return !isDoubleObject(text, before, end)
}

// isDoubleObject reports whether the noun phrase at a byte offset is what verb gives to "her".
// It is not if a recipient or another object follows: "gave her book to Tom", "gave her aunt a book".
func isDoubleObject(text, verb string, at int) bool {
	if !ditransitives[verb] {
		return false
	}
	const longestObject = 4
	word, end := english.WordAfter(text, at)
	for i := 0; i < longestObject && english.IsContentWord(word) && !ownThings[word]; i++ {
		word, end = english.WordAfter(text, end)
	}
	return word != "to" && word != "away" && !ownThings[word] && !english.StartsObject(word)
}

func startsWithBlank(s string) bool {
	return strings.IndexFunc(s[:min(len(s), 2)], english.IsBlank) == 0
}
