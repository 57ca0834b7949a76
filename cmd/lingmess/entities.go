package main

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"unicode/utf8"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

type jsonEntity struct {
	Name     string        `json:"name"`
	Mentions []jsonMention `json:"mentions"`
}

type jsonMention struct {
	jsonRange
	Confidence float64 `json:"confidence,omitempty"`
}

type jsonRange struct {
	Text      string `json:"text"`
	Start     int    `json:"start"` // in code points, as Python counts
	End       int    `json:"end"`
	StartByte int    `json:"start_byte"`
	EndByte   int    `json:"end_byte"`
}

// A locator turns byte ranges that start and end on a document's words into both kinds of offset.
type locator struct {
	text              string
	bytes, codePoints []int // of each word boundary
}

func newLocator(doc *coref.Document) locator {
	l := locator{text: doc.Text}
	last, count := 0, 0
	for _, word := range doc.Words {
		for _, offset := range []int{word.Start, word.End} {
			count += utf8.RuneCountInString(doc.Text[last:offset])
			l.bytes, l.codePoints, last = append(l.bytes, offset), append(l.codePoints, count), offset
		}
	}
	return l
}

func (l locator) locate(r coref.Range) jsonRange {
	start, _ := slices.BinarySearch(l.bytes, r.Start)
	end, _ := slices.BinarySearch(l.bytes, r.End)
	return jsonRange{l.text[r.Start:r.End], l.codePoints[start], l.codePoints[end], r.Start, r.End}
}

// addEntities gives a JSON line its "entities", and the text that their offsets refer to.
func addEntities(doc *corpus.Document, result *coref.Document) (err error) {
	l, entities := newLocator(result), make([]jsonEntity, len(result.Entities))
	for i, entity := range result.Entities {
		entities[i].Name = entity.Name
		for _, m := range entity.Mentions {
			entities[i].Mentions = append(entities[i].Mentions, jsonMention{l.locate(m.Range()), rounded(m.Confidence)})
		}
	}
	if doc.Fields == nil {
		doc.Fields = map[string]json.RawMessage{}
	}
	if doc.Text != "" && doc.Text != result.Text { // Its words did not spell it.
		if doc.Fields["original_text"], err = marshal(doc.Text); err != nil {
			return err
		}
	}
	doc.Text = result.Text
	doc.Fields["entities"], err = marshal(entities)
	return err
}

// rounded drops the digits that differ from one processor to the next.
func rounded(value float64) float64 { return math.Round(value*1e4) / 1e4 }

// marshal leaves <, > and & as they are.
func marshal(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// printJSON writes one line to standard output.
func (c *console) printJSON(value any) error {
	line, err := marshal(value)
	if err == nil {
		_, err = c.harmlessStdout().Write(append(line, '\n'))
	}
	return err
}
