package corpus

import (
	"fmt"
	"regexp"
	"strings"
)

// The UD validator checks sentence ids and enhanced dependencies over a whole file, so files that pass alone may fail
// when they are joined. The sentences of one file are never changed for each other's sake: they must still match their key's.

var sentenceIDComment = regexp.MustCompile(`^#\s*sent_id\s*=\s*(\S+)`)

// separateSentenceIDs numbers the ids in lines that another file has used.
func (w *conlluWriter) separateSentenceIDs(lines []sourceLine, file string, notes *tally) {
	if w.sentenceIDs == nil {
		w.sentenceIDs = map[string]string{}
	}
	for i, line := range lines {
		match := sentenceIDComment.FindStringSubmatch(line.text)
		if match == nil {
			continue
		}
		id := match[1]
		for {
			if other, taken := w.sentenceIDs[id]; !taken || other == file && id == match[1] {
				break
			}
			w.renamed++
			id = fmt.Sprintf("%s-%d", match[1], w.renamed)
		}
		if id != match[1] {
			lines[i].text = "# sent_id = " + id
			notes.add("sentence ids changed, as another file has them", 1)
		}
		w.sentenceIDs[strings.Clone(id)] = file
	}
}

// matchEnhancedDependencies copies a document's trees to its DEPS column if the first file fills that and it does not.
func (w *conlluWriter) matchEnhancedDependencies(lines []sourceLine, otherFile bool, notes *tally) {
	enhanced := false
	for _, line := range lines {
		enhanced = enhanced || line.kind == emptyNodeLine || line.kind == wordLine && !strings.HasSuffix(line.text, "\t_\t")
	}
	switch {
	case !w.started:
		w.enhanced = enhanced
	case !otherFile || enhanced == w.enhanced:
	case enhanced:
		notes.add("documents with enhanced dependencies written after ones without, which the UD validator refuses", 1)
	default:
		for i, line := range lines {
			if columns := strings.Split(line.text, "\t"); line.kind == wordLine && isNumber(columns[headColumn]) {
				columns[depsColumn] = columns[headColumn] + ":" + columns[relationColumn]
				lines[i].text = strings.Join(columns, "\t")
			}
		}
	}
}
