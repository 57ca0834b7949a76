package markup

import (
	"strings"

	"lingmess/internal/offsets"
)

// splitLines returns the lines of a text without their ends, which may be of any of the three kinds.
func splitLines(text string) (lines []offsets.Range) {
	for start := 0; start < len(text); {
		length := strings.IndexAny(text[start:], "\r\n")
		if length < 0 {
			return append(lines, offsets.Range{Start: start, End: len(text)})
		}
		lines = append(lines, offsets.Range{Start: start, End: start + length})
		if start += length + 1; strings.HasPrefix(text[start-1:], "\r\n") {
			start++
		}
	}
	return lines
}

// A page is a text with its lines.
type page struct {
	text  string
	lines []offsets.Range
}

// line returns line i without white space at its ends, or "" if there is no such line.
func (p page) line(i int) string {
	if i < 0 || i >= len(p.lines) {
		return ""
	}
	return strings.TrimSpace(p.lines[i].In(p.text))
}

func (p page) indent(i int) int {
	line := p.lines[i].In(p.text)
	margin := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(margin) + 3*strings.Count(margin, "\t")
}

func (p page) isIndented(i int) bool { return p.line(i) != "" && p.indent(i) >= 2 }

// lastWhile goes on from line i over the lines that hold, and returns the last of them.
func (p page) lastWhile(i int, holds func(int) bool) int {
	for i+1 < len(p.lines) && holds(i+1) {
		i++
	}
	return i
}
