package corpus

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	beginDocument = regexp.MustCompile(`^#\s*begin document\b\s*(.*?)\s*$`)
	endDocument   = regexp.MustCompile(`^#\s*end document\b`)
	documentName  = regexp.MustCompile(`^(?:\((.*)\)|(.*?))\s*;?\s*(?:;\s*part\s+(\d+))?$`)
	// GICoref puts a mark after some ids, as in "(1*)". SemEval-2010's "(1+2)" refers to two entities at once.
	conllLabels  = regexp.MustCompile(`^([-_]|(\|?(\(\d+(\+\d+)+\)|\(\d+[*?!]*\)?|\d+[*?!]*\)))+\|?)$`)
	conllBracket = regexp.MustCompile(`(\(?)([\d+]+)([*?!]*)(\)?)`)
)

// The columns of a row. OntoGUM's rows are narrow: a number, a word and its labels.
// GICoref and the reference scorer's own test cases have bare ones, which lack the number too.
const (
	bareColumns        = 2
	narrowColumns      = 3
	fourColumns        = 4 // whose order varies: see findWords
	minWideColumns     = 5
	wideWordColumn     = 3
	speakerColumn      = 9
	columnsWithSpeaker = 12
)

// A conllReader reads CoNLL-2012.
type conllReader struct {
	lines lineReader
}

func (r *conllReader) document(notes *tally) (*Document, error) {
	in := r.lines.in
	b := conllBuilder{in: in, notes: notes, brackets: newBracketReader(in), source: &source{format: CoNLL, file: in.name, joined: in.joined}}
	begin, err := r.begin(&b)
	if err != nil {
		return nil, err
	}
	for {
		line, err := r.lines.next()
		switch begins := beginDocument.MatchString(line.text); {
		case begins || errors.Is(err, io.EOF):
			if begins {
				r.lines.giveBack(line)
			}
			return nil, in.errorf(begin.number, `the document that begins here has no "#end document"`)
		case err != nil:
			return nil, err
		case endDocument.MatchString(line.text):
			b.addComment(line)
			return b.finish(begin)
		case isComment(line.text) && !b.isBareRow(line.text):
			b.addComment(line)
		default:
			if err := b.addRow(line); err != nil {
				return nil, err
			}
		}
	}
}

// begin reads up to the line that begins a document, and returns it. It passes over stray lines, such as
// WikiCoref's "null", but not over rows, which would be a lost document.
func (r *conllReader) begin(b *conllBuilder) (numberedLine, error) {
	firstStray := 0
	for {
		line, err := r.lines.next()
		switch {
		case errors.Is(err, io.EOF) && b.in.documents == 0 && firstStray > 0: // not this format at all
			return line, b.in.errorf(firstStray, `expected "#begin document"`)
		case err != nil:
			if errors.Is(err, io.EOF) {
				b.notes.add("comments after the last document not read", len(b.source.lines))
			}
			return line, err
		case beginDocument.MatchString(line.text):
			b.addComment(line)
			return line, nil
		case endDocument.MatchString(line.text), !isComment(line.text) && looksLikeRow(line.text):
			return line, b.in.errorf(line.number, `expected "#begin document"`)
		case isComment(line.text):
			b.addComment(line)
		default:
			firstStray = cmp.Or(firstStray, line.number)
			b.notes.add("stray lines between documents not read", 1)
		}
	}
}

func looksLikeRow(line string) bool {
	columns, _ := splitRow(line)
	last := columns[len(columns)-1]
	return len(columns) >= minWideColumns && isNumber(columns[2]) || len(columns) >= bareColumns && conllLabels.MatchString(last)
}

// A conllBuilder gathers the rows of one document.
type conllBuilder struct {
	in       *input
	notes    *tally
	brackets *bracketReader
	source   *source
	narrow   int        // the number of columns, if the rows are not wide
	cells    [][]string // of each row, if it has four
	words    []string
	speakers []string
	rows     []rowPosition
}

type rowPosition struct {
	line, number int // in the file, and as the row's own column has it
	linesBefore  int // how many lines of the document that are not blank come before it
}

func (b *conllBuilder) addComment(line numberedLine) {
	b.source.lines = append(b.source.lines, sourceLine{text: line.text})
}

// isBareRow reports whether line is a word and its labels. Such a word may be a hashtag, and look like a comment.
func (b *conllBuilder) isBareRow(line string) bool {
	columns := strings.Fields(line)
	return (b.narrow == len(columns) || len(b.words) == 0 && strings.Contains(line, "\t")) &&
		(len(columns) == bareColumns || len(columns) == fourColumns) && conllLabels.MatchString(columns[len(columns)-1])
}

func (b *conllBuilder) addRow(line numberedLine) error {
	columns, labelsAt := splitRow(line.text)
	word := len(b.words)
	if word == 0 && len(columns) >= bareColumns && len(columns) < minWideColumns {
		b.narrow = len(columns)
	}
	wordColumn := wideWordColumn
	switch {
	case b.narrow > 0 && len(columns) != b.narrow:
		return b.in.errorf(line.number, "expected %d columns like the rows above, found %d", b.narrow, len(columns))
	case b.narrow == fourColumns:
		wordColumn, b.cells = 0, append(b.cells, columns)
	case b.narrow > 0:
		wordColumn = b.narrow - 2
	case len(columns) < minWideColumns:
		return b.in.errorf(line.number, "expected at least %d columns (document, part, number, word, coreference), found %d",
			minWideColumns, len(columns))
	}
	number := 0
	if wordColumn > 0 {
		var err error
		if number, err = strconv.Atoi(columns[wordColumn-1]); err != nil {
			return b.in.errorf(line.number, "expected a word's number in column %d, found %.40q", wordColumn, columns[wordColumn-1])
		}
	}
	labels, speaker := columns[len(columns)-1], ""
	if len(columns) >= columnsWithSpeaker {
		speaker = columns[speakerColumn]
	}
	b.words, b.speakers = append(b.words, unescaped(columns[wordColumn])), append(b.speakers, speaker)
	b.rows = append(b.rows, rowPosition{line: line.number, number: number, linesBefore: len(b.source.lines)})
	b.source.lines = append(b.source.lines, sourceLine{text: line.text[:labelsAt], labels: labels, kind: wordLine})
	return b.addLabels(labels, word, line.number)
}

// unescaped undoes the slash with which OntoNotes' transcripts end a sentence.
func unescaped(word string) string {
	if word == "/." || word == "/?" {
		return word[1:]
	}
	return word
}

func (b *conllBuilder) addLabels(labels string, word, line int) error {
	if labels != "" && !conllLabels.MatchString(labels) {
		return b.in.errorf(line, `expected coreference such as "(1", "1)", "(1)" or "-" in the last column, found %.40q`, labels)
	}
	for _, bracket := range conllBracket.FindAllStringSubmatch(labels, -1) {
		opens, id, closes := bracket[1] != "", bracket[2], bracket[4] != ""
		if strings.Contains(id, "+") { // the reference scorer discards these too
			b.notes.add("mentions of several entities at once not read", 1)
			continue
		}
		if bracket[3] != "" {
			b.notes.add("marks after an entity's id, such as *, not read", 1)
		}
		if opens {
			b.brackets.opening(id, word, line)
		}
		if closes {
			span, err := b.brackets.closing(id, word, line)
			if err != nil {
				return err
			}
			b.brackets.keep(id, span)
		}
	}
	return nil
}

// splitRow returns the columns of a row, and the offset of the last, which may be empty.
func splitRow(row string) (columns []string, lastAt int) {
	trimmed := strings.TrimRight(row, " \t")
	for column := range strings.SplitSeq(trimmed, "\t") {
		if column = strings.Trim(column, " "); column != "" {
			columns = append(columns, column)
		}
	}
	// Between tabs a word or a name may hold a space, but a number or a label may not.
	byTabs := len(columns) >= narrowColumns && !strings.Contains(columns[len(columns)-1], " ") &&
		(len(columns) == narrowColumns && isNumber(columns[0]) || isNumber(columns[1]) && isNumber(columns[2]) ||
			len(columns) == fourColumns && !strings.Contains(columns[0]+columns[2], " "))
	if !byTabs {
		columns = strings.FieldsFunc(trimmed, func(r rune) bool { return r == ' ' || r == '\t' })
	}

	// LitBank leaves the last column empty. Other files just have a stray tab there.
	last := columns[len(columns)-1]
	lacksLabels := len(columns) == narrowColumns-1 && isNumber(columns[0]) && !strings.ContainsAny(last, "()") ||
		len(columns) == minWideColumns-1 && isNumber(columns[2]) ||
		len(columns) >= columnsWithSpeaker && last == "_" || strings.Contains(last, "*") && !conllLabels.MatchString(last)
	if tab := strings.IndexByte(row[len(trimmed):], '\t'); tab >= 0 && lacksLabels {
		return append(columns, ""), len(trimmed) + tab + 1
	}
	return columns, len(trimmed) - len(last)
}

func (b *conllBuilder) finish(begin numberedLine) (*Document, error) {
	clusters, err := b.brackets.clusters()
	if err != nil {
		return nil, err
	}
	if err := b.findWords(); err != nil {
		return nil, err
	}
	doc := &Document{
		Key: cmp.Or(conllKey(begin.text), b.in.defaultKey()), Tokens: append([]string{}, b.words...),
		Sentences: b.sentences(), Speakers: knownSpeakers(b.speakers), Clusters: clusters, Place: b.in.place(begin.number),
	}
	b.source.attach(doc)
	return doc, nil
}

// sentences are parted by blank lines, unless every row is followed by one: then the rows' numbers decide.
func (b *conllBuilder) sentences() []int {
	split := func(starts func(before, row rowPosition) bool) (lengths []int) {
		for i, row := range b.rows {
			if i == 0 || starts(b.rows[i-1], row) {
				lengths = append(lengths, 0)
			}
			lengths[len(lengths)-1]++
		}
		return lengths
	}
	lengths := split(func(before, row rowPosition) bool { return row.line-before.line > row.linesBefore-before.linesBefore })
	if len(lengths) > 0 && slices.Max(lengths) == 1 {
		lengths = split(func(before, row rowPosition) bool { return row.number != before.number+1 })
	}
	if b.narrow > 0 && len(lengths) == 1 {
		return nil // OntoGUM marks no sentences
	}
	return lengths
}

// conllKey names a document as the field's JSON files do: "(a); part 002" is "a_2",
// but LitBank's "(a); part 0", of which there is no other part, is "a".
func conllKey(begin string) string {
	parts := documentName.FindStringSubmatch(beginDocument.FindStringSubmatch(begin)[1])
	name, part := parts[1]+parts[2], parts[3]
	if name == "" || part == "" || part == "0" {
		return name
	}
	return name + "_" + cmp.Or(strings.TrimLeft(part, "0"), "0")
}
