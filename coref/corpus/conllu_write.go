package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A conlluWriter holds what CorefUD requires to be the same, or unique, throughout a file.
type conlluWriter struct {
	started   bool
	layout    entityLayout      // set by the first labelled document
	entities  int               // the ids e1 to this one are taken
	keptIDs   map[string]string // the file that each id came from that was written as it was read
	sentences int
}

// format writes doc into the lines that were kept of it, if there are any.
func (w *conlluWriter) format(doc *Document, kept *source, notes *tally) string {
	relabel := kept == nil || !kept.hasLabelsOf(doc) || !w.admit(kept)
	var lines []sourceLine
	if kept == nil {
		lines = w.lines(doc, notes)
	} else {
		lines = slices.Clone(kept.lines)
	}

	declare := doc.Clusters != nil && (relabel || w.layout == "")
	if doc.Clusters == nil && w.layout != "" {
		notes.add(unlabelledNote, 1)
	}
	if declare && kept != nil {
		w.layout = cmp.Or(w.layout, kept.layout)
	}
	if declare {
		w.layout = cmp.Or(w.layout, corefUDLayout)
	}
	if relabel {
		w.relabel(lines, doc, kept, notes)
	}
	lines = w.withHeader(lines, doc.Key, declare, notes)
	w.started = true

	var out strings.Builder
	for _, line := range lines {
		out.WriteString(line.text + line.labels + "\n")
	}
	if lines[len(lines)-1].text != "" {
		out.WriteByte('\n')
	}
	return out.String()
}

// admit reports whether the labels of kept can stand as they are beside those already written.
func (w *conlluWriter) admit(kept *source) bool {
	if w.layout != "" && len(kept.entityIDs)+len(kept.layout) > 0 && w.layout != cmp.Or(kept.layout, corefUDLayout) {
		return false
	}
	if kept.layout.perDocument() {
		return true
	}
	for _, id := range kept.entityIDs {
		number, err := strconv.Atoi(strings.TrimPrefix(id, "e"))
		if file, taken := w.keptIDs[id]; taken && file != kept.file || !taken && err == nil && number >= 1 && number <= w.entities {
			return false
		}
	}
	if w.keptIDs == nil {
		w.keptIDs = map[string]string{}
	}
	for _, id := range kept.entityIDs {
		w.keptIDs[strings.Clone(id)] = kept.file
	}
	return true
}

// withHeader adds the comments that start a document and declare its layout, where they are needed and missing.
func (w *conlluWriter) withHeader(lines []sourceLine, key string, declare bool, notes *tally) []sourceLine {
	find := func(matches func(string) bool) int {
		return slices.IndexFunc(lines, func(l sourceLine) bool { return matches(l.text) })
	}
	declared := find(layoutComment.MatchString) >= 0
	if find(newdocComment.MatchString) < 0 && (w.started || declare && !declared) {
		lines = slices.Insert(lines, 0, newdocLine(key, notes))
	}
	if !declare {
		return lines
	}
	declaration := sourceLine{text: "# global.Entity = " + string(w.layout)}
	if !declared {
		return slices.Insert(lines, find(newdocComment.MatchString)+1, declaration)
	}
	for i, line := range lines {
		if match := layoutComment.FindStringSubmatch(line.text); match != nil && entityLayout(match[1]) != w.layout {
			lines[i] = declaration
		}
	}
	return lines
}

// relabel replaces the Entity attributes in lines with the clusters of doc.
func (w *conlluWriter) relabel(lines []sourceLine, doc *Document, kept *source, notes *tally) {
	var words []wordRow
	sentence := 0
	for i, line := range lines {
		switch {
		case line.text == "":
			sentence++
		case line.kind == wordLine:
			words = append(words, wordRow{line: i, sentence: sentence})
		}
		if line.labels != "" {
			lines[i].labels = withoutEntities(line.labels, notes)
		}
	}

	mentions := bracketable(doc.Clusters, notes)
	within := slices.DeleteFunc(mentions, func(m mention) bool { return words[m.Span[0]].sentence != words[m.Span[1]].sentence })
	notes.add("mentions left out, as they cross the end of a sentence", len(mentions)-len(within))

	ids := w.newIDs(len(doc.Clusters))
	labels := brackets(within, len(words), func(m mention) (opening, id string) {
		head := 1
		if kept != nil {
			head = max(1, kept.syntax.head(kept.syntax.mentionOf(m.Span).nodes()))
		}
		return w.layout.opening(ids[m.entity], head), ids[m.entity]
	})
	for i, word := range words {
		if len(labels[i]) > 0 {
			lines[word.line].labels = withAttribute(lines[word.line].labels, "Entity="+strings.Join(labels[i], ""))
		}
	}
}

type wordRow struct{ line, sentence int }

func (w *conlluWriter) newIDs(n int) []string {
	ids := make([]string, 0, n)
	for len(ids) < n {
		if w.layout.perDocument() {
			ids = append(ids, strconv.Itoa(len(ids)+1))
			continue
		}
		w.entities++
		id := "e" + strconv.Itoa(w.entities)
		if _, taken := w.keptIDs[id]; !taken {
			ids = append(ids, id)
		}
	}
	return ids
}

// withoutEntities removes the old labels from a MISC column, and the links that refer to them.
func withoutEntities(misc string, notes *tally) string {
	attributes := slices.DeleteFunc(strings.Split(misc, "|"), func(attribute string) bool {
		name, value, _ := strings.Cut(attribute, "=")
		if isEntityLink(name) {
			notes.add("bridging and split-antecedent links removed with the labels that they refer to", 1+strings.Count(value, ","))
		}
		if name == "Entity" {
			notes.add("mentions of the input replaced, with their attributes", strings.Count(value, "("))
		}
		return name == "Entity" || isEntityLink(name)
	})
	return cmp.Or(strings.Join(attributes, "|"), "_")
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
