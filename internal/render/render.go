// Package render shows resolved documents to people: on a terminal, or as a web page.
package render

import (
	"fmt"
	"io"

	"lingmess/coref"
	"lingmess/internal/plain"
)

// Pretty lists entities.
type Pretty struct{ w io.Writer }

// NewPretty writes to w.
func NewPretty(w io.Writer, _ bool) *Pretty { return &Pretty{w} }

// Write lists one document's entities.
func (p *Pretty) Write(_ string, doc *coref.Document) error {
	for _, entity := range doc.Entities {
		line := entity.Name + ":"
		for _, m := range entity.Mentions {
			line += " [" + m.Text + "]"
		}
		if _, err := fmt.Fprintln(p.w, plain.Line(line)); err != nil {
			return err
		}
	}
	return nil
}

type HTML struct{ *Pretty }

func NewHTML(w io.Writer) *HTML { return &HTML{NewPretty(w, false)} }
func (*HTML) Close() error      { return nil }
