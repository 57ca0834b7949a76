package corpus

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// linkedIDs matches one link of a Bridge or SplitAnte attribute, such as the e1<e2 of "e1<e2:part".
var linkedIDs = regexp.MustCompile(`[^=,<:]+<[^,:]+`)

// replaceLabels puts the clusters of doc in the place of the labels in lines.
func (w *conlluWriter) replaceLabels(lines []sourceLine, nodes *syntax, doc *Document, notes *tally) {
	editMisc(lines, func(name, attribute string) string {
		switch {
		case isEntityLink(name):
			notes.add("bridging and split-antecedent links removed with the labels that they refer to", 1+strings.Count(attribute, ","))
		case name == "Entity":
			notes.add("mentions of the input replaced, with their attributes", strings.Count(attribute, "("))
		default:
			return attribute
		}
		return ""
	})
	var mentions []mention
	for entity, id := range w.newIDs(len(doc.Clusters)) {
		attributes := doc.typeAttributes(entity, notes)
		notes.add("entity types left out, as the first global.Entity lacks them", w.layout.lacks(attributes))
		for _, span := range bracketable(doc.Clusters[entity], CoNLLU, notes) {
			m := nodes.mentionOf(span)
			if part := m.parts[0]; nodes.nodes[part[0]].sentence == nodes.nodes[part[1]].sentence {
				mentions = append(mentions, mention{part, w.layout.opening(id, nodes.writtenHead(m), attributes), id})
			} else {
				notes.add("mentions left out, as they cross the end of a sentence", 1)
			}
		}
	}
	addEntities(lines, mentions, len(nodes.nodes))
}

// renameLabels fits the labels that were read to this file: they get new ids, and its layout.
func (w *conlluWriter) renameLabels(lines []sourceLine, kept *source, notes *tally) {
	ids := map[string]string{}
	for i, id := range w.newIDs(len(kept.entityIDs)) {
		ids[kept.entityIDs[i]] = id
	}
	editMisc(lines, func(name, attribute string) string {
		switch {
		case name == "Entity":
			return ""
		case isEntityLink(name):
			return linkedIDs.ReplaceAllStringFunc(attribute, func(link string) string {
				from, to, _ := strings.Cut(link, "<")
				return cmp.Or(ids[from], from) + "<" + cmp.Or(ids[to], to)
			})
		}
		return attribute
	})

	var mentions []mention
	for _, m := range slices.Concat(kept.entities...) {
		values := kept.layout.values(m.opening)
		notes.add("attributes of mentions left out, as the first global.Entity lacks them", w.layout.lacks(values))
		head := kept.syntax.writtenHead(m)
		for i, part := range m.parts {
			id := ids[m.entity]
			if len(m.parts) > 1 {
				id += fmt.Sprintf("[%d/%d]", i+1, len(m.parts))
			}
			mentions = append(mentions, mention{part, w.layout.opening(id, head, values), id})
		}
	}
	addEntities(lines, mentions, len(kept.syntax.nodes))
}

// editMisc replaces each attribute in the MISC columns with what edit returns for it, and removes it if that is "".
func editMisc(lines []sourceLine, edit func(name, attribute string) string) {
	for i, line := range lines {
		if line.labels == "" {
			continue
		}
		var attributes []string
		for attribute := range strings.SplitSeq(line.labels, "|") {
			name, _, _ := strings.Cut(attribute, "=")
			if attribute = edit(name, attribute); attribute != "" {
				attributes = append(attributes, attribute)
			}
		}
		lines[i].labels = cmp.Or(strings.Join(attributes, "|"), "_")
	}
}

// addEntities writes mentions, whose spans are of nodes, into lines that have none.
func addEntities(lines []sourceLine, mentions []mention, nodes int) {
	left := brackets(mentions, nodes)
	for i, line := range lines {
		if line.kind == otherLine {
			continue
		}
		b := left[0]
		left = left[1:]
		ordered := slices.Concat(b.closes, b.opens, b.singles) // the orders that CorefUD prescribes
		if len(b.opens) == 0 {
			ordered = slices.Concat(b.singles, b.closes)
		}
		if len(ordered) > 0 {
			lines[i].labels = withAttribute(line.labels, "Entity="+strings.Join(ordered, ""))
		}
	}
}

// withAttribute adds to a MISC column, keeping the alphabetical order that is usual there.
func withAttribute(misc, attribute string) string {
	if misc == "_" {
		return attribute
	}
	attributes := strings.Split(misc, "|")
	at := slices.IndexFunc(attributes, func(other string) bool { return other > attribute })
	if at < 0 {
		at = len(attributes)
	}
	return strings.Join(slices.Insert(attributes, at, attribute), "|")
}
