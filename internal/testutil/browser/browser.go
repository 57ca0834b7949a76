// Package browser opens the project's web pages in Chromium, for tests.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Start skips the test without Chromium, or fails it if LINGMESS_REQUIRE_SHARED is set, as it is in CI.
func Start(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		if os.Getenv("LINGMESS_REQUIRE_SHARED") != "" {
			t.Fatalf("a browser is required: %v", err)
		}
		t.Skipf("no browser: %v", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root, Chromium does not start with its sandbox
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1100, 700)))
	return ctx
}

// A Tab is an open page, worked with real pointer and key events.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// Open loads a page from a file, as users do.
func Open(browser context.Context, t *testing.T, page string) Tab {
	path := filepath.Join(t.TempDir(), "page.html")
	require.NoError(t, os.WriteFile(path, []byte(page), 0o600))
	return Visit(browser, t, "file://"+path)
}

// Visit loads a page. The test fails if the page's script throws.
func Visit(browser context.Context, t *testing.T, url string) Tab {
	p := Tab{t, browser}
	p.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0), chromedp.Navigate(url))
	p.Run(`window.thrown = []; addEventListener("error", event => thrown.push(event.message))`)
	t.Cleanup(func() { assert.Empty(t, Eval[[]string](p, "thrown")) })
	return p
}

// Do takes steps in the tab.
func (p Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, steps...))
}

// Eval gives an expression's value once the page has been drawn.
func Eval[T any](p Tab, format string, args ...any) T {
	p.t.Helper()
	script := `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))).then(() => ` + fmt.Sprintf(format, args...) + ")"
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err)
	return value
}

// Run runs JavaScript statements.
func (p Tab) Run(statements string) { Eval[bool](p, "{ %s; return true }", statements) }

// Press types keys.
func (p Tab) Press(keys ...string) { p.Do(chromedp.KeyEvent(strings.Join(keys, ""))) }

// Hover moves the pointer to the first element that a selector finds.
func (p Tab) Hover(selector string) {
	x, y := p.middle(selector)
	p.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
}

// Click clicks the first element that a selector finds.
func (p Tab) Click(selector string) {
	p.Hover(selector)
	p.Do(chromedp.MouseClickXY(p.middle(selector)))
}

func (p Tab) middle(selector string) (x, y float64) {
	point := Eval[[]float64](p, `(box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector(%q).getClientRects()[0])`, selector)
	return point[0], point[1]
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

// Prefer sets the colour scheme that the user asks for: "light" or "dark".
func (p Tab) Prefer(scheme string) {
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	require.NoError(p.t, err)
}
