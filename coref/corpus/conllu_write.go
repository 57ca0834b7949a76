package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A conlluWriter holds what CorefUD requires to be the same, or unique, throughout a file.
type conlluWriter struct {
	started     bool
	layout      entityLayout      // set by the first labelled document
	entities    int               // the ids e1 to this one are taken
	keptIDs     map[string]string // the file that each id came from that was written as it was read
	sentences   int               // how many have been given a number for an id
	sentenceIDs map[string]string // the file that each came from, or "" for those numbers
	renamed     int               // how many sentence ids have been tried in the place of one that was taken
	enhanced    bool              // whether the first document has enhanced dependencies
}

// format writes doc into the lines that were kept of it, if there are any.
func (w *conlluWriter) format(doc *Document, kept *source, joined bool, notes *tally) string {
	replace := kept == nil || !kept.hasLabelsOf(doc)
	rename := !replace && !w.admit(kept)
	var lines []sourceLine
	var nodes *syntax
	file := ""
	if kept == nil {
		lines, nodes = w.lines(doc, notes)
	} else {
		lines, nodes, file = slices.Clone(kept.lines), kept.syntax, kept.file
	}
	w.separateSentenceIDs(lines, file, notes)
	w.matchEnhancedDependencies(lines, joined || kept == nil, notes)

	declare := doc.Clusters != nil && (replace || rename || w.layout == "")
	if doc.Clusters == nil && w.layout != "" {
		notes.add(unlabelledNote, 1)
	}
	if declare && kept != nil {
		w.layout = cmp.Or(w.layout, kept.layout)
	}
	if declare {
		w.layout = cmp.Or(w.layout, corefUDLayout)
	}
	if replace {
		w.replaceLabels(lines, nodes, doc, notes)
	} else if rename {
		w.renameLabels(lines, kept, notes)
	}
	lines = w.withHeader(lines, doc.Key, declare, joined, notes)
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
func (w *conlluWriter) withHeader(lines []sourceLine, key string, declare, joined bool, notes *tally) []sourceLine {
	find := func(matches func(string) bool) int {
		return slices.IndexFunc(lines, func(l sourceLine) bool { return matches(l.text) })
	}
	declared := find(layoutComment.MatchString) >= 0
	switch start := find(newdocComment.MatchString); {
	case start < 0 && (joined || w.started || declare && !declared):
		lines = slices.Insert(lines, 0, newdocLine(key, notes))
	case start >= 0 && joined && newdocComment.FindStringSubmatch(lines[start].text)[1] == "":
		lines[start] = newdocLine(key, notes)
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
