package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A Tab is an open page, worked with real pointer and key events.
type Tab struct {
	t       *testing.T
	browser Browser
}

// Open loads a page from a file, as users do.
func Open(browser Browser, t *testing.T, page string) Tab {
	path := filepath.Join(t.TempDir(), "page.html")
	require.NoError(t, os.WriteFile(path, []byte(page), 0o600))
	return Visit(browser, t, "file://"+path)
}

const catchErrors = `window.thrown ??= []; addEventListener("error", event => thrown.push(event.message))`

// Visit loads a page on a desktop's screen. The test fails if the page's script throws.
func Visit(browser Browser, t *testing.T, url string) Tab {
	p := Tab{t, browser}
	require.NoError(t, errors.Join(browser.resize(1100, 700), browser.move(0, 0), browser.navigate(url)))
	p.Run(catchErrors)
	t.Cleanup(func() { assert.Empty(t, Eval[[]string](p, "thrown")) })
	return p
}

// LeaveAndReturn goes to another page, and presses Back.
func (p Tab) LeaveAndReturn() {
	url := Eval[string](p, "location.href")
	require.NoError(p.t, p.browser.navigate("about:blank"))
	_, _ = p.browser.evaluate(`setTimeout(() => history.back()), ""`) // The page may go before it answers.
	require.Eventually(p.t, func() bool {
		loaded, err := p.browser.evaluate(`document.readyState === "complete" ? location.href : ""`)
		return err == nil && loaded == url
	}, time.Minute, 20*time.Millisecond)
	p.Run(catchErrors)
}

// Eval gives an expression's value once the page has been drawn.
func Eval[T any](p Tab, format string, args ...any) (value T) {
	p.t.Helper()
	encoded, err := p.browser.evaluate(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))).then(() => ` +
		fmt.Sprintf(format, args...) + ").then(JSON.stringify)")
	require.NoError(p.t, err)
	require.NoError(p.t, json.Unmarshal([]byte(encoded), &value))
	return value
}

// Run runs JavaScript statements.
func (p Tab) Run(statements string) { Eval[bool](p, "{ %s; return true }", statements) }

// Resize sets the size of the screen.
func (p Tab) Resize(width, height int) { require.NoError(p.t, p.browser.resize(width, height)) }

// Prefer sets the colour scheme that the user asks for: "light" or "dark". It skips the test in a browser that cannot.
func (p Tab) Prefer(scheme string) {
	err := p.browser.prefer(scheme)
	if errors.Is(err, errors.ErrUnsupported) {
		p.t.Skip("this browser's colour scheme cannot be set")
	}
	require.NoError(p.t, err)
}

// Press types keys: characters, or those of chromedp's package kb.
func (p Tab) Press(keys ...string) { require.NoError(p.t, p.browser.press(strings.Join(keys, ""))) }

// Choose picks an option of the menu that a selector finds.
func (p Tab) Choose(selector, value string) {
	p.Run(fmt.Sprintf(`const menu = document.querySelector(%q); menu.value = %q; menu.dispatchEvent(new Event("change", {bubbles: true}))`, selector, value))
}

// Hover moves the pointer to the first element that a selector finds.
func (p Tab) Hover(selector string) { require.NoError(p.t, p.browser.move(p.middle(selector))) }

// Click clicks whatever is on top where a selector's first element is.
func (p Tab) Click(selector string) {
	p.Hover(selector)
	require.NoError(p.t, p.browser.click(p.middle(selector)))
}

func (p Tab) middle(selector string) (x, y float64) {
	point := Eval[[]float64](p, `(box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector(%q).getClientRects()[0])`, selector)
	return point[0], point[1]
}

// Top is how far down the screen the first element that a selector finds starts.
func (p Tab) Top(selector string) float64 {
	return Eval[float64](p, `document.querySelector(%q).getBoundingClientRect().top`, selector)
}

// Texts gives the text of each element that a selector finds.
func (p Tab) Texts(selector string) []string {
	return Eval[[]string](p, `[...document.querySelectorAll(%q)].map(e => e.textContent)`, selector)
}

// Count counts the elements that a selector finds.
func (p Tab) Count(selector string) int {
	return Eval[int](p, `document.querySelectorAll(%q).length`, selector)
}

// Style gives a computed property of the first element that a selector finds.
func (p Tab) Style(selector, property string) string {
	return Eval[string](p, `getComputedStyle(document.querySelector(%q)).getPropertyValue(%q)`, selector, property)
}

// InView reports whether the first element that a selector finds is wholly on the screen.
func (p Tab) InView(selector string) bool {
	return Eval[bool](p, `(box => box.height > 0 && box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth)(
		document.querySelector(%q).getBoundingClientRect())`, selector)
}
