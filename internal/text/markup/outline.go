package markup

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"lingmess/internal/offsets"
)

// A Role is what an element is to a reader.
type Role int

// The roles.
const (
	Heading Role = iota + 1
	Item         // of a list
	Table
	Row
	Cell
	CodeBlock
)

// An Element is a part of a document's structure. Its range of the source holds its prose and no other. That of a code
// block is exact, and that of an item or a cell is empty, and lies before its prose.
type Element struct {
	offsets.Range
	Role    Role
	Level   int    // of a heading: from 1 to 6, or 0 for the document's title
	Head    bool   // it is a row that names its table's columns
	HasTags bool   // it is a code block in HTML
	Text    string // the words of a heading, or the mark of an item, such as "2."
}

// An Outline is the structure that a source's prose leaves out.
type Outline struct {
	Title    string    // from front matter
	Elements []Element // in the order in which they open
}

// ReadOutline takes a source that [Read] accepts.
func ReadOutline(source string, kind Kind) Outline {
	var o outliner
	switch kind {
	case Markdown:
		o.Title = frontMatterTitle(source)
		_, _ = readMarkdown(&Prose{Text: source}, &o) // Read has checked the limits.
	case HTML:
		readHTML(&Prose{Text: source}, &o)
	case Mail:
		o.Elements = subjectOf(source)
	}
	return o.Outline
}

// An outliner follows a writer, and notes the elements that open and close. A nil one notes nothing.
type outliner struct {
	Outline
	open    []openElement
	numbers []int // of the next item in each open list of HTML; 0 where they have none
	codeEnd int
}

type openElement struct {
	index int // in Elements
	prose int // how much had been written when it opened
}

func (o *outliner) at(w *writer) int { return max(w.done(), o.codeEnd) }

func (o *outliner) start(w *writer, e Element) {
	if o == nil {
		return
	}
	e.Start, e.End = o.at(w), o.at(w)
	if o.Elements = append(o.Elements, e); e.Role != Item && e.Role != Cell && len(o.open) < MaxNesting {
		o.open = append(o.open, openElement{len(o.Elements) - 1, w.text.Len()})
	}
}

// end closes the innermost element that has a role, and all inside it. Only its own end closes a table.
func (o *outliner) end(w *writer, role Role) {
	if o == nil || role == Item || role == Cell {
		return
	}
	for i := len(o.open) - 1; i >= 0; i-- {
		switch o.Elements[o.open[i].index].Role {
		case role:
			o.closeFrom(w, i)
			return
		case Table:
			return
		}
	}
}

func (o *outliner) closeFrom(w *writer, depth int) {
	if o == nil {
		return
	}
	for _, open := range o.open[depth:] {
		e := &o.Elements[open.index]
		if e.End = o.at(w); e.Role == Heading {
			e.Text = strings.Join(strings.Fields(clean(&Prose{Text: w.text.String()[open.prose:]}).Text), space)
		}
	}
	o.open = o.open[:depth]
}

func (o *outliner) code(place offsets.Range, hasTags bool) {
	if o != nil && place.Start >= o.codeEnd && place.Start < place.End {
		o.Elements, o.codeEnd = append(o.Elements, Element{Range: place, Role: CodeBlock, HasTags: hasTags}), place.End
	}
}

// tag follows HTML, whose end tags may be missing.
func (o *outliner) tag(w *writer, name string, opens bool) {
	if o == nil {
		return
	}
	if name != "div" && name != "button" { // which may stand inside a heading
		o.end(w, Heading)
	}
	if name == "tr" {
		o.end(w, Row)
	}
	switch isList := name == "ul" || name == "ol"; {
	case name == "table" && !opens:
		o.end(w, Table)
	case isList && !opens:
		o.numbers = o.numbers[:max(0, len(o.numbers)-1)]
	case !opens:
	case name == "ul":
		o.numbers = append(o.numbers, 0)
	case name == "ol":
		o.numbers = append(o.numbers, 1)
	case name == "li":
		mark := "-"
		if last := len(o.numbers) - 1; last >= 0 && o.numbers[last] > 0 {
			mark, o.numbers[last] = strconv.Itoa(o.numbers[last])+".", o.numbers[last]+1
		}
		o.start(w, Element{Role: Item, Text: mark})
	case name == "title":
		o.start(w, Element{Role: Heading})
	case headings[name]:
		o.start(w, Element{Role: Heading, Level: int(name[1] - '0')})
	case name == "table":
		o.start(w, Element{Role: Table})
	case name == "tr":
		o.start(w, Element{Role: Row, Head: true})
	case name == "td", name == "th":
		if last := len(o.open) - 1; last >= 0 && name == "td" {
			o.Elements[o.open[last].index].Head = false
		}
		o.start(w, Element{Role: Cell})
	}
}

var (
	titleSetting = regexp.MustCompile(`(?im)^["']?title["']?[ \t]*[:=][ \t]*(?:[|>][+-]?)?(.*(?:\n[ \t]+\S.*)*)`)
	quotedValue  = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
	subjectField = regexp.MustCompile(`(?im)^subject:(.*(?:\n[ \t]+\S.*)*)`)
)

// frontMatterTitle reads the one key that it needs, so that a fault elsewhere in the YAML or TOML costs nothing.
func frontMatterTitle(source string) string {
	match := titleSetting.FindStringSubmatch(frontMatter.FindString(lineEnds.Replace(strings.TrimPrefix(source, "\ufeff"))))
	if match == nil {
		return ""
	}
	value := strings.Join(strings.Fields(match[1]), space)
	quoted := quotedValue.FindString(value)
	if quoted == "" {
		value, _, _ = strings.Cut(value, " #")
		return value
	}
	if quoted[0] == '\'' {
		return strings.ReplaceAll(quoted[1:len(quoted)-1], "''", "'")
	}
	if unquoted, err := strconv.Unquote(quoted); err == nil {
		return unquoted
	}
	return quoted[1 : len(quoted)-1]
}

// subjectOf returns the subject of a mail's own header as its title, if it has one.
func subjectOf(source string) []Element {
	start := len(source) - len(trimStart(source))
	header := source[start:]
	if end := blankLine.FindStringIndex(header); end != nil {
		header = header[:end[0]]
	}
	match := subjectField.FindStringSubmatchIndex(header)
	if match == nil {
		return nil
	}
	subject := strings.Join(strings.Fields(decodeWords(header[match[2]:match[3]])), space)
	return []Element{{Range: offsets.Range{Start: start + match[0], End: start + match[1]}, Role: Heading, Text: subject}}
}

var anyTag = regexp.MustCompile(`</?[a-zA-Z!](?:[^<>"]|"[^<"]*")*>`)

// BlankTags puts spaces in the place of the tags in a piece of HTML, so that offsets hold.
func BlankTags(source string) string {
	return anyTag.ReplaceAllStringFunc(source, func(tag string) string { return strings.Repeat(space, len(tag)) })
}

// CodeText returns what a piece of a code block in HTML shows.
func CodeText(source string) string {
	return html.UnescapeString(anyTag.ReplaceAllStringFunc(source, func(tag string) string {
		if strings.HasPrefix(strings.ToLower(tag), "<br") {
			return lineBreak
		}
		return ""
	}))
}
