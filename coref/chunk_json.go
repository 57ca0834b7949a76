package coref

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"lingmess/coref/corpus"
)

type jsonChunkEntity struct {
	Entity int `json:"entity"`
	jsonIdentity
}

// WriteChunks writes a JSON line for each of a result's [Result.Chunks]. Each has the source's key and other fields,
// as in [Writer.Write], except those that hold the whole text again.
func (w *Writer) WriteChunks(result Result, options ChunkOptions) error {
	if result.Document == nil {
		return errNilDocument
	}
	if w.format != corpus.JSONL {
		return errors.New("chunks can be written only as JSON Lines")
	}
	source, l := result.source(), newLocator(result.Text)
	passed := &corpus.Document{Fields: fieldsOfChunks(source)}
	for index, c := range result.Chunks(options) {
		entities := make([]jsonChunkEntity, len(c.Entities))
		for i, entity := range c.Entities {
			entities[i] = jsonChunkEntity{entity, result.Entities[entity].jsonIdentity()}
		}
		fields := map[string]any{
			"index": index, "start": l.codePoints(c.Start), "end": l.codePoints(c.End), "start_byte": c.Start, "end_byte": c.End,
			"headings": append([]string{}, c.Headings...), "entities": entities, "standalone": c.Standalone,
		}
		if result.ForeignLanguage != "" {
			fields["foreign_language"] = result.ForeignLanguage
		}
		encoded, err := encodeFields(fields)
		if err != nil {
			return placed(source, err)
		}
		if err := w.out.WriteResult(passed, &corpus.Document{Key: source.Key, Place: source.Place, Text: c.Text}, encoded); err != nil {
			return err
		}
	}
	return nil
}

// fieldsOfChunks leaves out the fields that were read, and those of an earlier result. They are about the whole text, and
// grow with it.
func fieldsOfChunks(source *corpus.Document) map[string]json.RawMessage {
	fields := maps.Clone(source.Fields)
	dropIf := func(wasRead bool, names ...string) {
		maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return wasRead && slices.Contains(names, name) })
	}
	dropIf(source.Known != nil, "known")
	dropIf(source.Mentions != nil, "mention_spans")
	dropIf(source.Clusters != nil && fields["entities"] != nil, "entities", "rewritten", "replacements", "original_text", "foreign_language")
	for _, name := range []string{"turns", "messages", "conversations", "conversation"} { // One that is no list may be an id.
		dropIf((source.Turns != nil || source.Speakers != nil) && bytes.HasPrefix(fields[name], []byte("[")), name)
	}
	return fields
}
