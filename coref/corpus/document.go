package corpus

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"lingmess/internal/offsets"
	"lingmess/internal/text/textfile"
)

// A Span is a mention: the indices of its first and its last word, inclusive.
type Span [2]int

// A Range is a part of a text, in bytes: text[Start:End]. It is a struct of those two ints.
type Range = offsets.Range

// A Turn is one speaker's part of a conversation.
type Turn struct {
	Speaker string `json:"speaker"` // "" if unknown
	Text    string `json:"text"`
}

// A Document is a text, its words, or both, with or without labels.
//
// To label a document, set Clusters, and Tokens if it is nil; to replace its labels, use [Document.WithClusters].
// A document that was read from CoNLL-2012 or CoNLL-U
// remembers its lines, and keeps its other columns and comments when it is written in the same format
// with the same Key, Tokens, Sentences and Speakers.
type Document struct {
	// Key names the document. Where the input gives no name, it is made from the name of the file.
	Key string
	// Text is the untokenized text, or "" if only words were given. Any markup is still in it.
	Text string
	// Tokens are the words, or nil if only a text was given.
	Tokens []string
	// Sentences holds the number of words in each sentence, or is nil if they are unknown.
	Sentences []int
	// Speakers holds a name for each word, "" where it is unknown, or is nil if no word has one.
	Speakers []string
	// Clusters holds the mentions of each entity. It is nil if the input has no labels,
	// and empty but not nil if it is labelled as having no entities. Zero mentions and discontinuous ones
	// are not among them: see [Document.Entities].
	Clusters [][]Span
	// Types holds the entity type of each cluster, such as "person", "" where it is unknown, or is nil if no cluster
	// has one. Whoever changes Clusters must change Types with them.
	Types []string
	// Fields holds the other fields of a JSON line, or the other cells of a row as JSON strings.
	// They are written out again, and take the place of Turns, Known and Mentions if they hold those.
	Fields map[string]json.RawMessage
	// Place is where the document starts, as "file:line", for messages.
	Place string

	// Markup says how Text is written. It is Plain where there are Tokens or Turns.
	Markup Markup
	// Turns are those of a conversation that was given turn by turn. Text is then their texts, one a line.
	Turns []Turn
	// Known are the entities that were named beforehand.
	Known []KnownEntity
	// Mentions are the spans of Text that are to be linked, in order, or nil if they are to be found.
	// Without a Text, they are spans of the Tokens joined by spaces.
	Mentions []Range

	source     *source        // the lines of a CoNLL-2012 or CoNLL-U document
	relabelled bool           // whether the labels in those lines are no longer its own
	file       *textfile.File // of a document that is a whole file
}

// validate checks that the parts of d agree on the number of words.
func (d *Document) validate() error {
	words := len(d.Tokens)
	if d.Speakers != nil && len(d.Speakers) != words {
		return fmt.Errorf("there are %d speakers for %d words", len(d.Speakers), words)
	}
	total := 0
	for _, n := range d.Sentences {
		if n < 0 || n > words {
			return fmt.Errorf("a sentence has %d words, and the document %d", n, words)
		}
		total += n
	}
	if d.Sentences != nil && total != words {
		return fmt.Errorf("the sentences have %d words, and the document %d", total, words)
	}
	for _, cluster := range d.Clusters {
		for _, span := range cluster {
			if span[0] > span[1] {
				return fmt.Errorf("span [%d, %d] ends before it starts", span[0], span[1])
			}
			if span[0] < 0 || span[1] >= words {
				return fmt.Errorf("span [%d, %d] is out of range: there are %d words, counted from 0, and a span includes its end",
					span[0], span[1], words)
			}
		}
	}
	return d.validateMentions()
}

func (d *Document) validateMentions() error {
	if len(d.Mentions) == 0 {
		return nil
	}
	text := d.mentionText()
	for _, m := range d.Mentions {
		if m.Start < 0 || m.Start >= m.End || m.End > len(text) {
			return fmt.Errorf("the mention at bytes [%d, %d] is empty or out of range: the text has %d bytes", m.Start, m.End, len(text))
		}
		if !utf8.RuneStart(text[m.Start]) || m.End < len(text) && !utf8.RuneStart(text[m.End]) {
			return fmt.Errorf("the mention at bytes [%d, %d] cuts a character in two", m.Start, m.End)
		}
	}
	return nil
}

// mentionText is the text that Mentions are spans of.
func (d *Document) mentionText() string {
	if d.Text == "" {
		return strings.Join(d.Tokens, " ")
	}
	return d.Text
}

// unknownSpeaker is what the field's files put where they name no speaker.
const unknownSpeaker = "-"

// knownSpeakers blanks the placeholders among names, and returns nil if no name is left.
func knownSpeakers(names []string) []string {
	known := false
	for i, name := range names {
		if name == unknownSpeaker || name == "_" {
			names[i] = ""
		}
		known = known || names[i] != ""
	}
	if !known {
		return nil
	}
	return names
}
