// Package browser opens the project's web pages for tests: in Chromium, or in the Firefox that LINGMESS_FIREFOX names.
package browser

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"testing"
	"time"
)

// A Browser has one tab, which tests work through a [Tab].
type Browser interface {
	navigate(url string) error
	evaluate(script string) (string, error) // whose value is a string, or a promise of one
	move(x, y float64) error
	click(x, y float64) error
	press(keys string) error
	resize(width, height int) error
	prefer(scheme string) error
}

// Start skips the test without a browser, or fails it if LINGMESS_REQUIRE_SHARED is set, as it is in CI.
func Start(t *testing.T) Browser {
	firefox := os.Getenv("LINGMESS_FIREFOX")
	path, err := exec.LookPath(cmp.Or(firefox, "chromium"))
	if err != nil {
		if firefox != "" || os.Getenv("LINGMESS_REQUIRE_SHARED") != "" {
			t.Fatalf("a browser is required: %v", err)
		}
		t.Skipf("no browser: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	t.Cleanup(cancel)
	if firefox != "" {
		return startFirefox(ctx, t, path)
	}
	return startChromium(ctx, t, path)
}
