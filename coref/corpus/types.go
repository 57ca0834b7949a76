package corpus

import (
	"regexp"
	"slices"
)

// typeAttribute names the entity type in CorefUD's brackets.
const typeAttribute = "etype"

// unfitForBracket matches what would end an attribute, a bracket or a column of CoNLL-U.
var unfitForBracket = regexp.MustCompile(`[-()|=\s]`)

// knownTypes returns nil if none of types is known.
func knownTypes(types []string) []string {
	if !slices.ContainsFunc(types, func(name string) bool { return name != "" }) {
		return nil
	}
	return types
}

// withoutStaleTypes returns d, or a copy without Types if those were left behind when it got other Clusters.
func (d *Document) withoutStaleTypes(notes *tally) *Document {
	if d.Types == nil || len(d.Types) == len(d.Clusters) {
		return d
	}
	notes.add("entity types left out, as they are not one for each cluster", len(d.Types))
	untyped := *d
	untyped.Types = nil
	return &untyped
}

// typesOf returns the first type that the mentions of each of the entities declare.
func (r *mentionReader) typesOf(ids []string, layout entityLayout) []string {
	types := make([]string, len(ids))
	for i, id := range ids {
		for _, m := range r.entities[id] {
			if types[i] = layout.values(m.opening)[typeAttribute]; types[i] != "" {
				break
			}
		}
	}
	return knownTypes(types)
}

// typeAttributes returns what the brackets of a cluster say of its type.
func (d *Document) typeAttributes(cluster int, notes *tally) map[string]string {
	if d.Types == nil || d.Types[cluster] == "" {
		return nil
	}
	name := unfitForBracket.ReplaceAllString(d.Types[cluster], "_")
	if name != d.Types[cluster] {
		notes.add("entity types changed, as they held a character that parts attributes", 1)
	}
	return map[string]string{typeAttribute: name}
}
