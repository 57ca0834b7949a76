// Package language puts all that a language changes behind one interface, and tells when a text is plainly not in a
// model's language.
//
// English has a grammar in code. Any other language has only the rules that its lexicon drives. [Of] is the one place
// that chooses, so other code asks for a rule, and never which language it has.
package language

import (
	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/mention"
	"lingmess/internal/text/rewrite"
	"lingmess/internal/text/words"
)

// A Language answers what splitting, linking and rewriting ask about words. A rule that it lacks finds nothing.
type Language interface {
	// Lexicon returns its word lists, which are all that the network reads.
	Lexicon() *lexicon.Lexicon
	// Split returns the words of a text.
	Split(text string) []offsets.Range

	Mentions
	Names
	Conversations

	// Namer names and rewrites the entities of one text.
	Namer(text string) rewrite.Namer
	// CanReplace reports whether a Namer can put a name in a pronoun's place. If not, it annotates.
	CanReplace() bool
}

// Mentions are the rules that read a span of a document's words.
type Mentions interface {
	Describe(words []string, span offsets.Span) Description
	// Classify takes a mention's words, and the phrase that they make with spaces between them.
	Classify(phrase string, words []string) (isName, isPronoun bool)
	// InLastSentence returns where a span starts, less any part of a name that began in the sentence before.
	InLastSentence(words []string, span offsets.Span) int
}

// Names are the rules that tell whose name a word is. They take folded words.
type Names interface {
	IsContentWord(word string) bool
	IsTitle(word string) bool
	IsGivenName(word string) bool
	// TitleFits reports whether the bearer of a name, as it is written, can have a title that tells a gender.
	TitleFits(title, name string) (fits, tellsGender bool)
	// IsVerb reports whether a word that is spelled as a name is a verb before the next: "Will you come?".
	IsVerb(word, next string) bool
}

// Conversations are the rules for who speaks and who is spoken to.
type Conversations interface {
	// Quoted marks the words that are in direct speech.
	Quoted(text string, words []offsets.Range) []bool
	// Cited is Quoted, with all that may be a quotation in other marks.
	Cited(text string, words []offsets.Range) []bool
	// MeansSpeaker reports whether a mention is a form of "I".
	MeansSpeaker(mention string) bool
	// Participant says whom the word i is certain to mean, outside a quotation.
	Participant(words []string, i int) Participant
}

// A Participant is someone who takes part in a conversation.
type Participant int

// The participants.
const (
	Nobody Participant = iota
	Speaker
	Addressee
	Group // "we": the speaker and others
)

// A Description holds what a span's words tell.
type Description struct {
	Pronoun   english.Pronoun // of no person for any other span
	Agreement english.Agreement
	Name      mention.Name
	Acronyms  []string // that its name may have
	Acronym   string   // that it is
	Owned     bool     // it starts with "my" or "your"
	Head      int      // a word of the document that only other readings of the same mention have as theirs
}

// listHead stands for the head of a span that has no one word for it. It is the index of no word.
func listHead(span offsets.Span) int { return -2 - span.First }

// Of returns the language that a lexicon is for.
func Of(l *lexicon.Lexicon) Language {
	if l.Code() == lexicon.DefaultCode {
		return englishGrammar{words.English(l), l}
	}
	return byLexicon{words.ByLexicon(l), l}
}

// English is the language of every model that names none.
func English() Language { return Of(lexicon.English()) }
