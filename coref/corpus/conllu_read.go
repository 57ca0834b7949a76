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
	newdocComment  = regexp.MustCompile(`^#\s*newdoc(?:\s+id\s*=\s*(.*?))?\s*$`)
	layoutComment  = regexp.MustCompile(`^#\s*global\.Entity\s*=\s*(\S+)`)
	speakerComment = regexp.MustCompile(`^#\s*speaker(?:_id)?\s*=\s*(.*?)\s*$`)
	nodeID         = regexp.MustCompile(`^(\d{1,9})(?:([-.])\d+)?$`)
	columnGap      = regexp.MustCompile(`[ \t]+`)
	entityLabels   = regexp.MustCompile(`^(\([^()]+\)?|[^()]+\))+$`)
	entityBracket  = regexp.MustCompile(`(\(?)([^()]+)(\)?)`)
)

// The columns of a row.
const (
	idColumn       = 0
	formColumn     = 1
	tagColumn      = 3
	headColumn     = 6
	relationColumn = 7
	depsColumn     = 8
	miscColumn     = 9
	conlluColumns  = 10
)

// A conlluReader reads CoNLL-U. A document runs from one "# newdoc" to the next.
type conlluReader struct {
	lines  lineReader
	layout entityLayout // the latest that the file has declared
}

func (r *conlluReader) document(notes *tally) (*Document, error) {
	in := r.lines.in
	b := conlluBuilder{
		in: in, notes: notes, brackets: newBracketReader(in), mentions: newMentionReader(),
		doc: &Document{Tokens: []string{}}, source: &source{format: CoNLLU, file: in.name, joined: in.joined, layout: r.layout, syntax: &syntax{}},
	}
	defer func() { r.layout = b.source.layout }()

	var comments []numberedLine // since the last row; they belong to the next
	named := false
	for {
		line, err := r.lines.next()
		switch isNewdoc := newdocComment.MatchString(line.text); {
		case errors.Is(err, io.EOF) && (len(comments) > 0 || len(b.source.lines) > 0):
			return b.finish(comments)
		case err != nil:
			return nil, err
		case isNewdoc && (named || len(b.source.lines) > 0):
			if slices.ContainsFunc(comments, func(c numberedLine) bool { return newdocComment.MatchString(c.text) }) {
				r.lines.giveBack(line) // the comments are a document without words
				return b.finish(comments)
			}
			r.lines.giveBack(append(comments, line)...)
			return b.finish(nil)
		case isComment(line.text):
			comments, named = append(comments, line), named || isNewdoc
		default:
			if err := b.addRow(comments, line); err != nil {
				return nil, err
			}
			comments = nil
		}
	}
}

// A conlluBuilder gathers the lines of one document.
type conlluBuilder struct {
	in       *input
	notes    *tally
	brackets *bracketReader
	mentions *mentionReader
	doc      *Document
	source   *source
	speaker  string // of the current sentence
	words    int    // in the current sentence
}

// addRow adds a row and the comments before it. Ids, not blank lines, say where a sentence starts.
func (b *conlluBuilder) addRow(comments []numberedLine, line numberedLine) error {
	columns := splitCoNLLU(line.text)
	if len(columns) != conlluColumns {
		b.addComments(comments) // later documents may rely on its global.Entity
		return b.in.errorf(line.number, "expected the %d columns of CoNLL-U, found %d", conlluColumns, len(columns))
	}
	id := nodeID.FindStringSubmatch(columns[idColumn])
	var number int
	if id != nil {
		number, _ = strconv.Atoi(id[1]) // nine digits at most
		if id[2] == "." {
			number++ // empty node 2.1 stands before word 3
		}
	}
	if number == 1 {
		b.endSentence()
	}
	b.addComments(comments)
	if number != b.words+1 {
		return b.in.errorf(line.number, "expected word %d of a sentence, found the id %.40q", b.words+1, columns[idColumn])
	}
	head, err := strconv.Atoi(columns[headColumn])
	if err != nil && columns[headColumn] != "_" {
		return b.in.errorf(line.number, "expected a number or _ in the HEAD column, found %.40q", columns[headColumn])
	}

	row := sourceLine{text: strings.Join(columns[:miscColumn], "\t") + "\t", labels: columns[miscColumn]}
	next := len(b.doc.Tokens)
	n := node{word: next, sentence: len(b.doc.Sentences), parent: -1}
	switch id[2] {
	case "":
		row.kind = wordLine
		if head > 0 && !isPlaceholder(columns) {
			n.parent = next - b.words + head - 1
		}
		b.source.syntax.add(n)
		b.doc.Tokens, b.doc.Speakers = append(b.doc.Tokens, columns[formColumn]), append(b.doc.Speakers, b.speaker)
		b.words++
	case ".":
		row.kind = emptyNodeLine
		n.empty = &EmptyNode{Sentence: n.sentence, ID: columns[idColumn], Word: next - min(b.words, 1), Deps: columns[depsColumn]}
		b.source.syntax.add(n)
	}
	b.start(line)
	b.source.lines = append(b.source.lines, row)
	return b.addMisc(row, Span{next, len(b.doc.Tokens) - 1}, line.number)
}

// isPlaceholder reports whether a word's dependency only stands in for one that is unknown, as those that a [Writer] makes.
func isPlaceholder(columns []string) bool {
	return columns[headColumn] == "1" && columns[relationColumn] == "dep" && (columns[tagColumn] == "X" || columns[tagColumn] == "_")
}

// splitCoNLLU splits a row at tabs, or at spaces if an editor has put those in their place.
func splitCoNLLU(row string) []string {
	row = strings.TrimRight(row, " \t")
	columns := strings.Split(row, "\t")
	if len(columns) != conlluColumns {
		spaced := columnGap.Split(row, conlluColumns)
		if !strings.Contains(spaced[len(spaced)-1], "\t") {
			return spaced
		}
	}
	for i, column := range columns {
		columns[i] = cmp.Or(strings.Trim(column, " "), "_")
	}
	return columns
}

// addMisc reads the MISC column of a row that covers words: one, or for an empty node none.
func (b *conlluBuilder) addMisc(row sourceLine, words Span, line int) error {
	for attribute := range strings.SplitSeq(row.labels, "|") {
		name, value, _ := strings.Cut(attribute, "=")
		switch {
		case isEntityLink(name):
			b.notes.add("bridging and split-antecedent links not read", 1+strings.Count(value, ","))
		case name != "Entity":
		case row.kind == otherLine:
			return b.in.errorf(line, "Entity belongs on the words of a multiword token, not on the token")
		case !entityLabels.MatchString(value):
			return b.in.errorf(line, `unbalanced bracket: expected an Entity such as "(e1", "e1)" or "(e1)", found %.40q`, value)
		default:
			if err := b.addBrackets(value, words, line); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *conlluBuilder) addBrackets(labels string, words Span, line int) error {
	node := len(b.source.syntax.nodes) - 1
	for _, bracket := range entityBracket.FindAllStringSubmatch(labels, -1) {
		opens, id, closes := bracket[1] != "", b.source.layout.id(bracket[2]), bracket[3] != ""
		if opens {
			b.brackets.opening(id, words[0], line)
			b.mentions.opening(id, bracket[2], node, b.source.layout.head(bracket[2]))
		}
		if !closes {
			continue
		}
		span, err := b.brackets.closing(id, words[1], line)
		if err != nil {
			return err
		}
		b.mentions.closing(id, node)
		switch {
		case strings.Contains(id, "[1/"): // e5[1/2] is the first of two parts
			b.leaveOutOfClusters("discontinuous mentions")
		case strings.HasSuffix(id, "]"):
		case span[0] > span[1]:
			b.leaveOutOfClusters("mentions of empty nodes")
		default:
			b.brackets.keep(id, span)
		}
	}
	return nil
}

func (b *conlluBuilder) leaveOutOfClusters(what string) {
	b.notes.add(what+" read only for scoring and for writing CoNLL-U", 1)
}

func (b *conlluBuilder) addComments(comments []numberedLine) {
	for _, comment := range comments {
		if match := newdocComment.FindStringSubmatch(comment.text); match != nil {
			b.doc.Key = match[1]
		} else if match := layoutComment.FindStringSubmatch(comment.text); match != nil {
			b.source.layout = entityLayout(match[1])
		} else if match := speakerComment.FindStringSubmatch(comment.text); match != nil {
			b.speaker = match[1]
		}
		b.start(comment)
		b.source.lines = append(b.source.lines, sourceLine{text: comment.text})
	}
}

func (b *conlluBuilder) start(line numberedLine) {
	if b.doc.Place == "" {
		b.doc.Place = b.in.place(line.number)
	}
}

func (b *conlluBuilder) endSentence() {
	if b.words > 0 {
		b.doc.Sentences = append(b.doc.Sentences, b.words)
		b.source.lines = append(b.source.lines, sourceLine{})
		b.words, b.speaker = 0, ""
	}
}

func (b *conlluBuilder) finish(comments []numberedLine) (*Document, error) {
	b.endSentence()
	b.addComments(comments)
	clusters, err := b.brackets.clusters()
	if err != nil {
		return nil, err
	}
	if b.source.layout != "" || len(b.brackets.ids) > 0 {
		b.doc.Clusters, b.doc.Types = clusters, b.mentions.typesOf(b.brackets.keptIDs(), b.source.layout)
	}
	b.source.entityIDs, b.source.entities = b.mentions.ids, b.mentions.finish(b.source.syntax, b.notes)
	b.doc.Key = cmp.Or(b.doc.Key, b.in.defaultKey())
	b.doc.Speakers = knownSpeakers(b.doc.Speakers)
	b.source.attach(b.doc)
	return b.doc, nil
}
