package render

import (
	"bufio"
	_ "embed" // for the page's files
	"html/template"
	"io"

	"lingmess/cmd/lingmess/internal/terminal"
	"lingmess/coref"
	"lingmess/internal/webpage"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS template.CSS
	//go:embed page.js
	pageJS template.JS

	// The template escapes users' text. Its functions show the control characters that a browser would drop.
	page = template.Must(template.New("page").Funcs(template.FuncMap{"text": terminal.Text, "line": terminal.Line}).Parse(pageHTML))
)

// HTML writes documents as one web page that needs no other file. Close ends the page.
type HTML struct {
	out     *bufio.Writer
	started bool
}

// NewHTML writes to w.
func NewHTML(w io.Writer) *HTML { return &HTML{out: bufio.NewWriter(w)} }

// Write adds one document to the page, under its key.
func (h *HTML) Write(key string, doc *coref.Document) error {
	return h.write("document", articleOf(key, doc))
}

// Close ends the page, which is whole even with no document. It leaves the underlying writer open.
func (h *HTML) Close() error { return h.write("foot", struct{ Empty bool }{!h.started}) }

func (h *HTML) write(part string, data any) error {
	if !h.started {
		h.started = true
		if err := h.write("head", webpage.NewHead(pageCSS, webpage.PairTypes, pageJS)); err != nil {
			return err
		}
	}
	if err := page.ExecuteTemplate(h.out, part, data); err != nil {
		return err
	}
	return h.out.Flush()
}
