package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"
)

// The fields of a JSON line that say what the user knows of a text. They are passed through as well as read.
const (
	turnsField    = "turns"
	knownField    = "known"
	mentionsField = "mention_spans"
)

// ReadKnown reads a file that holds a JSON array of known entities, as in the field "known" of a JSON line.
// Of the options it follows [WithEncoding] and [WithNotes].
func ReadKnown(path string, opts ...Option) ([]KnownEntity, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read

	var text string
	for whole, err := range ReadFrom(file, path, append(slices.Clip(opts), WithKind(KindText))...) {
		if err != nil {
			return nil, err
		}
		text = whole.Text
	}
	var value json.RawMessage
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			path = fmt.Sprintf("%s:%d", path, 1+strings.Count(text[:syntax.Offset], "\n"))
		}
		return nil, fmt.Errorf("%s: malformed JSON: %w", path, err)
	}
	var doc Document
	var notes tally
	if err := doc.parseKnown(value, &notes); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	newOptions(opts).report(notes, path)
	return doc.Known, nil
}

// isList reports whether the field holds a JSON array.
func (o jsonObject) isList(name string) bool { return o.has(name) && o[name][0] == '[' }

// known passes over a flag or a number, which is some other field of the same name.
func (o jsonObject) known(doc *Document, notes *tally) error {
	if !o.has(knownField) || !strings.ContainsRune(`[{"`, rune(o[knownField][0])) {
		return nil
	}
	return doc.parseKnown(o[knownField], notes)
}

func (d *Document) parseKnown(value json.RawMessage, notes *tally) error {
	const shape = `{"name": "...", "aliases": ["..."]}`
	var entries []json.RawMessage
	if json.Unmarshal(value, &entries) != nil {
		return fmt.Errorf("%q must be a list of entities such as %s", knownField, shape)
	}
	for i, entry := range entries {
		var entity KnownEntity
		if json.Unmarshal(entry, &entity.Name) != nil && json.Unmarshal(entry, &entity) != nil {
			return fmt.Errorf("entity %d of %q must be a name, or %s, with a string or a number for any \"id\" and a string for any \"type\"", i+1, knownField, shape)
		}
		if strings.TrimSpace(entity.Name) == "" {
			return fmt.Errorf(`entity %d of %q has no "name"`, i+1, knownField)
		}
		noteUnknownKey(entry, notes)
		// An empty cell of a spreadsheet becomes an empty alias.
		entity.Aliases = slices.DeleteFunc(entity.Aliases, func(alias string) bool { return strings.TrimSpace(alias) == "" })
		d.Known = append(d.Known, entity)
	}
	return nil
}

// noteUnknownKey names the first key of a known entity that means nothing, as it may be misspelt.
func noteUnknownKey(entry json.RawMessage, notes *tally) {
	const mostNotes = 20 // for keys that all differ
	strict := json.NewDecoder(bytes.NewReader(entry))
	strict.DisallowUnknownFields()
	if err := strict.Decode(new(jsonKnown)); entry[0] == '{' && err != nil && len(*notes) < mostNotes {
		key := strings.TrimPrefix(err.Error(), "json: unknown field ")
		notes.add(fmt.Sprintf(`known entities with the key %.40s, which is not read (other names go in "aliases")`, key), 1)
	}
}

// mentions reads spans that count characters, as Python's taggers give them, or bytes.
func (o jsonObject) mentions(doc *Document, _ *tally) error {
	var spans []json.RawMessage
	if err := o.decode(mentionsField, &spans, "a list of spans"); err != nil || spans == nil {
		return err
	}
	text := doc.mentionText()
	characters := make([]int32, 0, utf8.RuneCountInString(text)+1) // where each starts, and the last ends
	for offset := range text {
		characters = append(characters, int32(offset))
	}
	characters = append(characters, int32(len(text)))

	doc.Mentions = make([]Range, len(spans))
	for i, value := range spans {
		span, inBytes, ok := parseSpan(value)
		switch {
		case !ok:
			return fmt.Errorf(`span %d of %q must be [start, end], {"start", "end"} or {"start_byte", "end_byte"}, in whole numbers`, i+1, mentionsField)
		case inBytes:
			doc.Mentions[i] = span
		case span.Start < 0 || span.Start >= span.End || span.End >= len(characters):
			return fmt.Errorf("span [%d, %d] of %q is empty or out of range: there are %d characters, counted from 0, and a span stops before its end",
				span.Start, span.End, mentionsField, len(characters)-1)
		default:
			doc.Mentions[i] = Range{Start: int(characters[span.Start]), End: int(characters[span.End])}
		}
	}
	slices.SortFunc(doc.Mentions, func(a, b Range) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	doc.Mentions = slices.Compact(doc.Mentions)
	return nil
}

func parseSpan(value json.RawMessage) (span Range, inBytes, ok bool) {
	var pair []*float64
	var named struct {
		Start     *float64 `json:"start"`
		End       *float64 `json:"end"`
		StartByte *float64 `json:"start_byte"`
		EndByte   *float64 `json:"end_byte"`
	}
	switch {
	case json.Unmarshal(value, &pair) == nil:
	case json.Unmarshal(value, &named) != nil:
		return Range{}, false, false
	case named.StartByte != nil:
		pair, inBytes = []*float64{named.StartByte, named.EndByte}, true
	default:
		pair = []*float64{named.Start, named.End}
	}
	indices, ok := indexPair(pair)
	return Range{Start: indices[0], End: indices[1]}, inBytes, ok
}

// givenFields returns the turns, known entities and mentions that a program gave doc. Those that were read are in Fields.
func givenFields(doc *Document) (fields []jsonField) {
	add := func(name string, given bool, value any) {
		if given && doc.Fields[name] == nil {
			fields = append(fields, jsonField{name, value})
		}
	}
	spans := make([]map[string]int, len(doc.Mentions))
	for i, mention := range doc.Mentions {
		spans[i] = map[string]int{"start_byte": mention.Start, "end_byte": mention.End}
	}
	add(turnsField, doc.Turns != nil && jsonObject(doc.Fields).conversationField() == "", doc.Turns)
	add(knownField, doc.Known != nil, doc.Known)
	add(mentionsField, doc.Mentions != nil, spans)
	return fields
}
