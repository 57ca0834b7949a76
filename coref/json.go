package coref

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
)

type jsonEntity struct {
	Name string `json:"name"`
	jsonIdentity
	Aliases  []string      `json:"aliases"`
	Mentions []jsonMention `json:"mentions"`
}

// A jsonIdentity is what a document's entities and a chunk's both have.
type jsonIdentity struct {
	FullName string `json:"full_name"`
	Type     string `json:"type,omitempty"`
	ID       any    `json:"id,omitempty"`
}

func (e Entity) jsonIdentity() jsonIdentity {
	identity := jsonIdentity{FullName: cmp.Or(e.FullName, e.Name), Type: e.Type}
	switch {
	case e.ID == "":
	case e.numericID:
		identity.ID = json.Number(e.ID)
	default:
		identity.ID = e.ID
	}
	return identity
}

type jsonMention struct {
	Excerpt
	Confidence float64     `json:"confidence,omitempty"`
	Kind       MentionKind `json:"kind,omitempty"`
}

// A jsonReplacement has the offsets of what it replaces, and the new text.
type jsonReplacement struct {
	Excerpt
	Entity     int     `json:"entity"`
	Confidence float64 `json:"confidence"`
}

// jsonFields returns what only a result has, such as its "entities".
func (w *Writer) jsonFields(result Result) (map[string]json.RawMessage, error) {
	l := newLocator(result.Text)
	fields := map[string]any{"entities": jsonEntities(result.Document, l)}
	if w.Rewrite != nil {
		rewritten := result.Rewrite(*w.Rewrite)
		fields["rewritten"], fields["replacements"] = rewritten.Text, jsonReplacements(rewritten.Replacements, l)
	}
	if result.ForeignLanguage != "" {
		fields["foreign_language"] = result.ForeignLanguage
	}
	if given := result.source().Text; given != "" && given != result.Text { // Its words did not spell it.
		fields["original_text"] = given
	}
	return encodeFields(fields)
}

func encodeFields(fields map[string]any) (map[string]json.RawMessage, error) {
	encoded := map[string]json.RawMessage{}
	for name, value := range fields {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return nil, err
		}
		encoded[name] = text.Bytes()
	}
	return encoded, nil
}

func jsonEntities(doc *Document, l locator) []jsonEntity {
	entities := make([]jsonEntity, len(doc.Entities))
	for i, entity := range doc.Entities {
		entities[i] = jsonEntity{Name: entity.Name, jsonIdentity: entity.jsonIdentity(), Aliases: append([]string{}, entity.Aliases...)}
		for _, m := range entity.Mentions {
			entities[i].Mentions = append(entities[i].Mentions, jsonMention{l.excerpt(m.Range()), rounded(m.Confidence), m.Kind})
		}
	}
	return entities
}

func jsonReplacements(replacements []Replacement, l locator) []jsonReplacement {
	all := make([]jsonReplacement, len(replacements))
	for i, r := range replacements {
		all[i] = jsonReplacement{l.excerpt(Range{Start: r.Start, End: r.End}), r.Entity, rounded(r.Confidence)}
		all[i].Text = r.Text
	}
	return all
}

// rounded drops the digits that differ from one processor to the next.
func rounded(value float64) float64 { return math.Round(value*1e4) / 1e4 }
