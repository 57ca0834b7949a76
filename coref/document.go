package coref

import (
	"lingmess/categorize"
	"lingmess/internal/offsets"
	"lingmess/internal/text/language"
)

// A Document is a text and what was found in it.
type Document struct {
	Text     string
	Words    []Range
	Entities []Entity // in the order of their first mentions

	Markup   Markup   // of Text; "" for plain text
	Speakers []string // nil, or the speaker of each of Words: "" where unknown
	// ForeignLanguage names the language of a text that is plainly not in the model's, such as "Spanish". Else it is "".
	ForeignLanguage string
	// Language is the ISO 639 code of the model's language, or "" for English. It decides how the text is rewritten.
	Language string
	// Narrator names the entity that "I" and "we" were given to, as [Input.Narrator] asked. Else it is "".
	Narrator string
	// LastTurn is the place of a conversation's last turn, if [Input.LastTurn] was set. Only that is then rewritten.
	LastTurn *Range

	modelLanguage language.Language // nil in a document that a caller made
	minConfidence float64           // the model's, or 0
}

// A Range is the bytes Text[Start:End]: a struct of the two ints Start and End. It is the same type as corpus.Range.
type Range = offsets.Range

// An Entity is one thing that the text speaks of.
type Entity struct {
	// Name is that of a known entity or of a speaker, as it was given. Else it is the most telling mention, tidied for
	// showing: a proper name if there is one, else a noun phrase. An entity of pronouns alone is named by its first.
	// [Document.Rewrite] writes whatever name a caller puts here.
	Name string
	// FullName is the fullest form of its proper name, without an article or a title: "Jane Smith", where the text
	// mostly says "Dr. Smith". For a known entity, and one that has no proper name, it is Name.
	FullName string
	// Aliases are its proper names: FullName, and then the others that the text has for it. It may have none.
	Aliases []string
	// ID is that of a known entity, as it was given, or "".
	ID string
	// Type says what kind of thing it is, or is "" for a model without types. The shipped models know ten: person,
	// organization, place, object, event, time, abstract, substance, animal and plant. A known entity's own comes first.
	Type string
	// Mentions are in the order of the text. There are two or more, unless singletons were asked for, or the entity is
	// a known one or a speaker.
	Mentions []Mention

	given     bool // Name is not taken from a mention
	numericID bool
}

// A Mention is a run of whole words that refers to an entity. Mentions may nest, but no two are the same.
type Mention struct {
	Text                string // Document.Text[Start:End]
	Start, End          int    // in bytes
	FirstWord, LastWord int    // indices into Document.Words, inclusive
	// Confidence is the model's probability that the mention refers to this entity, and not to another or to nothing
	// said before. It is 0 for an entity's first mention, and 1 for one that is there only for having the entity's name.
	Confidence float64
	// Link says why it is in the entity. It is nil for a mention that refers to nothing before it.
	Link *Link
	Kind MentionKind
	// NameConfidence is the probability that the entity's name is right for the mention: that its chain of antecedents
	// reaches a mention which says that name. A sure link to a doubtful mention leaves it low.
	NameConfidence float64
}

// A MentionKind says what words a mention is made of.
type MentionKind string

// The kinds of mention.
const (
	ProperName MentionKind = "name"
	NounPhrase MentionKind = "noun" // and the rare verb or clause that a pronoun refers to
	Pronoun    MentionKind = "pronoun"
)

// Range returns the mention's place in the text.
func (m Mention) Range() Range { return Range{Start: m.Start, End: m.End} }

// A Link scores an earlier span as the antecedent of a mention. "No antecedent" scores 0, so a link needs 0 or more,
// unless the mention is of a known entity, or the model links by entity and so adds up several weaker ones.
type Link struct {
	Antecedent Range
	Type       categorize.Type
	Mention    float64 // how much both spans look like mentions: f_m(c) + f_m(q)
	Shared     float64 // the shared scorer's part: f_a(c,q)
	Expert     float64 // the part of the expert for Type; 0 for a model without experts
}

// Score is the sum of the parts, which fastcoref calls the logit.
func (l Link) Score() float64 { return l.Mention + l.Shared + l.Expert }
