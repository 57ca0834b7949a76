package rewrite

import (
	"strings"
	"unicode/utf8"

	"lingmess/internal/text/english"
)

// isBound reports whether a pronoun is part of something that a name cannot enter: a longer word,
// "he/she", "his or her", a question tag, "it all" or "you know".
func isBound(text string, start, end int) bool {
	left, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(strings.TrimSuffix(text[:start], "/"), "-"))
	right, _ := utf8.DecodeRuneInString(strings.TrimPrefix(strings.TrimPrefix(text[end:], "/"), "-"))
	if english.IsWordRune(left) || english.IsWordRune(right) {
		return true
	}
	self := english.Fold(text[start:end])
	before, at := english.WordBefore(text, start)
	earlier, _ := english.WordBefore(text, at)
	after, at := english.WordAfter(text, end)
	later, _ := english.WordAfter(text, at)
	isChoice := (before == "or" || before == "/") && eitherGender[earlier+"/"+self] ||
		(after == "or" || after == "/") && eitherGender[self+"/"+later]
	isTag := earlier == "," && english.Auxiliaries[before] && (after == "?" || after == "not" && later == "?")
	isQuantified := after == "all" && (self == "it" || self == "them") || self == "you" && english.PluralYou[after] ||
		(self == "we" || self == "us") && (after == "all" || after == "both" || after == "each") ||
		self == "us" && (before == "among" || before == "of" && (english.Quantities[earlier] || english.Determiners[earlier] || earlier == "none" || earlier == "rest"))
	return isChoice || isTag || isQuantified || isFormula(text, start, end)
}

var eitherGender = english.SetOf("he/she she/he him/her her/him his/her her/his his/hers")

// isFormula knows "thank you", "on its own", "in their entirety", "let us begin", and the fillers "you know," and "I mean,".
func isFormula(text string, start, end int) bool {
	self := english.Fold(text[start:end])
	before, _ := english.WordBefore(text, start)
	after, at := english.WordAfter(text, end)
	later, _ := english.WordAfter(text, at)
	switch {
	case before == "let" && (self == "us" || self == "me"):
		return after != "know" && after != "help"
	case after == "own":
		return (before == "on" || before == "of") && !english.IsContentWord(later)
	case self == "you" && after == "know", self == "i" && after == "mean":
		return !english.IsWord(later) && !english.Auxiliaries[before]
	}
	return self == "you" && before == "thank" || before == "in" && after == "entirety"
}
