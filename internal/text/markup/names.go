package markup

import (
	"slices"
	"strings"
	"unicode"

	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
)

// notSpeakers are words that label a line of prose, a form, a header or a log. So is any noun in "-tion".
var notSpeakers = setOf(`
	a abstract actions address advice after age agenda aim answer args arguments attachments attendees author background bad bcc before
	benefits bug category cause cc channel chapter comment comments complaint conclusion conclusions cons contact content context cost
	created danger date day deadline debug decision default details disclaimer edit email encoding episode error example examples
	exercise expected fact fatal feedback figure file fix fixme format from fyi goal good hint id idea impact important info ingredients
	input instructions issue item items keywords kind language level link meeting message method methods mode name nb next note notes
	notice objective options outcome output overview owner p.s parameters part participants phone point present price priority problem
	product project pros ps purpose q rating re reason recorded recording reference references remark remember reminder reply request
	requirements response result results returns review right risk rule scene see sent source sources speakers status step steps subject
	summary syntax table tags task text time tip tips title tldr to todo topic total trace transcript type update url usage value
	version warn warning what when where who why wrong`)

var (
	// particles are the words of a name that need no capital.
	particles = setOf("al bin da das de del der di do dos du el la le of the van von")
	// surnames are those of notSpeakers that often end a person's name.
	surnames = setOf("Day Price Link To")
	// replies are whole messages that look like a name.
	replies = setOf("agreed bye cheers cool done fine great hello hey hi lol nice noted ok okay perfect sorry sure thank thanks thx yeah yep yes")
	// anonymous starts a label that may stand for several people, or that is the rest of a time.
	anonymous = setOf("a.m. am p.m. unidentified unknown")
)

// isName tells "Dr. Ana de Souza", "Souza, Ana" and "ana_92" from "The trouble is this" and "Thanks, Ana".
func isName(words []string, certain bool) bool {
	const mostWords = 5
	if len(words) == 0 || len(words) > mostWords || strings.Count(strings.Join(words, ""), ",") > 1 {
		return false
	}
	first, isVocative := strings.CutSuffix(strings.ToLower(words[0]), ",")
	switch {
	case anonymous[first], first == "pm" && certain, replies[first] && !certain, isVocative && (len(words) == 1 || isFunctionWord(first)):
		return false
	case len(words) == 1:
		return certain || notSpeakers[first] || !isFunctionWord(words[0]) || first == "me" || first == "you"
	case certain && len(words) == 2:
		return !lexicon.StartsLower(words[1]) || !isFunctionWord(words[1]) && !english.IsPast(words[1])
	}
	return !slices.ContainsFunc(words, func(word string) bool { return lexicon.StartsLower(word) && !particles[word] })
}

// isHeading knows "Note", "Step 2" and "Due Date". "Speaker A" is a speaker.
func isHeading(words []string) bool {
	isListed := func(word string) bool {
		word = strings.ToLower(strings.Trim(word, "._"))
		return notSpeakers[word] || strings.HasSuffix(word, "tion")
	}
	first, last := words[0], words[len(words)-1]
	if len(words) == 1 || len(last) == 1 || strings.ContainsFunc(last, unicode.IsDigit) {
		return isListed(first)
	}
	return isListed(last) && !surnames[last]
}

// startsWithGivenName knows only common ones.
func startsWithGivenName(name string) bool {
	first, _, _ := strings.Cut(english.Fold(name), " ")
	return english.GenderOfName(first) != 0
}

// turnRound makes "Ana Ruiz" of "Ruiz, Ana". isSure says that it was not "Ana, Sales", as far as a list of names can.
// What cannot be such a name is returned as it is.
func turnRound(name string) (turned string, isSure bool) {
	surname, given, ok := strings.Cut(name, ", ")
	if !ok || startsWithGivenName(surname) && !startsWithGivenName(given) || isCapitals(given) && !isCapitals(surname) {
		return name, false
	}
	isOneSurname := len(slices.DeleteFunc(strings.Fields(surname), func(word string) bool { return particles[word] })) == 1
	if !isOneSurname && !startsWithGivenName(given) { // "Tunde Adeyemi, Acme"
		return name, false
	}
	return given + " " + surname, startsWithGivenName(given)
}

// readName reads a line that is nothing but a name.
func readName(line string) label {
	line = strings.TrimSpace(line)
	if len(line) > longestLabel/2 || strings.TrimRight(line, ".,…") != line {
		return label{}
	}
	return matchLabel(nameAlone(), above, line)
}

// isPhrase reports whether text has some words, but not too many, and no sign of a clause.
func isPhrase(text string, mostWords int) bool {
	words := wordsOf(text)
	for i, word := range words {
		stem, _, _ := strings.Cut(english.Fold(word), "'")
		pronoun, isPronoun := english.Pronouns[stem]
		isSubject := isPronoun && pronoun.Role == english.Subject && i+1 < len(words) && (lexicon.StartsLower(word) || lexicon.StartsLower(words[i+1]))
		if isSubject || i > 0 && english.Auxiliaries[word] && !particles[word] {
			return false
		}
	}
	return len(words) > 0 && len(words) <= mostWords
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isLetterOrMark(r) && r != '\'' && r != '’' })
}

// isFunctionWord takes "Will" and "May" for names.
func isFunctionWord(word string) bool {
	folded := english.Fold(word)
	return english.IsFunctionWord(folded) && (lexicon.StartsLower(word) || !english.Auxiliaries[folded])
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
