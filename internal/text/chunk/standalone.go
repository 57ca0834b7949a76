package chunk

import (
	"slices"
	"strings"

	"lingmess/internal/offsets"
	"lingmess/internal/text/markup"
	"lingmess/internal/text/rewrite"
)

// A part is what a chunk holds of one block.
type part struct {
	*block
	prose offsets.Range
	code  string
}

// parts leaves out the blocks of which a range of the source holds only markup.
func (d Document) parts(blocks []block, within offsets.Range) (parts []part) {
	for i := range blocks {
		p := part{block: &blocks[i]}
		start, end := max(p.Start, within.Start), min(p.End, within.End)
		switch {
		case start >= end:
		case !p.isCode:
			p.prose.Start, p.prose.End = d.Prose.FromSource(start, end)
		case p.hasTags:
			p.code = markup.CodeText(d.Source[start:end])
		default:
			p.code = d.Source[start:end]
		}
		if p.code = strings.TrimRight(strings.TrimLeft(p.code, "\r\n"), " \t\r\n"); p.code != "" || p.prose.Len() > 0 {
			parts = append(parts, p)
		}
	}
	return parts
}

var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Standalone writes a chunk as plain text: a line of headings, and then its prose with the edits made, and its code.
// A turn starts with its speaker, and the later rows of a table come under its header. A topic, if there is one,
// takes the place of the headings, unless the rest says it.
func (c Chunk) Standalone(prose string, edits []rewrite.Edit, topic string) string {
	lines := []string{strings.Join(c.Headings, " > "), write(c.header, prose, nil), write(c.parts, prose, edits)}
	if label(topic) != "" && !rewrite.Says(strings.Join(lines, "\n"), topic) {
		lines[0] = topic
	}
	return lineFeeds.Replace(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"))
}

func write(parts []part, prose string, edits []rewrite.Edit) string {
	var b strings.Builder
	for i, p := range parts {
		switch {
		case i == 0, p.seam == betweenCells:
		case p.seam == betweenParagraphs, p.seam == betweenTurns && p.speaker == "":
			b.WriteString("\n\n")
		default:
			b.WriteByte('\n')
		}
		if label(p.speaker) != "" && (i == 0 || p.seam == betweenTurns) {
			b.WriteString(p.speaker + ": ")
		}
		if i > 0 || p.seam != betweenCells {
			b.WriteString(strings.Repeat(" | ", p.cells))
		}
		if p.mark != "" {
			b.WriteString(p.mark + " ")
		}
		b.WriteString(p.code + rewrite.Apply(prose, edits, p.prose.Start, p.prose.End).Text)
	}
	return b.String()
}
