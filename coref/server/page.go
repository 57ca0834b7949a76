package server

import (
	"bytes"
	_ "embed" // for the page
	"html/template"
	"net/http"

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
)

// newPage returns what serves the page. That holds no secret, so it is open to all, and asks for the token if there is one.
func newPage(resolver *coref.Resolver, needsToken bool) (func(*exchange) error, error) {
	head := webpage.NewHead(pageCSS, pageJS)
	var page bytes.Buffer
	err := template.Must(template.New("page").Parse(pageHTML)).Execute(&page, struct {
		webpage.Head
		NeedsToken, CanReplace bool
		MinConfidence          float64
	}{head, needsToken, resolver.Language().CanReplace(), resolver.MinConfidence()})
	return func(x *exchange) error {
		x.w.Header().Set("Content-Security-Policy", head.Policy+"; connect-src 'self'; img-src data:; frame-ancestors 'self'")
		return x.send(http.StatusOK, "text/html; charset=utf-8", page.Bytes())
	}, err
}
