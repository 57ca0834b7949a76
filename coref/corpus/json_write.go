package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

type jsonField struct {
	name  string
	value any
}

func formatJSON(doc *Document) (string, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	line.WriteByte('{')
	for _, field := range jsonFields(doc) {
		for i, part := range []any{field.name, field.value} {
			if err := encoder.Encode(part); err != nil {
				return "", fmt.Errorf("field %q: %w", field.name, err)
			}
			line.Bytes()[line.Len()-1] = ":,"[i] // in place of the encoder's newline
		}
	}
	line.Bytes()[line.Len()-1] = '}'

	// The encoder lets DEL and the C1 controls through, and terminals act on them.
	escaped := make([]byte, 0, line.Len()+1)
	for _, r := range line.String() {
		if r >= 0x7f && r <= 0x9f {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = append(escaped, string(r)...)
		}
	}
	return string(append(escaped, '\n')), nil
}

// jsonValue encodes strings, numbers and lists of them, and leaves < and & as they are, like formatJSON.
func jsonValue(value any) json.RawMessage {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // those cannot fail
	return bytes.TrimSpace(quoted.Bytes())
}

func jsonFields(doc *Document) []jsonField {
	fields := []jsonField{{keyField, doc.Key}}
	if doc.Text != "" || len(doc.Tokens) == 0 {
		fields = append(fields, jsonField{textField, doc.Text})
	}
	if doc.Tokens != nil {
		fields = append(fields, jsonField{tokensField, doc.Tokens})
	}
	if doc.Clusters != nil {
		clusters := slices.DeleteFunc(slices.Clone(doc.Clusters), func(c []Span) bool { return len(c) == 0 })
		fields = append(fields, jsonField{clustersField, clusters})
	}
	if doc.Types != nil {
		types := make([]string, 0, len(doc.Types))
		for i, cluster := range doc.Clusters {
			if len(cluster) > 0 {
				types = append(types, doc.Types[i])
			}
		}
		fields = append(fields, jsonField{typesField, types})
	}
	fields = append(fields, givenFields(doc)...)
	for _, name := range slices.Sorted(maps.Keys(doc.Fields)) {
		if !slices.Contains(ownFields, name) && (name != typesField || doc.Types == nil) {
			fields = append(fields, jsonField{name, doc.Fields[name]})
		}
	}
	if doc.Sentences != nil {
		sentences, rest := make([][]string, len(doc.Sentences)), doc.Tokens
		for i, n := range doc.Sentences {
			sentences[i], rest = append([]string{}, rest[:n]...), rest[n:]
		}
		fields = append(fields, jsonField{sentencesField, sentences})
	}
	if doc.Speakers != nil { // flat, which is what fastcoref expects beside "tokens"
		speakers := make([]string, len(doc.Speakers))
		for i, name := range doc.Speakers {
			speakers[i] = cmp.Or(name, unknownSpeaker)
		}
		fields = append(fields, jsonField{speakersField, speakers})
	}
	return fields
}
