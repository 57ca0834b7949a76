package render

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"lingmess/coref"
	"lingmess/internal/testutil/browser"
)

const reasonForShe = "2 his sister Linked to his sister ENT-PRON a phrase and a pronoun " +
	"mention shared expert score 1.50 + −0.25 + 3.00 = 4.25 confidence 0.87"

func TestPageInBrowser(t *testing.T) {
	chromium := browser.Start(t)
	for name, test := range map[string]func(context.Context, *testing.T){
		"hover": testHover, "keyboard": testKeyboard, "list": testList, "crossing": testCrossing,
		"stray antecedent": testStrayAntecedent, "escaping": testEscaping, "policy": testPolicy,
		"white space": testWhiteSpace, "nothing": testNothing, "dark": testDark, "phone": testPhone,
		"book":             func(chromium context.Context, t *testing.T) { testBook(chromium, t, book("\n\n")) },
		"book on one line": func(chromium context.Context, t *testing.T) { testBook(chromium, t, book("")) },
	} {
		t.Run(name, func(t *testing.T) { test(chromium, t) })
	}
}

func testHover(chromium context.Context, t *testing.T) {
	p := browser.Open(chromium, t, pageOf(t, "key", nested()))
	assert.Equal(t, []string{"his"}, p.Texts("mark mark"))
	assert.NotEqual(t, p.Style("mark.hue0", "background-color"), p.Style("mark.hue1", "background-color"))
	assert.Empty(t, shownReason(p))

	p.Hover(`[data-id="3"]`)
	assert.Equal(t, reasonForShe, shownReason(p))
	assert.True(t, p.InView("#reason"))
	assert.Equal(t, []string{"his sister"}, p.Texts(".antecedent"))
	p.Hover("mark mark")
	assert.Contains(t, shownReason(p), "1 Tom Linked to Tom")
	p.Hover("mark")
	assert.Equal(t, "1 Tom Refers to nothing before it.", shownReason(p))
	p.Hover("h2")
	assert.Empty(t, shownReason(p))
}

func testKeyboard(chromium context.Context, t *testing.T) {
	p := browser.Open(chromium, t, pageOf(t, "key", nested(), crossing()))
	p.Press(kb.Tab, kb.ArrowLeft, kb.ArrowRight, kb.ArrowRight, kb.ArrowRight)
	assert.Equal(t, []string{"She"}, p.Texts(`:focus[aria-describedby="reason"]`))
	assert.Equal(t, reasonForShe, shownReason(p))
	p.Press("a")
	assert.Equal(t, []string{"his sister"}, p.Texts(":focus"))
	p.Press(kb.ArrowRight, "n", kb.Enter)
	assert.Equal(t, []string{"him"}, p.Texts(":focus"))
	assert.Equal(t, []string{"Tom", "his", "him"}, p.Texts("mark.picked"))
	p.Press(kb.Escape)
	assert.Empty(t, shownReason(p))
	assert.Zero(t, p.Count(".picked"))

	p.Press(kb.Tab, kb.ArrowDown, kb.Enter)
	assert.Equal(t, []string{"his sister"}, p.Texts(":focus bdi"), "the text is one tab stop")
	assert.Equal(t, []string{"his sister", "She"}, p.Texts("mark.picked"))
	p.Press(kb.Tab)
	assert.Equal(t, []string{"The old mill"}, p.Texts(":focus"), "and so is the list")
}

func testList(chromium context.Context, t *testing.T) {
	p := browser.Open(chromium, t, pageOf(t, "key", nested(), nested()))
	p.Click(".entity")
	assert.Equal(t, []string{"Tom", "his", "him"}, p.Texts("mark.picked"))
	p.Click(".entity")
	assert.Equal(t, []string{"his"}, p.Texts(".explained"))
	p.Click(`[data-step="1"]`)
	assert.Equal(t, []string{"Mention 3 of 3", "Pick an entity"}, p.Texts("output"))
	p.Click(`[data-step="1"]`)
	assert.Equal(t, []string{"Tom"}, p.Texts(".explained"))

	p.Click(`article + article [data-id="3"]`)
	assert.Equal(t, []string{"Pick an entity", "Mention 2 of 2"}, p.Texts("output"))
	assert.Equal(t, []string{"his sister", "She"}, p.Texts("mark.picked"))
	p.Click("h2")
	assert.Zero(t, p.Count(".picked"))
}

func testCrossing(chromium context.Context, t *testing.T) {
	p := browser.Open(chromium, t, pageOf(t, "key", crossing()))
	p.Hover(".rest")
	assert.Equal(t, []string{"mill", " road"}, p.Texts(".explained"))
	p.Click(".rest")
	assert.Equal(t, []string{"Mention 1 of 2"}, p.Texts("output"))
	p.Press("n")
	assert.Equal(t, []string{"mill", " road"}, p.Texts(".antecedent"))
}

func testStrayAntecedent(chromium context.Context, t *testing.T) {
	doc := nested()
	doc.Entities[1].Mentions[1].Link.Antecedent.Start += len("his ")
	p := browser.Open(chromium, t, pageOf(t, "key", doc))
	p.Click(`[data-id="3"]`)
	p.Press("a")
	assert.Contains(t, shownReason(p), "Linked to sister")
	assert.Zero(t, p.Count(".antecedent"))
}

func testEscaping(chromium context.Context, t *testing.T) {
	p := browser.Open(chromium, t, pageOf(t, hostile, attack()))
	assert.Equal(t, []string{hostileShown + " left. It " + hostileShown}, p.Texts(".text"))
	onOneLine := strings.Replace(hostileShown, "␍", " ", 1)
	assert.Equal(t, []string{onOneLine, onOneLine}, p.Texts("h2 bdi, .entity bdi"))
	p.Hover(`[data-id="1"]`)
	assert.Equal(t, []string{onOneLine, onOneLine}, p.Texts("#reason bdi"))
	assert.Zero(t, p.Count("body script, img, [onerror]"))
	assert.False(t, browser.Eval[bool](p, `"ran" in window`))
}

// testPolicy puts in markup as a fault in the escaping would.
func testPolicy(chromium context.Context, t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	markup := fmt.Sprintf(`<main><script>window.ran = 1</script><img src=%q>`, server.URL)
	p := browser.Open(chromium, t, strings.Replace(pageOf(t, "key", nested()), "<main>", markup, 1))
	assert.Equal(t, 1, p.Count("img"))
	assert.False(t, browser.Eval[bool](p, `"ran" in window`))
	assert.Zero(t, requests.Load())
}

func testWhiteSpace(chromium context.Context, t *testing.T) {
	text := "\n  The old\r\nmill\t stood." + strings.Repeat(" ", 100) + "It\n\n" + strings.Repeat("w", 10000)
	p := browser.Open(chromium, t, pageOf(t, "key", phrases(text, []string{"The old\r\nmill", "It"})))
	assert.Equal(t, strings.ReplaceAll(text, "\r", ""), browser.Eval[string](p, `document.querySelector(".text").innerText`))
	assert.True(t, browser.Eval[bool](p, `(block => block.scrollWidth <= block.clientWidth)(document.querySelector(".text > div"))`))
}

func testNothing(chromium context.Context, t *testing.T) {
	assert.Equal(t, []string{"No documents."}, browser.Open(chromium, t, pageOf(t, "")).Texts("main p"))
	p := browser.Open(chromium, t, pageOf(t, "key", document(""), document("It rains.")))
	assert.Equal(t, []string{"key no entities", "key no entities"}, p.Texts("h2"))
	p.Click("article + article .text")
}

func testDark(chromium context.Context, t *testing.T) {
	p := browser.Open(chromium, t, pageOf(t, "key", nested()))
	for _, scheme := range [][2]string{{"dark", "rgb(28, 31, 37)"}, {"light", "rgb(255, 255, 255)"}} {
		p.Prefer(scheme[0])
		assert.Equal(t, scheme[1], p.Style("article", "background-color"))
	}
}

func testPhone(chromium context.Context, t *testing.T) {
	p := browser.Open(chromium, t, pageOf(t, "key", nested()))
	p.Do(chromedp.EmulateViewport(360, 640))
	defer p.Do(chromedp.EmulateViewport(1100, 700))
	p.Click(`[data-id="3"]`)
	assert.True(t, p.InView("#reason"))
	assert.True(t, p.InView("article"))
}

func testBook(chromium context.Context, t *testing.T, doc *coref.Document) {
	p := browser.Open(chromium, t, pageOf(t, "book", doc))
	assert.Equal(t, 15000, p.Count("mark"))
	assert.Equal(t, 2501, p.Count(".entity"))
	assert.Equal(t, 2, p.Count(`[tabindex="0"]`))
	assert.Zero(t, strings.Compare(doc.Text, p.Texts(".text")[0]), "the text is whole") // Equal would print the book.

	p.Click(".entity")
	p.Click(`[data-step="-1"]`)
	assert.Equal(t, []string{"Mention 5000 of 5000"}, p.Texts("output"))
	assert.Contains(t, shownReason(p), "Linked to she")
	for _, selector := range []string{".explained", "#reason", ".stepper"} {
		assert.True(t, p.InView(selector), selector)
	}

	p.Press(kb.ArrowRight, kb.ArrowRight, "p") // from the last mention of all, a quarter of the book back
	assert.Equal(t, []string{"Mention 3 of 4"}, p.Texts("output"))
	assert.Equal(t, []string{"Guest2500"}, p.Texts(":focus"))
	for _, selector := range []string{":focus", "#reason", ".entity.picked"} {
		assert.True(t, p.InView(selector), selector)
	}
}

// shownReason is what the tooltip shows, on one line.
func shownReason(p browser.Tab) string {
	text := browser.Eval[string](p, `(tip => tip.checkVisibility() ? tip.innerText : "")(document.getElementById("reason"))`)
	return strings.Join(strings.Fields(text), " ")
}
