package corpus

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"lingmess/internal/text/textfile"
)

// A tableReader reads CSV or TSV, with a document for each row.
type tableReader struct {
	in    *input
	field string

	header     header
	textColumn int
	keyColumn  int      // -1 if there is none
	fields     []string // the name in Document.Fields of each column, or "" for one that is not passed through
	lines      rowLines
	rows       *csv.Reader // nil until the header is read
	ended      bool
}

func (r *tableReader) next(notes *tally) (*Document, error) {
	if r.ended {
		return nil, io.EOF
	}
	if r.rows == nil {
		if err := r.readHeader(notes); err != nil {
			r.ended = true
			return nil, err
		}
	}
	for {
		cells, line, err := r.readRow(notes)
		switch {
		case errors.Is(err, io.EOF):
			return nil, err
		case errors.Is(err, textfile.ErrTooLarge): // nothing tells where the next row starts
			r.ended = true
			return nil, r.in.errorf(line, "%w; the rest of the table is not read", err)
		case err != nil:
			return nil, r.in.errorf(line, "%w", err)
		case allBlank(cells):
		case slices.Equal(header{cells: cells}.names(), r.header.names()): // files were joined
			notes.add("repeated headers left out", 1)
		default:
			return r.document(cells, line)
		}
	}
}

func (r *tableReader) readHeader(notes *tally) (err error) {
	r.header = findHeader(r.in.r, r.field)
	r.lines.in = r.in
	var line numberedLine
	for above := 0; above <= r.header.above; {
		if line, err = r.lines.next(); errors.Is(err, textfile.ErrTooLarge) {
			return r.in.errorf(r.in.line, "%w", err)
		} else if err != nil {
			return err
		}
		if strings.TrimSpace(line.text) != "" {
			above++
		}
	}
	notes.add("lines above a table's header left out", r.header.above)
	r.header.cells = splitLine(line.text, r.header.delimiter) // all of it, should it be longer than the lookahead
	if r.textColumn, err = r.header.textColumn(r.field); err != nil {
		return r.in.errorf(line.number, "%w", err)
	}
	r.nameFields(notes)
	r.rows = r.newCSVReader(&r.lines)
	return nil
}

// nameFields gives each column a name in Document.Fields that no other has, and that means nothing in a JSON line.
func (r *tableReader) nameFields(notes *tally) {
	r.keyColumn = r.header.keyColumn()
	r.fields = make([]string, len(r.header.cells))
	taken := map[string]bool{}
	for column := range r.fields {
		name := r.header.name(column)
		switch {
		case column == r.textColumn, column == r.keyColumn && name == keyField:
			continue
		case name == "":
			name = fmt.Sprintf("column_%d", column+1)
		case slices.Contains(reservedFields, name):
			noteRenamed(name, asidePrefix+name, notes)
			name = asidePrefix + name
		}
		for taken[name] {
			name = fmt.Sprintf("%s_%d", name, column+1)
		}
		r.fields[column], taken[name] = name, true
	}
}

func (r *tableReader) newCSVReader(source io.Reader) *csv.Reader {
	rows := csv.NewReader(source)
	rows.Comma, rows.FieldsPerRecord = r.header.delimiter, -1
	// In "id, text" the space belongs to the comma.
	rows.TrimLeadingSpace = rows.Comma != '\t' && len(r.header.cells) > 1 && strings.HasPrefix(r.header.cells[1], " ")
	return rows
}

// readRow returns the cells of the next row, and the line on which it starts.
func (r *tableReader) readRow(notes *tally) (cells []string, line int, err error) {
	r.lines.startRow()
	cells, err = r.rows.Read()
	row := r.lines.row
	if len(row) == 0 {
		return nil, r.in.line, err
	}
	if _, badQuote := errors.AsType[*csv.ParseError](err); !badQuote && (err != nil || !r.swallowsRows(row, notes)) {
		return cells, row[0].number, err
	}

	// Lazy quotes throughout would let one open quote swallow the rows after it. So only this line is read so.
	r.lines.giveBack(row[1:])
	switch text := row[0].text; {
	case r.header.delimiter == '\t', r.header.delimiter == noDelimiter: // such files often quote nothing
		return strings.Split(text, string(r.header.delimiter)), row[0].number, nil
	case errors.Is(err, csv.ErrBareQuote) && len(row) == 1: // as in: a 5" disk
		lazy := r.newCSVReader(strings.NewReader(text))
		lazy.LazyQuotes = true
		cells, err = lazy.Read()
		return cells, row[0].number, err
	}
	return nil, row[0].number, errors.New(`a quoted cell is not closed, or holds a quote that is not doubled ("")`)
}

// swallowsRows reports whether the quotes around a cell of several lines are only two that stray, in a file that
// quotes nothing. That takes tabs, which texts seldom hold, and lines that are each a whole row. Doubt is noted.
func (r *tableReader) swallowsRows(lines []numberedLine, notes *tally) bool {
	cellsOf := func(line numberedLine) []string { return strings.Split(line.text, string(r.header.delimiter)) }
	if len(lines) == 1 || len(r.fields) == 1 {
		return false
	}
	numbered := isNumber(cellsOf(lines[0])[0])
	whole, alike := true, 0
	for _, line := range lines {
		if cells := cellsOf(line); line.text != "" {
			startsAlike := len(cells) > 1 && cells[0] != "" && isNumber(cells[0]) == numbered
			if whole = whole && startsAlike && len(cells) == len(r.fields); startsAlike {
				alike++
			}
		}
	}
	isTabbed := r.header.delimiter == '\t'
	switch {
	case whole && isTabbed:
		notes.add("quotation marks read as text, as the lines between them are whole rows", 1)
		return true
	case alike > 1 && (numbered || isTabbed):
		notes.add("quoted cells of several lines, some of which look like rows of their own", 1)
	}
	return false
}

func (r *tableReader) document(cells []string, line int) (*Document, error) {
	width := len(r.fields)
	if len(cells) <= r.textColumn {
		return nil, r.in.errorf(line, "the row ends before its text, which is in column %d", r.textColumn+1)
	}
	if !allBlank(cells[min(len(cells), width):]) {
		return nil, r.in.errorf(line, "the row has %d cells, and the header %d: a cell that holds %q must be quoted",
			len(cells), width, r.header.delimiter)
	}

	doc := &Document{Key: r.in.defaultKey(), Text: cells[r.textColumn], Place: r.in.place(line)}
	for column, cell := range cells[:min(len(cells), width)] {
		if key := strings.TrimSpace(cell); column == r.keyColumn && key != "" {
			doc.Key = key
		}
		if r.fields[column] == "" || cell == "" && r.header.name(column) == "" {
			continue
		}
		if doc.Fields == nil {
			doc.Fields = map[string]json.RawMessage{}
		}
		doc.Fields[r.fields[column]] = jsonValue(cell)
	}
	return doc, nil
}

func allBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// rowLines feeds a csv.Reader one line at a time, and remembers the lines of the row that it is reading.
type rowLines struct {
	in      *input
	pending []numberedLine // given back, to be read again
	row     []numberedLine
	size    int // of the row so far
	unread  strings.Reader
}

func (l *rowLines) startRow() { l.row, l.size = nil, 0 }

func (l *rowLines) giveBack(lines []numberedLine) {
	if len(lines) > 0 {
		l.pending = slices.Concat(lines, l.pending)
	}
}

func (l *rowLines) Read(p []byte) (int, error) {
	for l.unread.Len() == 0 {
		line, err := l.next()
		if err != nil {
			return 0, err
		}
		if len(l.row) == 0 { // between rows
			if line.text = strings.TrimLeft(line.text, "\x1a"+textfile.BOM); line.text == "" {
				continue
			}
		}
		l.row, l.size = append(l.row, line), l.size+len(line.text)+1
		l.unread.Reset(line.text + "\n")
	}
	return l.unread.Read(p)
}

func (l *rowLines) next() (numberedLine, error) {
	if len(l.pending) > 0 {
		line := l.pending[0]
		l.pending = l.pending[1:]
		return line, nil
	}
	return l.in.readLine(textfile.MaxBytes - l.size)
}
