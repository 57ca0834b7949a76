package corpus

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"lingmess/coref/internal/locate"
)

// The fields of a JSON line that a resolver adds.
const (
	entitiesField        = "entities"
	rewrittenField       = "rewritten"
	replacementsField    = "replacements"
	originalTextField    = "original_text"
	foreignLanguageField = "foreign_language"
)

// reservedFields mean something in a JSON line: those that a Document has a place for, those that are read and
// passed through, and those that a resolver adds.
var reservedFields = slices.Concat(ownFields, predictionFields,
	[]string{turnsField, knownField, mentionsField, entitiesField, originalTextField, rewrittenField, replacementsField})

// asidePrefix makes the name under which a field of the user's is passed through, if its own is needed.
const asidePrefix = "input_"

func noteRenamed(name, renamed string, notes *tally) {
	notes.add(fmt.Sprintf("fields called %q passed through as %q", name, renamed), 1)
}

// setAside frees a name, and keeps any field that had it.
func (o jsonObject) setAside(name string, notes *tally) {
	if o[name] == nil {
		return
	}
	renamed := asidePrefix + name
	for o[renamed] != nil {
		renamed = asidePrefix + renamed
	}
	o[renamed] = o[name]
	delete(o, name)
	noteRenamed(name, renamed, notes)
}

// set takes a value that is sure to have a JSON form.
func (o jsonObject) set(name string, value any) { o[name] = jsonValue(value) }

// replace is set for a name that a field of the user's may have.
func (o jsonObject) replace(name string, value any, notes *tally) {
	o.setAside(name, notes)
	o.set(name, value)
}

// WriteResult writes a resolver's result for source: labelled, with fields added to its JSON line.
//
// Nothing of source is lost. Its labels come back as "input_clusters" and "input_types", and so does any field whose
// name is needed. Only an earlier result is replaced, so that a line can be resolved again.
func (w *Writer) WriteResult(source, labelled *Document, fields map[string]json.RawMessage) error {
	if w.format != JSONL {
		return w.Write(labelled)
	}
	var notes tally
	all := jsonObject{}
	maps.Copy(all, source.Fields)
	if source.isResult() {
		delete(all, entitiesField)
		delete(all, foreignLanguageField)
		if all.has(rewrittenField) && all.isListOf(replacementsField, "start_byte", "entity") {
			delete(all, rewrittenField)
			delete(all, replacementsField)
		}
	} else if len(source.Clusters) > 0 {
		all.set(clustersField, source.Clusters)
		if source.Types != nil {
			all.set(typesField, source.Types)
		}
	}
	// Left as they are, these would be read as saying something of the result.
	needed := slices.Concat([]string{clustersField, foreignLanguageField}, predictionFields, slices.Sorted(maps.Keys(fields)))
	if all.isList(typesField) {
		needed = append(needed, typesField)
	}
	for _, name := range needed {
		all.setAside(name, &notes)
	}
	maps.Copy(all, fields)

	w.options.report(notes, locate.Document(labelled.Place, labelled.Key))
	line := *labelled
	line.Fields = all
	return w.Write(&line)
}

// isResult reports whether d was read from a line that a resolver wrote, whose entities repeat its clusters.
func (d *Document) isResult() bool {
	var entities []struct {
		Mentions []struct {
			StartByte *int `json:"start_byte"`
		} `json:"mentions"`
	}
	if d.Clusters == nil || json.Unmarshal(d.Fields[entitiesField], &entities) != nil || len(entities) != len(d.Clusters) {
		return false
	}
	for i, entity := range entities {
		if len(entity.Mentions) == 0 || len(entity.Mentions) != len(d.Clusters[i]) || entity.Mentions[0].StartByte == nil {
			return false
		}
	}
	return true
}

// isListOf reports whether a field holds a list of objects that all have some keys.
func (o jsonObject) isListOf(name string, keys ...string) bool {
	var objects []jsonObject
	return o.isList(name) && json.Unmarshal(o[name], &objects) == nil && !slices.ContainsFunc(objects, func(object jsonObject) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return object[key] == nil })
	})
}
