package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"lingmess/internal/testutil/browser"
)

// submit pastes a text, and waits for the page's answer.
func submit(page browser.Tab, text string) {
	browser.Eval[bool](page, `{ document.getElementById("text").value = %q; return true }`, text)
	page.Click(".controls button")
	settle(page)
}

// answering makes a site whose every result is this one.
func answering(t *testing.T, result string) site {
	s := newSite(t, Options{})
	s.routes["/v1/resolve"] = route{method: http.MethodPost, serve: func(x *exchange) error { return x.send(http.StatusOK, jsonType, []byte(result)) }}
	return s
}

func settle(page browser.Tab) {
	browser.Eval[bool](page, `new Promise(done => setInterval(() => document.getElementById("status").value.endsWith("…") || done(true), 10))`)
}

func TestThePage(t *testing.T) {
	b := browser.Start(t)

	t.Run("shows the entities and the rewriting", func(t *testing.T) {
		page := browser.Visit(b, t, newSite(t, Options{}).server.URL)
		assert.Zero(t, page.Count("#token"))
		submit(page, story)
		assert.Equal(t, []string{"the lighthouse", "Mara Voss"}, page.Texts("#entities bdi"))
		assert.Equal(t, []string{story}, page.Texts(".marked"))
		assert.Equal(t, []string{"Mara Voss", "She"}, page.Texts(`mark[data-entity="1"]`))
		assert.Contains(t, page.Texts(".rewritten")[0], "years. Mara Voss painted")

		page.Click(`#entities [data-entity="1"]`)
		assert.Equal(t, []string{"Mara Voss", "She", "Mara Voss"}, page.Texts("p .picked"))
		page.Click(".current")
		assert.Zero(t, page.Count(".picked"))

		page.Click("#annotate")
		settle(page)
		assert.Contains(t, page.Texts(".rewritten")[0], "She [Mara Voss] painted")

		page.Resize(360, 700)
		assert.True(t, browser.Eval[bool](page, "document.documentElement.scrollWidth <= innerWidth"))
		assert.False(t, page.InView(".rewritten"))
		page.Click("label:has(#second-side)")
		assert.Equal(t, []string{"none", "block"}, []string{page.Style(".marked", "display"), page.Style(".rewritten", "display")})
	})

	t.Run("sends its options, and says how the text was read", func(t *testing.T) {
		s := newSite(t, Options{})
		queries, resolve := make(chan string, 10), s.routes["/v1/resolve"].serve
		s.routes["/v1/resolve"] = route{method: http.MethodPost, serve: func(x *exchange) error {
			queries <- x.r.URL.RawQuery
			return resolve(x)
		}}
		page := browser.Visit(b, t, s.server.URL)
		page.Click("#first-person")
		page.Click("#narrator")
		page.Press("A&B")
		page.Click("#last-turn")
		page.Run(`document.getElementById("confidence").focus()`)
		page.Press(kb.ArrowRight)
		assert.Equal(t, []string{"51% sure or more"}, page.Texts("#sure"))
		submit(page, "<html><body><p>"+story+"</p></body></html>")
		assert.Equal(t, "rewrite=true&input=auto&min-confidence=0.51&last-turn=true&rewrite-first-person=true&narrator=A%26B", <-queries)
		assert.Contains(t, page.Texts("#status")[0], "Read as HTML (a guess).")

		page.Choose("#input", "text")
		settle(page)
		assert.Contains(t, page.Texts("#status")[0], "Read as plain text.")
	})

	t.Run("follows the form while it waits", func(t *testing.T) {
		s := newSite(t, Options{})
		release, resolve := make(chan struct{}), s.routes["/v1/resolve"].serve
		s.routes["/v1/resolve"] = route{method: http.MethodPost, serve: func(x *exchange) error {
			<-release
			return resolve(x)
		}}
		page := browser.Visit(b, t, s.server.URL)
		page.Click("#text")
		page.Press(story)
		page.Click(".controls button")
		page.Click("#annotate")
		close(release)
		settle(page)
		assert.Contains(t, page.Texts(".rewritten")[0], "She [Mara Voss] painted")
		assert.Equal(t, "1", page.Style("#rows", "opacity"))

		page.Click("#text")
		page.Press("x")
		assert.NotEqual(t, "1", page.Style("#rows", "opacity"))
		assert.Contains(t, page.Texts("#status")[0], "The text has changed")

		s.server.Close()
		submit(page, story)
		assert.Contains(t, page.Texts("#error")[0], "The server does not answer")
		assert.False(t, page.InView("#result"))
	})

	t.Run("keeps a long text's columns level, and leads to an entity", func(t *testing.T) {
		const sentence, sentences = "She left. ", 1000
		var replacements []string
		for i := range sentences {
			replacements = append(replacements, fmt.Sprintf(`{"start": %d, "end": %d, "text": "The lighthouse keeper", "entity": 0}`, 10*i, 10*i+3))
		}
		text := strings.Repeat(sentence, sentences)
		page := browser.Visit(b, t, answering(t, `{"text": "`+text+`", "replacements": [`+strings.Join(replacements, ",")+`], "entities": [
			{"full_name": "Ida", "aliases": [], "type": "person", "mentions": [{"start": 5000, "end": 5003}, {"start": 9990, "end": 9993}]}]}`).server.URL)
		submit(page, "any")
		assert.Equal(t, text, strings.Join(page.Texts(".marked"), ""))
		assert.Equal(t, strings.ReplaceAll(text, "She", "The lighthouse keeper"), strings.Join(page.Texts(".rewritten"), ""))
		for _, place := range []string{"1/2", "2/2"} {
			page.Click("#entities button")
			assert.Equal(t, []string{"person", place}, page.Texts("#entities small"))
			assert.True(t, page.InView(".current") && page.InView("#entities"))
		}
		assert.InDelta(t, page.Top(".current"), page.Top("#rows > :last-child ins:last-of-type"), 700, "both ends are within a screen")
	})

	t.Run("keeps a text as text, whatever the spans", func(t *testing.T) {
		const result = `{"text": "🙂 <b>Ann's</b> cat\n sat", "replacements": [{"start": 19, "end": 23, "text": "<img>", "entity": 0}], "entities": [
			{"full_name": "<img>", "aliases": [], "type": "<b>", "mentions": [{"start": 2, "end": 18}]},
			{"full_name": "a", "aliases": [], "mentions": [{"start": 5, "end": 8}, {"start": 15, "end": 23}]}]}`
		page := browser.Visit(b, t, answering(t, result).server.URL)
		submit(page, "any")
		assert.Equal(t, []string{"🙂 <b>Ann's</b> cat\n sat", "🙂 <b>Ann's</b> cat\n<img>"}, page.Texts(".marked, .rewritten"))
		assert.Equal(t, []string{"Ann", "cat"}, page.Texts("mark mark"))
		assert.Zero(t, page.Count("#result :is(b, img)"))
	})

	t.Run("asks for the token, and works under a prefix", func(t *testing.T) {
		s := newSite(t, Options{Token: token})
		for path, prefix := range map[string]string{"/nlp/coref": "/nlp/coref", "/nlp/coref/?a=b/c": "/nlp/coref/"} {
			mounted := httptest.NewServer(http.StripPrefix(prefix, s))
			t.Cleanup(mounted.Close)
			page := browser.Visit(b, t, mounted.URL+path)
			page.Click("#token")
			page.Press(token[:3])
			submit(page, story)
			assert.True(t, page.InView("#error"))
			assert.Contains(t, page.Texts("#error")[0], "not this server's token")

			page.Press(token) // over the wrong one, which is selected
			submit(page, story)
			assert.False(t, page.InView("#error"))
			assert.Equal(t, []string{story}, page.Texts(".marked"))
			assert.Equal(t, mounted.URL+"/nlp/coref/openapi.json", browser.Eval[string](page, `document.getElementById("api").href`))
		}
	})
}
