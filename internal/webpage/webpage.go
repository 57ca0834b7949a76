// Package webpage holds what the project's self-contained web pages share: their colours, and their security policy.
package webpage

import (
	"crypto/sha256"
	_ "embed" // for the theme
	"encoding/base64"
	"fmt"
	"html/template"
)

//go:embed theme.css
var theme template.CSS

// A Head is a page's style and script, with the Content-Security-Policy that allows those and nothing else.
type Head struct {
	Policy string
	CSS    template.CSS
	JS     template.JS
}

// NewHead puts the light and the dark theme before a page's own style.
func NewHead(css template.CSS, js template.JS) Head {
	css = theme + css
	policy := fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'",
		digest(string(css)), digest(string(js)))
	return Head{policy, css, js}
}

func digest(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
