package server

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"lingmess/internal/testutil/browser"
)

// submit pastes a text, and waits for the page's answer.
func submit(page browser.Tab, text string) {
	browser.Eval[bool](page, `{ document.getElementById("text").value = %q; return true }`, text)
	page.Click(".controls button")
	settle(page)
}

func settle(page browser.Tab) {
	browser.Eval[bool](page, `new Promise(done => setInterval(() => document.getElementById("status").value.endsWith("…") || done(true), 10))`)
}

func TestThePage(t *testing.T) {
	chromium := browser.Start(t)

	t.Run("shows the entities and the rewriting", func(t *testing.T) {
		page := browser.Visit(chromium, t, newSite(t, Options{}).server.URL)
		assert.Zero(t, page.Count("#token"))
		submit(page, story)
		assert.Equal(t, []string{"Mara Voss", "the lighthouse"}, page.Texts("#entities button"))
		assert.Equal(t, []string{story}, page.Texts("#marked"))
		assert.Equal(t, []string{"Mara Voss", "She"}, page.Texts(`mark[data-entity="1"]`))
		assert.Contains(t, page.Texts("#rewritten")[0], "years. Mara Voss painted")

		page.Click("#entities button")
		assert.Equal(t, []string{"Mara Voss", "She", "Mara Voss"}, page.Texts("p .picked"))
		page.Click("#entities button")
		assert.Zero(t, page.Count(".picked"))

		page.Click("#annotate")
		settle(page)
		assert.Contains(t, page.Texts("#rewritten")[0], "She [Mara Voss] painted")

		page.Do(chromedp.EmulateViewport(360, 700))
		assert.True(t, browser.Eval[bool](page, "document.documentElement.scrollWidth <= innerWidth"))
	})

	t.Run("keeps a text as text, whatever the spans", func(t *testing.T) {
		const result = `{"text": "🙂 <b>Ann's</b> cat\n sat", "replacements": [{"start": 19, "end": 23, "text": "<img>", "entity": 0}], "entities": [
			{"name": "<img>", "mentions": [{"start": 2, "end": 18}]}, {"name": "a", "mentions": [{"start": 5, "end": 8}, {"start": 15, "end": 23}]}]}`
		s := newSite(t, Options{})
		s.routes["/v1/resolve"] = route{method: http.MethodPost, serve: func(x *exchange) error { return x.send(http.StatusOK, jsonType, []byte(result)) }}
		page := browser.Visit(chromium, t, s.server.URL)
		submit(page, "any")
		assert.Equal(t, []string{"🙂 <b>Ann's</b> cat\n sat", "🙂 <b>Ann's</b> cat\n<img>"}, page.Texts("#marked, #rewritten"))
		assert.Equal(t, []string{"Ann", "cat"}, page.Texts("mark mark"))
		assert.Zero(t, page.Count("#result :is(b, img)"))
	})

	t.Run("asks for the token, and works under a prefix", func(t *testing.T) {
		s := newSite(t, Options{Token: token})
		for path, prefix := range map[string]string{"/nlp/coref": "/nlp/coref", "/nlp/coref/?a=b/c": "/nlp/coref/"} {
			mounted := httptest.NewServer(http.StripPrefix(prefix, s))
			t.Cleanup(mounted.Close)
			page := browser.Visit(chromium, t, mounted.URL+path)
			page.Click("#token")
			page.Press(token[:3])
			submit(page, story)
			assert.True(t, page.InView("#error"))
			assert.Contains(t, page.Texts("#error")[0], "the token is missing or wrong")

			page.Click("#token")
			page.Press(token[3:])
			submit(page, story)
			assert.False(t, page.InView("#error"))
			assert.Equal(t, []string{story}, page.Texts("#marked"))
			assert.Equal(t, mounted.URL+"/nlp/coref/openapi.json", browser.Eval[string](page, `document.getElementById("api").href`))
		}
	})
}
