package rewrite

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// quantifiers bind their pronouns: in "Every cook has his knife", "his" is not "every cook's".
var quantifiers = english.SetOf("every each no any neither either everyone everybody anyone anybody nobody whoever")

// canName reports whether a phrase is a whole noun phrase that picks out something.
func canName(text string, ph mention.Phrase, used english.Agreement) bool {
	if len(ph.Words) == 1 && ph.Words[0].IsHandle() {
		return true
	}
	if !slices.ContainsFunc(ph.Words, mention.Token.IsNominal) || isFragment(text, ph) {
		return false
	}
	first := ph.Words[0]
	if len(ph.Words) == 1 {
		return ph.PossessiveEnd > 0 || !isLoneVerb(text, first, used)
	}
	second := ph.Words[1].Folded
	if pro, ok := english.Pronouns[first.Folded]; ok && !first.Acronym && (pro.Role == english.Subject || pro.Role == english.Object) {
		return second == "and" // else a clause, or "you people"
	}
	if quantifiers[first.Folded] && second != "-" {
		return false
	}
	return ph.IsProper() || !startsVerbPhrase(first.Folded, second)
}

// isFragment reports whether a phrase holds markup, starts or stops halfway, or runs on into its sentence.
func isFragment(text string, ph mention.Phrase) bool {
	written := text[ph.Start():ph.End()]
	if strings.ContainsAny(written, "<>`|{}[]\\") || strings.Contains(written, "**") || strings.Contains(written, "\n\n") || isUnbalanced(written) {
		return true
	}
	first, last := ph.Words[0], ph.Words[len(ph.Words)-1]
	switch {
	case isHyphenated(text, ph.Start(), ph.End()), ph.CrossesSentences(text):
		return true
	case len(ph.Words) == 1:
		return false
	case !last.Capital && isConnective(last.Folded) && ph.Words[len(ph.Words)-2].Folded != "-",
		!last.Capital && (last.Folded == "the" || last.Folded == "a" || last.Folded == "an" || last.Folded == "my"):
		return true
	case ph.IsProper():
		return false
	case (isConnective(first.Folded) && !approximators[first.Folded] || sentenceAdverbs[first.Folded]) && ph.Words[1].Folded != "-" && !first.Acronym:
		return !last.Capital || !first.Capital // unless a title: "On Liberty"
	}
	for i, t := range ph.Words[1:] {
		before := ph.Words[i].Folded
		isStammer := t.Folded == "uh" || t.Folded == "um" || before == "the" && (t.Folded == "," || english.Determiners[t.Folded])
		isSubject := subjects[t.Folded] && before != "and" && !ph.Words[i].Capital
		if isStammer || (isSubject || finiteVerbs[t.Folded] && !t.Capital) && !ph.Has("who") { // "Those who were there" needs its clause.
			return true
		}
	}
	return false
}

func isUnbalanced(s string) bool {
	return strings.Count(s, `"`)%2 == 1 || strings.Count(s, "“") != strings.Count(s, "”") || strings.Count(s, "(") != strings.Count(s, ")")
}

var (
	approximators   = english.SetOf("about around over under")
	sentenceAdverbs = english.SetOf("now then not also even just here there oh um uh yeah well")
	subjects        = english.SetOf("i we you he she they")
	finiteVerbs     = english.SetOf("am is are was were has have had does did would could should")
)

func isConnective(word string) bool {
	return english.Prepositions[word] || english.Conjunctions[word] || english.Relatives[word] && word != "that"
}

// isHyphenated reports whether text[start:end] is only a part of a compound, such as "Luc" of "Jean-Luc".
func isHyphenated(text string, start, end int) bool {
	left, isAfter := strings.CutSuffix(text[:start], "-")
	right, isBefore := strings.CutPrefix(text[end:], "-")
	before, _ := utf8.DecodeLastRuneInString(left)
	return isAfter && unicode.IsLetter(before) || isBefore && unicode.IsUpper(firstRune(right))
}

func startsVerbPhrase(first, second string) bool {
	if english.Auxiliaries[first] || first == "to" || english.PastOnly[first] {
		return second != "'s" && second != "-"
	}
	isVerbForm := english.IsPast(first) || english.IsParticiple(first) || english.CommonVerbs[first]
	return isVerbForm && second != "of" && second != "'s" && second != "and" && (english.IsFunctionWord(second) || english.IsAdverb(second)) ||
		english.IsGerund(first) && english.StartsObject(second)
}

// isLoneVerb reports whether a mention of one word may be a verb, as in "Sales grew. It was a relief."
// A word in lower case counts as one unless something shows it to be a noun.
func isLoneVerb(text string, word mention.Token, used english.Agreement) bool {
	next, _ := english.WordAfter(text, word.End)
	before, at := english.WordBefore(text, word.Start)
	earlier, _ := english.WordBefore(text, at)
	w := word.Folded
	switch {
	case used.Has(english.Gendered):
		return !word.Capital && english.IsPast(w)
	case word.Capital: // an order, "Stir the soup", or "Leaving it"
		return used.Has(english.Neuter) && opensSentence(text, word.Start) && (english.CommonVerbs[w] || english.StartsObject(next))
	case english.IsPast(w), english.IsParticiple(w):
		return true
	case opensQuestion(earlier, before), english.Prepositions[before] && before != "to" && !english.IsWord(next):
		return false
	case english.CommonVerbs[w]:
		return true
	case used.Has(english.Plural) && !used.Has(english.Neuter), !unicode.IsLetter(firstRune(w)):
		return false
	case english.IsGerund(w):
		return next != "is" && next != "was"
	}
	isNoun := english.Prepositions[before] && before != "to" || english.IsPast(before) && !english.Auxiliaries[before] || english.Auxiliaries[next] ||
		before == "have" || before == "has" || before == "had" || english.Copulas[before] && next == "?" ||
		english.IsContentWord(before) && !english.IsWord(next) && takesObject(earlier, before, w) ||
		english.HasAnySuffix(w, "tion", "sion", "ness", "ity", "ism", "ics", "ogy", "ship")
	return !isNoun
}

var questionWords = english.SetOf("how what when where which who why")

// opensQuestion reports whether two words end in an auxiliary that its subject follows: "What is", "Does", "How long can".
func opensQuestion(earlier, before string) bool {
	if stem, _, isShort := strings.Cut(before, "'"); isShort {
		return questionWords[stem] || questionWords[earlier] && english.Auxiliaries[before]
	}
	isAsked := questionWords[earlier] && (english.Copulas[before] || before == "does" || before == "did" || earlier != "who" && earlier != "what") // not "Who will resign?"
	return english.Auxiliaries[before] && (isAsked || inverters[earlier] || !english.IsWord(earlier) && earlier != "," && earlier != ")")
}

// takesObject reports whether the content word before a word cannot be its subject: it follows a question word, as in
// "What causes gout?", or the two would not agree, as in "Explain gout."
func takesObject(earlier, before, word string) bool {
	return questionWords[earlier] || !english.IsPluralNoun(before) && !english.HasPluralEnding(word)
}
