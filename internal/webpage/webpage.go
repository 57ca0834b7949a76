// Package webpage holds what the project's self-contained web pages share: their colours, their words for the pair types,
// and their security policy.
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

// PairTypes declares pairTypes, for a script that explains them.
//
//go:embed pair_types.js
var PairTypes template.JS

// A Head is a page's style and script, with the Content-Security-Policy that allows those and nothing else.
type Head struct {
	Policy string
	CSS    template.CSS
	JS     template.JS
}

// NewHead puts the light and the dark theme before a page's own style, and joins its scripts into one strict one.
func NewHead(css template.CSS, scripts ...template.JS) Head {
	css = theme + css
	js := template.JS(`"use strict";`)
	for _, script := range scripts {
		js += "\n" + script
	}
	policy := fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'",
		digest(string(css)), digest(string(js)))
	return Head{policy, css, js}
}

func digest(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
