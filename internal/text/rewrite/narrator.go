package rewrite

import (
	"strings"

	"lingmess/internal/text/english"
)

// isSeveral reports whether a narrator's name takes a plural verb: "the authors" and "Ana and Raj" do, and "Harbor Foods"
// and "Marks and Spencer" do not.
func (e *entity) isSeveral() bool {
	name := e.source
	if name.IsProper() {
		return name.Has("and") && english.GenderOfName(name.Words[0].Folded) != 0
	}
	return name.Has("and") || english.IsPluralNoun(name.Words[name.Head()].Folded) && !name.Words[name.Head()].Capital
}

// agreeAsNarrator finishes an edit that puts the narrator's name for the subject "I" or "we". It reports false unless it
// finds the verb. contracted is the one that the edit already spells out, if any.
func (e *entity) agreeAsNarrator(text string, edit Edit, pro english.Pronoun, contracted string) (Edit, bool) {
	verb, end := verbAfter(text, edit.End)
	before, at := english.WordBefore(text, edit.Start)
	earlier, _ := english.WordBefore(text, at)
	isInverted := english.Auxiliaries[before] && (!english.IsWord(earlier) || english.Conjunctions[earlier] || english.Relatives[earlier] || inverters[earlier])
	switch singular, changes := singularForms[before]; {
	case e.isSeveral():
		return edit, !pro.IsSpeaker() || contracted != "am" && verb != "am" && verb != "was" && before != "am" && before != "was"
	case contracted != "":
		if singular, changes := singularForms[contracted]; changes {
			edit.Text = strings.TrimSuffix(edit.Text, contracted) + singular
		}
		return edit, true
	case before == "and" && (earlier == "you" || pro.IsSpeaker() && endsNounPhrase(text, earlier, at)): // "Tom and I are"
		return edit, true
	case isInverted && changes: // "Do we pay?"
		old := strings.TrimRightFunc(text[at:edit.Start], english.IsBlank)
		edit.Start, edit.Text = at, spelledAs(old, singular)+text[at+len(old):edit.Start]+edit.Text
		return edit, english.Fold(old) == before
	case changes && singularForms[verb] == "": // "What kind of help do we give?", or "If you do we pay."
		return edit, false
	case isInverted, english.Auxiliaries[before] && !english.Copulas[before] && !english.Auxiliaries[verb]:
		return edit, true
	}
	singular, ok := singularOf(verb)
	if singular == verb || !ok {
		return edit, ok
	}
	return withVerb(text, edit, singular, end), true
}

// inverters put an auxiliary before its subject, as conjunctions and question words do.
var inverters = english.SetOf("neither never only then much many long often soon far else")

// verbAfter returns the word where a subject's verb should be.
func verbAfter(text string, at int) (verb string, end int) {
	verb, end = english.WordAfterAdverbs(text, at)
	next, afterNext := english.WordAfter(text, end)
	switch {
	case verb == "no" && next == "longer", (verb == "kind" || verb == "sort") && next == "of", verb == "in" && (next == "turn" || next == "fact"):
		return english.WordAfterAdverbs(text, afterNext)
	case verb == "first", verb == "further", verb == "hereby", verb == "likewise", verb == "nevertheless", verb == "otherwise":
		return english.WordAfterAdverbs(text, end)
	}
	return verb, end
}

// singularOf returns the form that a verb has after a singular name. It reports false for what is no verb of "I" or "we",
// and for one whose tense does not show: "we put".
func singularOf(verb string) (string, bool) {
	switch {
	case singularForms[verb] != "":
		return singularForms[verb], true
	case english.Auxiliaries[verb], english.IsPast(verb):
		return verb, true
	case !english.IsContentWord(verb) && verb != "like", english.Unchanging[verb], english.HasPluralEnding(verb), english.IrregularPlurals[verb],
		verb == "be", english.IsGerund(verb) && !english.CommonVerbs[verb], !startsLetter(verb):
		return "", false
	}
	return thirdPerson(verb), true
}

// hasOwnReflexive reports whether the clause of an "I" or a "we" goes on to say "myself" or "ourselves", which no name can follow.
func hasOwnReflexive(text string, at int) bool {
	for range longestPredicate {
		var word string
		if word, at = english.WordAfter(text, at); word == "myself" || word == "ourselves" {
			return true
		} else if !english.IsWord(word) || isSubject(word) {
			break
		}
	}
	return false
}
