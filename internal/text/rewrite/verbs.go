package rewrite

import (
	"regexp"
	"strings"

	"lingmess/internal/text/english"
)

// contraction matches "'s" and its kind, also as "It 's" in tokenized text and as "theyre".
var contraction = regexp.MustCompile(`^(?i)(?: ?['’])?(s|d|ll|re|ve|m)( ?['’]ve)?(?:$|[^\pL\pN\pM])`)

// contractedVerb spells out the contraction at a byte offset, if there is one, and says where it ends.
func contractedVerb(text string, at int) (verb string, end int) {
	match := contraction.FindStringSubmatchIndex(text[at:])
	if match == nil {
		return "", at
	}
	short, end := english.Fold(text[at+match[2]:at+match[3]]), at+max(match[3], match[5])
	have := ""
	if match[5] >= 0 {
		have = " have"
	}
	switch {
	case short == "s" && isPerfect(text, end):
		return "has", end
	case short == "d" && have == "" && isPastPerfect(text, end):
		return "had", end
	}
	return spelledOut[short] + have, end
}

var spelledOut = map[string]string{"s": "is", "d": "would", "ll": "will", "re": "are", "ve": "have", "m": "am"}

var (
	// These participles seldom follow "is".
	activeParticiples = english.SetOf(`agreed arrived become been begun come decided died fallen got gotta gotten grown had happened
		learned learnt left lived managed promised refused returned risen slept started stayed stopped tried wanted worked`)
	// These take a noun phrase in the passive too: "It's called a wren."
	namingParticiples = english.SetOf("called considered deemed named nicknamed termed titled")
)

// isPerfect reports whether the "'s" that ends at a byte offset is "has".
func isPerfect(text string, at int) bool {
	verb, end := english.WordAfterAdverbs(text, at)
	next, _ := english.WordAfter(text, end)
	if activeParticiples[verb] {
		return next != "by"
	}
	hasObject := english.StartsObject(next) || english.IsContentWord(next) && !english.IsGerund(next)
	return (english.IsParticiple(verb) || english.Unchanging[verb] || verb == "run") && hasObject && !namingParticiples[verb]
}

// isPastPerfect reports whether the "'d" that ends at a byte offset is "had".
func isPastPerfect(text string, at int) bool {
	verb, _ := english.WordAfterAdverbs(text, at)
	return english.IsParticiple(verb) || verb == "better" || verb == "a" || verb == "no"
}

// singularForms are the auxiliaries that change after a singular name.
var singularForms = map[string]string{
	"am": "is", "are": "is", "were": "was", "have": "has", "do": "does",
	"aren't": "isn't", "weren't": "wasn't", "haven't": "hasn't", "don't": "doesn't",
}

// agree finishes an edit that puts a singular name for "I", "you", "we" or "they". After "I" and
// "you" it conjugates the verb. "We" and "they" stay if the verb would change, as their name may be
// plural after all ("the staff"). contracted is the verb that the edit already spells out, if any.
func agree(text string, edit Edit, pro english.Pronoun, contracted string) (Edit, bool) {
	if contracted != "" {
		singular, changes := singularForms[contracted]
		if changes {
			edit.Text = strings.TrimSuffix(edit.Text, contracted) + singular
		}
		return edit, !changes || pro.Class != english.Plural
	}
	verb, end := english.WordAfterAdverbs(text, edit.End)
	singular, changes := singularForms[verb]
	before, at := english.WordBefore(text, edit.Start)
	earlier, _ := english.WordBefore(text, at)
	switch _, inverted := singularForms[before]; {
	case inverted && !changes: // "Are you", "do they"
		return edit, false
	case before == "and" && endsNounPhrase(text, earlier, at): // "Tom and I are"
		return edit, true
	case changes && (pro.Word != "you" || !english.Prepositions[before] || opensClause(before)):
	case english.Auxiliaries[before], pro.Word == "you" && !opensClause(before), // "can you go", "gave you money"
		!english.IsContentWord(verb) && verb != "like", english.IsPast(verb), english.Unchanging[verb], english.IsGerund(verb) && !english.CommonVerbs[verb]:
		return edit, true
	default:
		singular = thirdPerson(verb)
	}
	return withVerb(text, edit, singular, end), pro.Class != english.Plural
}

// withVerb extends an edit over the verb that ends at a byte offset, and puts another in its place.
func withVerb(text string, edit Edit, verb string, end int) Edit {
	between := strings.TrimRightFunc(text[edit.End:end], english.IsInWord)
	edit.Text, edit.End = edit.Text+between+spelledAs(text[edit.End+len(between):end], verb), end
	return edit
}

// spelledAs gives a verb the capitals and the apostrophe of the one that it replaces.
func spelledAs(old, verb string) string {
	if strings.Contains(old, "’") {
		verb = strings.ReplaceAll(verb, "'", "’")
	}
	switch {
	case old == strings.ToUpper(old):
		return strings.ToUpper(verb)
	case startsUpper(old):
		return capitalize(verb)
	}
	return verb
}

// endsNounPhrase reports whether word, the last before a byte offset, is a name or a subject pronoun.
func endsNounPhrase(text, word string, at int) bool {
	if pro, ok := english.Pronouns[word]; ok {
		return pro.Role == english.Subject && word != "it"
	}
	_, start := english.WordBefore(text, at)
	owner, _ := english.WordBefore(text, start)
	return english.IsWord(word) && (startsUpper(text[start:]) || owner == "my")
}

var clauseTakers = english.SetOf("as after before since until think thought know knew hope guess suppose say says said believe mean sure")

// opensClause reports whether a "you" after this word is a subject.
func opensClause(word string) bool {
	return !english.IsWord(word) || english.Conjunctions[word] || english.Relatives[word] || clauseTakers[word] || word == "then" || word == "now"
}

func thirdPerson(verb string) string {
	switch {
	case english.HasAnySuffix(verb, "s", "x", "z", "ch", "sh", "go", "do"):
		return verb + "es"
	case strings.HasSuffix(verb, "y") && !english.HasAnySuffix(verb, "ay", "ey", "oy", "uy"):
		return strings.TrimSuffix(verb, "y") + "ies"
	default:
		return verb + "s"
	}
}
