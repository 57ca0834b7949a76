package rewrite

import (
	"slices"
	"strings"
	"unicode"

	"lingmess/internal/text/english"
)

// longestPredicate bounds, in words, the look for what else goes with a subject.
const longestPredicate = 40

// furtherVerbs makes the later verbs of a replaced "I" or "we" agree, up to the byte limit: "We design and build ships,
// and are proud of it." It stops where another clause or an infinitive starts, as the verbs after that may be theirs.
func (p *planner) furtherVerbs(s site, subject Edit, limit int) (edits []Edit) {
	pro, _ := english.LookUpPronoun(p.text[s.Start:s.End])
	if pro.Person != 1 || pro.Role != english.Subject || subject.Start < s.Start || !p.takesSingular(s, pro) {
		return nil
	}
	first, at := contractedVerb(p.text, s.End)
	if first == "" {
		first, at = verbAfter(p.text, s.End)
	}
	before, _ := english.WordBefore(p.text, s.Start)
	isSubordinate := english.IsWord(before) && !joiners[before]
	isGoverned := governs(first)          // The plain verbs that follow are the auxiliary's: "will check and reply".
	isBare := !english.Auxiliaries[first] // Nothing has followed the last verb.
	for range longestPredicate {
		word, end := english.WordAfter(p.text, at)
		verb, verbEnd := verbAfter(p.text, end)
		next, _ := english.WordAfter(p.text, verbEnd)
		switch at = end; {
		case endsPredicate(word, verb), word == "," && isSubordinate && !joiners[verb] && !joiners[next]: // "If we are late, tell us."
			return edits
		case !joiners[word]:
			isBare = false
		case governs(verb) && singularForms[verb] == "":
			isGoverned, at = true, verbEnd
		case verbEnd <= limit && p.isFurtherVerb(verb, verbEnd, isBare && (word != "," || joiners[next]), isGoverned):
			start := len(strings.TrimRightFunc(p.text[:verbEnd], english.IsInWord))
			singular, _ := singularOf(verb)
			edit := s.edit(start, verbEnd, spelledAs(p.text[start:verbEnd], singular))
			edit.AfterSubject = start - subject.Start
			edits, isGoverned, isBare, at = append(edits, edit), governs(verb), !english.Auxiliaries[verb], verbEnd
		}
	}
	return edits
}

var joiners = english.SetOf(", and but or")

// takesSingular reports whether a first person's name takes singular verbs.
func (p *planner) takesSingular(s site, pro english.Pronoun) bool {
	before, at := english.WordBefore(p.text, s.Start)
	earlier, _ := english.WordBefore(p.text, at)
	switch {
	case before == "and" && (earlier == "you" || pro.IsSpeaker() && endsNounPhrase(p.text, earlier, at)), governs(before):
		return false
	case s.entity.narrator:
		return !s.entity.isSeveral()
	}
	return pro.IsSpeaker()
}

// governs reports whether a verb is an auxiliary that plain verbs follow.
func governs(verb string) bool {
	first, _, _ := strings.Cut(verb, " ")
	return english.Auxiliaries[first] && !english.Copulas[first] && !strings.HasPrefix(first, "ha")
}

func endsPredicate(word, next string) bool {
	switch word {
	case ",", "and", "but", "or", "$", "%", "€", "£", "&", "/":
		return false
	case "to":
		return english.IsContentWord(next) && startsLetter(next) && !english.HasPluralEnding(next)
	case "you", "it": // They may be objects.
		return english.Auxiliaries[next] || english.CommonVerbs[next]
	}
	return !english.IsWord(word) || isSubject(word) || english.Relatives[word] || english.Conjunctions[word] || clauseTakers[word] && !english.Prepositions[word] ||
		english.Auxiliaries[word]
}

// isFurtherVerb judges the word that follows "and" or a comma, and ends at a byte offset. isNext says that the verb before
// has no object of its own.
func (p *planner) isFurtherVerb(word string, end int, isNext, isGoverned bool) bool {
	singular, ok := singularOf(word)
	next, afterNext := english.WordAfter(p.text, end)
	later, _ := english.WordAfter(p.text, afterNext)
	switch {
	case !ok || singular == word || startsUpper(p.text[len(strings.TrimRightFunc(p.text[:end], english.IsInWord)):]):
		return false
	case english.Auxiliaries[word]:
		return !isGoverned || word != "have" && word != "do" || next == "not" || next == "never"
	case isGoverned, english.IsParticiple(word), english.Auxiliaries[next], word == "thank", word == "like" && !isNext:
		return false
	}
	hasObject := english.StartsObject(next) && next != "that" && !timeNouns[later] && next != "each" && next != "every"
	return isNext || hasObject || plainVerbs[word] && next != "of" || english.CommonVerbs[word] && !alsoNouns[word]
}

var (
	// plainVerbs are common in what a firm says of itself, and seldom nouns.
	plainVerbs = english.SetOf(`accept aim allow appreciate build collect continue create deliver develop employ encourage ensure expect hire
		improve include intend invest maintain manage operate promote protect provide recognise recognize reduce require serve strive`)
	alsoNouns = english.SetOf("fall finish look pay sleep smile talk walk")
	timeNouns = english.SetOf("day week month quarter year time")
)

func isSubject(word string) bool {
	stem, _, _ := strings.Cut(word, "'")
	return subjects[stem] && word != "you"
}

func startsLetter(word string) bool { return unicode.IsLetter(firstRune(word)) }

// withVerbs sorts further verbs into the edits, except where one of those has changed them already.
func withVerbs(edits, verbs []Edit) []Edit {
	all := edits
	for _, verb := range verbs {
		if before, _ := skipEdit(edits, verb.End); edits[before-1].End <= verb.Start { // Its subject is before it.
			all = append(all, verb)
		}
	}
	slices.SortStableFunc(all, func(a, b Edit) int { return a.Start - b.Start })
	return slices.CompactFunc(all, func(a, b Edit) bool { return a.Start == b.Start })
}
