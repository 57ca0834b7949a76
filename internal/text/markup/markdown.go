package markup

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	tables "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"lingmess/internal/offsets"
)

// frontMatter is YAML or TOML. Its first line tells it from prose between two rules.
var frontMatter = regexp.MustCompile(`\A\s*(?:` +
	`---[ \t]*\r?\n(?:[ \t]*(?:#.*)?\r?\n)*["']?[\w-]+(?: [\w-]+)?["']?[ \t]*:(?s:.*?)\n(?:---|\.\.\.)|` +
	`\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+)[ \t]*(?:\r?\n|\z)`)

// A markdownReader is also a reader of the HTML that Markdown may hold.
type markdownReader struct {
	htmlReader
	source  []byte        // as the parser sees it, byte for byte in the place of the user's
	pending offsets.Range // text not yet written: the parser cuts text at each bracket, and in addresses
}

func readMarkdown(source *Prose, outline *outliner) (prose *Prose, err error) {
	r := markdownReader{htmlReader: htmlReader{writer: newWriter(source, inMarkdown), outline: outline}, source: parserInput(source.Text)}
	defer recoverLimit(r.source, &err)

	options := append(limits(),
		parser.WithExtensions(extension.NewStrikethroughParser(), extension.NewTaskListItemParser()),
		// The second option only takes the backslash from "\|" in code, and needs quadratic time for it.
		extension.NewTableParser().ParserOptions(nil)[0])
	r.children(parser.New(options...).Parse(r.source), 0)
	outline.closeFrom(r.writer, 0)
	return r.finish(), nil
}

// parserInput blanks front matter, and mends the line ends that the parser does not know.
func parserInput(source string) []byte {
	input := []byte(source)
	for i, c := range input {
		if c == '\r' && (i+1 == len(input) || input[i+1] != '\n') {
			input[i] = '\n'
		}
	}
	body := bytes.TrimPrefix(input, []byte("\ufeff"))
	body = body[len(frontMatter.Find(body)):]
	if skipped := input[:len(input)-len(body)]; len(skipped) > 0 {
		copy(skipped, bytes.Repeat([]byte(" "), len(skipped)))
		skipped[len(skipped)-1] = '\n'
	}
	return input
}

func (r *markdownReader) children(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if depth > 2*MaxNesting { // The parser has already held blocks to their limit.
			panic(limitError{node.Pos(), tooDeep})
		}
		r.node(node, depth+1)
	}
	r.flush()
}

func (r *markdownReader) node(node ast.Node, depth int) {
	if n, ok := node.(*ast.Text); ok {
		r.textNode(n)
		return
	}
	r.flush()
	switch n := node.(type) {
	case *ast.Image: // Its description is an attribute.
	case *ast.CodeSpan:
		r.codeSpan(n)
	case *ast.AutoLink:
		if place := n.Text.Index(); r.inside == "" {
			r.inlineCode(n.Label.Str(r.source), place.Start, place.Stop)
		}
	case *ast.RawHTML:
		r.html(n.Value.Indices())
	case *ast.Link:
		outer := r.syntax
		if n.Reference != nil && n.Reference.ReferenceLinkKind != ast.ReferenceLinkKindFull {
			r.syntax |= frozen // Its text is also the key to its address.
		}
		r.children(n, depth)
		r.syntax = outer
	case ast.BlockNode:
		r.block(n, depth)
	default:
		r.children(n, depth)
	}
}

func (r *markdownReader) block(node ast.BlockNode, depth int) {
	r.pause(blockBreak)
	if element := r.elementOf(node); element.Role != 0 {
		r.outline.end(r.writer, Heading) // one of HTML that was left open
		r.outline.start(r.writer, element)
		defer r.outline.end(r.writer, element.Role)
	}
	switch n := node.(type) {
	case *ast.LinkReferenceDefinition:
		r.hasLinkDefs = true
	case *ast.HTMLBlock:
		var lines []text.Index
		for _, line := range n.Value.Segments() {
			lines = append(lines, text.NewIndexFromSegment(line))
		}
		r.syntax = inHTML
		r.html(lines)
	case *ast.Heading:
		r.pause(sectionBreak)
		r.inHeading(true)
		r.children(n, depth)
	case *ast.CodeBlock:
		if n.CodeBlockKind == ast.CodeBlockKindIndented {
			r.indentedProse(n.Value.Segments())
		} else {
			r.outline.code(r.fenced(n), false)
		}
	default:
		if lines := n.Source(); len(lines) == 0 || !isFormulaOrModule(r.under.Text[lines[0].Start:lines[len(lines)-1].Stop]) {
			r.children(n, depth)
		} else {
			r.outline.code(offsets.Range{Start: lines[0].Start, End: lines[len(lines)-1].Stop}, false)
		}
	}
	r.leave() // A stray <code> or <pre> hides no more than its block.
	r.syntax, r.superscript = inMarkdown, false
	r.pause(blockBreak)
}

// elementOf returns an element with no role for a block that an outline does not list.
func (r *markdownReader) elementOf(node ast.BlockNode) Element {
	switch n := node.(type) {
	case *ast.Heading:
		return Element{Role: Heading, Level: n.Level}
	case *ast.ListItem:
		if r.outline == nil {
			break
		}
		mark := listMark.FindSubmatch(r.source[max(0, n.Pos()):])
		return Element{Role: Item, Text: cmp.Or(string(mark[1]), "-")}
	case *tables.Table:
		return Element{Role: Table}
	case *tables.TableHeader:
		return Element{Role: Row, Head: true}
	case *tables.TableRow:
		return Element{Role: Row}
	case *tables.TableCell:
		return Element{Role: Cell}
	}
	return Element{}
}

var (
	listMark     = regexp.MustCompile(`\A[ \t]*(\d+[.)])?`)
	closingFence = regexp.MustCompile("\\A[ \\t>]*(?:```+|~~~+)")
)

// fenced returns the place of a code block with its fences, or an empty one if it holds nothing.
func (r *markdownReader) fenced(n *ast.CodeBlock) offsets.Range {
	lines := n.Value.Segments()
	if len(lines) == 0 || r.outline == nil {
		return offsets.Range{}
	}
	end := lines[len(lines)-1].Stop
	return offsets.Range{Start: n.Pos(), End: end + len(closingFence.Find(r.source[end:]))}
}

func isFormulaOrModule(paragraph string) bool {
	return strings.HasPrefix(paragraph, "$$") && strings.HasSuffix(strings.TrimSpace(paragraph), "$$") || moduleLine.MatchString(headOf(paragraph))
}

// indentedProse reads the paragraphs of an indented block that are sentences, as in a note of MkDocs or a long footnote.
// By the standard they are code, so they are not rewritten.
func (r *markdownReader) indentedProse(lines []text.Segment) {
	r.syntax |= frozen
	for len(lines) > 0 {
		count := slices.IndexFunc(lines, func(line text.Segment) bool { return len(bytes.TrimSpace(r.source[line.Start:line.Stop])) == 0 })
		if count < 0 {
			count = len(lines)
		}
		if count > 0 && readsAsProse(r.under.Text[lines[0].Start:lines[count-1].Stop]) {
			for _, line := range lines[:count] {
				r.content(r.under.Text[line.Start:line.Stop], line.Start)
				r.pause(lineBreak)
			}
			r.pause(blockBreak)
		} else if count > 0 {
			r.outline.code(offsets.Range{Start: lines[0].Start, End: lines[count-1].Stop}, false)
		}
		lines = lines[min(count+1, len(lines)):]
	}
}

func (r *markdownReader) textNode(n *ast.Text) {
	if place := n.Value.Index(); place.Start == r.pending.End {
		r.pending.End = place.Stop
	} else if !place.IsEmpty() {
		r.flush()
		r.pending = offsets.Range{Start: place.Start, End: place.Stop}
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		r.flush()
		r.pause(lineBreak)
	}
}

func (r *markdownReader) flush() {
	if r.pending.Start < r.pending.End {
		r.content(r.under.Text[r.pending.Start:r.pending.End], r.pending.Start)
	}
	r.pending = offsets.Range{}
}

func (r *markdownReader) codeSpan(n *ast.CodeSpan) {
	lines := n.Value.Indices()
	if len(lines) == 0 || r.inside != "" {
		return
	}
	from, to := lines[0].Start, lines[len(lines)-1].Stop
	for from > r.done() && r.source[from-1] == '`' {
		from--
	}
	for to < len(r.source) && r.source[to] == '`' {
		to++
	}
	r.inlineCode(n.Value.Value(r.source), from, to)
}

// html reads lines of HTML. What lies between them, such as a block quote's ">", counts as white space.
func (r *markdownReader) html(lines []text.Index) {
	if len(lines) == 0 {
		return
	}
	start := lines[0].Start
	joined := bytes.Repeat([]byte(" "), lines[len(lines)-1].Stop-start)
	for _, line := range lines {
		copy(joined[line.Start-start:], r.source[line.Start:line.Stop])
	}
	r.read(string(joined), start)
}
