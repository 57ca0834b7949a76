package render

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"lingmess/cmd/lingmess/internal/terminal"
	"lingmess/coref"
)

// maxWordings is how many different wordings the list shows for one entity.
const maxWordings = 8

// A style is the parameters of an SGR escape sequence, or empty for the terminal's own.
type style string

const bold, faint style = "1", "2"

// palette has the terminal's own six hues, which its theme keeps readable, and then the same underlined.
var palette = [...]style{"34", "31", "32", "35", "36", "33", "4;34", "4;31", "4;32", "4;35", "4;36", "4;33"}

func (e *entity) style() style { return palette[e.rank%len(palette)] }

// Pretty writes documents for a terminal: the text with each mention in brackets, followed by its entity's number,
// and then the list of entities. Colour adds nothing that the brackets and numbers do not say.
type Pretty struct {
	out     *bufio.Writer
	colour  bool
	started bool
}

// NewPretty writes to w. Without colour it writes no escape sequence at all.
func NewPretty(w io.Writer, colour bool) *Pretty {
	return &Pretty{out: bufio.NewWriter(w), colour: colour}
}

// Write shows one document under its key.
func (p *Pretty) Write(key string, doc *coref.Document) error {
	if p.started {
		p.print("", "\n")
	}
	p.started = true
	if key = terminal.Line(key); key != "" {
		p.print(bold, key)
		p.print("", ": ")
	}
	p.print("", summary(doc)+"\n")

	entities, _ := entitiesOf(doc)
	if doc.Text != "" {
		p.print("", "\n")
		p.printNodes("", nest(doc, marksOf(entities)))
		if !strings.HasSuffix(doc.Text, "\n") {
			p.print("", "\n")
		}
	}
	if len(entities) > 0 {
		p.print("", "\n")
	}
	width := len(strconv.Itoa(len(entities)))
	for _, e := range entities {
		p.print("", fmt.Sprintf("%*d  ", width, e.Number))
		p.print(e.style(), terminal.Line(e.Title()))
		if facts := e.Facts(); facts != "" {
			p.print("", ", "+terminal.Line(facts))
		}
		p.print("", fmt.Sprintf(" (%d): %s\n", len(e.Mentions), wordings(e.Mentions)))
	}
	return p.out.Flush()
}

func (p *Pretty) printNodes(around style, nodes []*node) {
	for _, n := range nodes {
		if n.markup {
			p.print(faint, terminal.Text(n.text))
			continue
		}
		if n.mark == nil {
			p.print(around, terminal.Text(n.text))
			continue
		}
		e := n.mark.entity
		if n.first {
			p.print(e.style(), "[")
			if n.mark.crosses { // or its bracket would seem to pair with the other's
				p.print(e.style(), subscript(e.Number))
			}
		}
		p.printNodes(e.style(), n.children)
		if n.last {
			p.print(e.style(), "]"+subscript(e.Number))
		}
	}
}

// print ends a style on the line where it starts, so that any line can stand alone in a pager.
// The buffer keeps the first error for Flush.
func (p *Pretty) print(s style, text string) {
	if !p.colour || s == "" {
		_, _ = p.out.WriteString(text)
		return
	}
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		_, _ = fmt.Fprintf(p.out, "\x1b[%sm%s\x1b[0m%s", s, content, line[len(content):])
	}
}

func subscript(number int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + '₀' }, strconv.Itoa(number))
}

// wordings lists each different text once, with its count. Past the limit it says how many mentions are left.
func wordings(mentions []coref.Mention) string {
	var texts []string
	counts := map[string]int{}
	left := 0
	for _, m := range mentions {
		text := terminal.Line(m.Text)
		if counts[text] == 0 {
			if len(texts) == maxWordings {
				left++
				continue
			}
			texts = append(texts, text)
		}
		counts[text]++
	}
	for i, text := range texts {
		if counts[text] > 1 {
			texts[i] = fmt.Sprintf("%s ×%d", text, counts[text])
		}
	}
	if left > 0 {
		texts = append(texts, fmt.Sprintf("… and %d more", left))
	}
	return strings.Join(texts, " · ")
}
