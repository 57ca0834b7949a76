package corpus

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lingmess/internal/setting"
	"lingmess/internal/text/textfile"
)

const (
	headerLines = 20 // the header is among this many lines that are not blank
	delimiters  = "\t,;"
	noDelimiter = '\x1f' // for a table of one column, whose cells may hold any punctuation
)

// identifier is a column's name that no prose would be taken for.
var identifier = regexp.MustCompile(`^[\pL_][\pL\pN_-]{0,39}$`)

// A header is a line of a table, split at one delimiter, as a candidate for the line that names the columns.
type header struct {
	cells     []string // as they stand, with any spaces around them
	delimiter rune
	above     int // how many lines that are not blank come before it
}

// findHeader looks for the first line that has a column called field, and consumes nothing.
// Failing that, it returns the first line of several names, or else the first line.
func findHeader(r *bufio.Reader, field string) header {
	lines := lookahead{r: r}
	var first, several header
	for above := range headerLines {
		line := lines.nextUntrimmed()
		if line == "" {
			break
		}
		h := splitHeader(line, field)
		h.above = above
		switch {
		case len(h.columnsCalled(field)) > 0:
			return h
		case above == 0:
			first = h
		}
		if names := h.names(); several.cells == nil && len(names) > 1 && len(splitLine(lines.peek(), h.delimiter)) >= len(names) {
			several = h
		}
	}
	if several.cells != nil {
		return several
	}
	return first
}

// splitHeader takes the delimiter that gives a column called field, or else the most columns.
func splitHeader(line, field string) header {
	best := header{cells: splitLine(line, noDelimiter), delimiter: noDelimiter}
	for _, delimiter := range delimiters {
		h := header{cells: splitLine(line, delimiter), delimiter: delimiter}
		if cmp.Or(len(h.columnsCalled(field))-len(best.columnsCalled(field)), len(h.cells)-len(best.cells)) > 0 {
			best = h
		}
	}
	return best
}

// splitLine returns the cells of one line, and forgives its quotes.
func splitLine(line string, delimiter rune) []string {
	r := csv.NewReader(strings.NewReader(textfile.Decode([]byte(line))))
	r.Comma, r.LazyQuotes = delimiter, true
	cells, _ := r.Read() // with lazy quotes, only an empty line fails
	return cells
}

// name returns the name of a column, without the spaces and quotes around it.
func (h header) name(column int) string {
	return strings.Trim(strings.TrimSpace(h.cells[column]), `"`+textfile.BOM)
}

// names returns the names that are not empty.
func (h header) names() (names []string) {
	for column := range h.cells {
		if name := h.name(column); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// columnsCalled ignores case, unless a column has the very name. The empty name stands for "text".
func (h header) columnsCalled(name string) []int {
	name = cmp.Or(name, textField)
	var exact, folded []int
	for column := range h.cells {
		if own := h.name(column); own == name {
			exact = append(exact, column)
		} else if strings.EqualFold(own, name) {
			folded = append(folded, column)
		}
	}
	if exact != nil {
		return exact
	}
	return folded
}

// keyColumn returns the column that names the rows, or -1.
func (h header) keyColumn() int {
	for _, name := range []string{keyField, "id"} {
		if columns := h.columnsCalled(name); columns != nil {
			return columns[0]
		}
	}
	return -1
}

// textColumn returns the column that holds the text, if that is clear.
func (h header) textColumn(field string) (int, error) {
	problem := "no column is"
	switch columns := h.columnsCalled(field); {
	case len(columns) == 1:
		return columns[0], nil
	case len(columns) > 1:
		problem = "several columns are"
	case field == "" && len(h.cells) == 1 && identifier.MatchString(h.name(0)) && h.keyColumn() < 0:
		return 0, nil
	}
	return 0, markedError{fmt.Errorf("%s called %q: the columns are %s", problem, cmp.Or(field, textField), listNames(h.names())), setting.ErrTextField}
}

// looksLikeTable judges an input that has no telling extension. Prose has commas too, so it asks for a header that
// is written as programs write them, and for rows of its width: one if it names the text, and otherwise two.
func looksLikeTable(r *bufio.Reader, field string) bool {
	h := findHeader(r, field)
	rowsNeeded := 2
	if len(h.columnsCalled(field)) > 0 {
		rowsNeeded = 1
	}
	spaced := slices.ContainsFunc(h.cells, func(cell string) bool { return strings.HasPrefix(cell, " ") })
	worded := slices.ContainsFunc(h.names(), func(name string) bool { return !identifier.MatchString(name) })
	const titleLines = 3
	if len(h.names()) < 2 || spaced || worded && rowsNeeded == 2 || h.above > titleLines {
		return false
	}

	lines := lookahead{r: r}
	for range h.above + 1 {
		if isCodeFence(lines.next()) {
			return false
		}
	}
	for range rowsNeeded {
		line := lines.nextUntrimmed()
		if strings.Count(line, `"`)%2 == 1 { // a cell goes on over the next lines
			return strings.Contains(string(h.delimiter)+line, string(h.delimiter)+`"`)
		}
		if len(splitLine(line, h.delimiter)) != len(h.cells) {
			return false
		}
	}
	return true
}

// listNames quotes the names of columns or fields for a message, and keeps that short.
func listNames(names []string) string {
	const most = 40
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return cmp.Or(strings.Join(quoted, ", "), "none")
}
