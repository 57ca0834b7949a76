package corpus

import (
	"encoding/json"
	"fmt"
)

// A Span is a mention: the indices of its first and its last word, inclusive.
type Span [2]int

// A Document is a text, its words, or both, with or without labels.
//
// To label a document, set Clusters, and Tokens if it is nil. A document that was read from CoNLL-2012 or CoNLL-U
// remembers its lines, and keeps its other columns and comments when it is written in the same format
// with the same Key, Tokens, Sentences and Speakers.
type Document struct {
	// Key names the document. Where the input gives no name, it is made from the name of the file.
	Key string
	// Text is the untokenized text, or "" if only words were given.
	Text string
	// Tokens are the words, or nil if only a text was given.
	Tokens []string
	// Sentences holds the number of words in each sentence, or is nil if they are unknown.
	Sentences []int
	// Speakers holds a name for each word, "" where it is unknown, or is nil if no word has one.
	Speakers []string
	// Clusters holds the mentions of each entity. It is nil if the input has no labels,
	// and empty but not nil if it is labelled as having no entities.
	Clusters [][]Span
	// Fields holds the other fields of a JSON line, which are written out again.
	Fields map[string]json.RawMessage
	// Place is where the document starts, as "file:line", for messages.
	Place string

	source *source // the lines of a CoNLL-2012 or CoNLL-U document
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
	return nil
}

// place says where d comes from, or else what it is called.
func (d *Document) place() string {
	if d.Place != "" {
		return d.Place
	}
	return fmt.Sprintf("document %q", d.Key)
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
