package corpus

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lingmess/internal/text/textfile"
)

// keyWithPart undoes conllKey.
var keyWithPart = regexp.MustCompile(`^(.+)_(0|[1-9]\d{0,2})$`)

// formatCoNLL writes doc into the lines that were kept of it, if there are any.
func formatCoNLL(doc *Document, kept *source, joined bool, notes *tally) string {
	if doc.Clusters == nil {
		notes.add(unlabelledNote, 1)
	}
	relabel := kept == nil || !kept.hasLabelsOf(doc)
	var lines []sourceLine
	var ends []bool
	if kept != nil {
		lines, ends = kept.lines, sentenceEnds(kept.read.Sentences, len(doc.Tokens))
		if joined {
			lines = withName(lines, doc.Key, notes)
		}
	} else {
		ends = writtenSentenceEnds(doc)
		lines = conllLines(doc, ends, notes)
	}

	var labels []wordBrackets
	none := noLabel(lines)
	if relabel {
		var mentions []mention
		for entity, cluster := range doc.Clusters {
			for _, span := range bracketable(cluster, CoNLL, notes) {
				mentions = append(mentions, mention{span, strconv.Itoa(entity), strconv.Itoa(entity)})
			}
		}
		labels = brackets(mentions, len(doc.Tokens))
	}
	var out strings.Builder
	word := 0
	for _, line := range lines {
		if line.kind == wordLine {
			if relabel {
				b := labels[word] // The reference scorer numbers the entities of one-word mentions first.
				line.labels = cmp.Or(strings.Join(slices.Concat(b.singles, b.closes, b.opens), "|"), none)
			}
			if ends[word] {
				line.labels += "\n"
			}
			word++
		}
		out.WriteString(line.text + line.labels + "\n")
	}
	return out.String()
}

// noLabel returns what the dialect of lines has in the last column outside mentions.
func noLabel(lines []sourceLine) string {
	i := slices.IndexFunc(lines, func(l sourceLine) bool { return l.kind == wordLine && len(l.labels) <= 1 })
	if i < 0 || lines[i].labels == "" && !strings.HasSuffix(lines[i].text, "_\t") {
		return "-"
	}
	return lines[i].labels
}

// beginLine returns the line that starts a document, and the name and the part in it.
func beginLine(key string, notes *tally) (line sourceLine, name, part string) {
	name, part, paddedPart := cell(key, " ", "keys", notes), "0", "0"
	if match := keyWithPart.FindStringSubmatch(name); match != nil {
		name, part, paddedPart = match[1], match[2], fmt.Sprintf("%03s", match[2])
	}
	return sourceLine{text: fmt.Sprintf("#begin document (%s); part %s", name, paddedPart)}, name, part
}

// withName names a document that has no name, as the reference scorer tells documents apart by nothing else.
func withName(lines []sourceLine, key string, notes *tally) []sourceLine {
	begin := slices.IndexFunc(lines, func(l sourceLine) bool { return beginDocument.MatchString(l.text) })
	if conllKey(lines[begin].text) == "" {
		lines = slices.Clone(lines)
		lines[begin], _, _ = beginLine(key, notes)
	}
	return lines
}

// conllLines lays doc out in the twelve columns of OntoNotes.
func conllLines(doc *Document, ends []bool, notes *tally) []sourceLine {
	begin, name, part := beginLine(doc.Key, notes)
	lines := []sourceLine{begin}

	name = strings.NewReplacer(" ", "_", "#", "_", textfile.BOM, "_").Replace(name) // so that no row reads as a comment
	number := 0
	for i, word := range doc.Tokens {
		speaker := unknownSpeaker
		if doc.Speakers != nil && doc.Speakers[i] != "" {
			speaker = cell(doc.Speakers[i], "_", "speakers' names", notes)
		}
		if unescaped(word) != word {
			notes.add(`words "/." and "/?" that read back without their slash`, 1)
		}
		row := fmt.Sprintf("%s\t%s\t%d\t%s\t-\t*\t-\t-\t-\t%s\t*\t", name, part, number, cell(word, "_", "words", notes), speaker)
		lines = append(lines, sourceLine{text: row, labels: "-", kind: wordLine})
		if number++; ends[i] {
			number = 0
		}
	}
	return append(lines, sourceLine{text: "#end document"})
}
