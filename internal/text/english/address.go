package english

import (
	"strings"
	"unicode"
)

var (
	greetings = SetOf("hi hello hey thanks dear bye goodbye")
	// replies are vocative only before a name that ends its clause: "Sorry Raj." but "Sorry Raj is late."
	replies = SetOf("ok okay sorry yes yeah no sure please welcome morning afternoon evening cheers congratulations")
)

// IsVocative reports whether a name calls to its bearer, as in "Raj, did you?" and "Thank you Raj". It takes the two
// words before the name and the one after it, or "" where there is none.
func IsVocative(earlier, before, after string) bool {
	isBreak := func(word string) bool { return strings.Contains(",.!?:;", word) }
	before = Fold(before)
	return before == "@" || greetings[before] && !strings.HasPrefix(Fold(after), "'") || before == "you" && Fold(earlier) == "thank" ||
		(isBreak(before) || replies[before]) && isBreak(after)
}

// IsIntroduction reports whether the folded words before a name or a description give it to whoever says them: "I am",
// "my name is", "call me". A contraction may be a word of its own.
func IsIntroduction(earlier, before string) bool {
	switch before {
	case "am", "'m", "i'm":
		return true
	case "is", "'s":
		return earlier == "name"
	}
	return before == "name's" || earlier == "call" && before == "me" || earlier == "i" && before == ","
}

// IsI tells a form of "I" from the numeral of "World War I", and from the noun "mine". It takes words as they are written.
func IsI(before, word, next string) bool {
	switch folded := Fold(before); Fold(word) {
	case "i":
		if next == ")" || next == "." && !IsWord(before) { // an item of a list
			return false
		}
		return !numbered[folded] || !strings.ContainsFunc(before, unicode.IsUpper)
	case "mine":
		return !IsContentWord(folded) && !Determiners[folded] && !isSubject(folded) && !IsContentWord(Fold(next))
	}
	return word != "ME"
}

// IsWe tells a form of "we" from the ending of "let's", and from a part of a name such as "Our Lady". It takes words as
// they are written.
func IsWe(before, word, next string) bool {
	isCapital := func(word string) bool { return strings.ToLower(word) != word }
	return word != "'s" && word != "’s" && (!isCapital(word) || !IsWord(before) || Fold(word) == "we" || !isCapital(next) && !isCapital(before))
}

var numbered = SetOf(`war part phase stage type class act title chapter volume section grade level charles elizabeth annex appendix
	article exhibit figure schedule table tier`)

// IsOneYou reports whether a form of "you" means one person. It leaves out "you all", and the filler "you know,".
func IsOneYou(before, word, next, afterNext string) bool {
	word, next = Fold(word), Fold(next)
	isFiller := next == "know" && !IsWord(afterNext) && !Auxiliaries[Fold(before)]
	return strings.HasPrefix(word, "you") && word != "yourselves" && (word != "you" || !isFiller && !PluralYou[next])
}
