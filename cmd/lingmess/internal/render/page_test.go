package render

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"lingmess/coref"
	"lingmess/internal/testutil/browser"
)

const reasonForShe = "2 his sister Linked to his sister ENT-PRON a phrase and a pronoun " +
	"1.50 mention how likely both are mentions + −0.25 shared their fit, by the general scorer + 3.00 expert their fit, by this type's scorer " +
	"= 4.25 score above 0 favours the link confidence 0.87"

func TestPageInBrowser(t *testing.T) {
	b := browser.Start(t)
	for name, test := range map[string]func(browser.Browser, *testing.T){
		"hover": testHover, "keyboard": testKeyboard, "list": testList, "crossing": testCrossing,
		"stray antecedent": testStrayAntecedent, "escaping": testEscaping, "policy": testPolicy,
		"white space": testWhiteSpace, "nothing": testNothing, "dark": testDark, "phone": testPhone, "names": testNames,
		"book":             func(b browser.Browser, t *testing.T) { testBook(b, t, book("\n\n")) },
		"book on one line": func(b browser.Browser, t *testing.T) { testBook(b, t, book("")) },
	} {
		t.Run(name, func(t *testing.T) { test(b, t) })
	}
}

func testHover(b browser.Browser, t *testing.T) {
	p := browser.Open(b, t, pageOf(t, "key", nested()))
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

func testKeyboard(b browser.Browser, t *testing.T) {
	p := browser.Open(b, t, pageOf(t, "key", nested(), crossing()))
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

func testList(b browser.Browser, t *testing.T) {
	p := browser.Open(b, t, pageOf(t, "key", nested(), nested()))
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

func testCrossing(b browser.Browser, t *testing.T) {
	p := browser.Open(b, t, pageOf(t, "key", crossing()))
	p.Hover(".rest")
	assert.Equal(t, []string{"mill", " road"}, p.Texts(".explained"))
	p.Click(".rest")
	assert.Equal(t, []string{"Mention 1 of 2"}, p.Texts("output"))
	p.Press("n")
	assert.Equal(t, []string{"mill", " road"}, p.Texts(".antecedent"))
}

func testStrayAntecedent(b browser.Browser, t *testing.T) {
	doc := nested()
	doc.Entities[1].Mentions[1].Link.Antecedent.Start += len("his ")
	p := browser.Open(b, t, pageOf(t, "key", doc))
	p.Click(`[data-id="3"]`)
	p.Press("a")
	assert.Contains(t, shownReason(p), "Linked to sister")
	assert.Zero(t, p.Count(".antecedent"))
}

func testEscaping(b browser.Browser, t *testing.T) {
	p := browser.Open(b, t, pageOf(t, hostile, attack()))
	assert.Equal(t, []string{hostileShown + " left. It " + hostileShown}, p.Texts(".text"))
	onOneLine := strings.Replace(hostileShown, "␍", " ", 1)
	assert.Equal(t, []string{onOneLine, onOneLine}, p.Texts("h2 bdi, .entity bdi"))
	p.Hover(`[data-id="1"]`)
	assert.Equal(t, []string{onOneLine, onOneLine}, p.Texts("#reason bdi"))
	assert.Zero(t, p.Count("body script, img, [onerror]"))
	assert.False(t, browser.Eval[bool](p, `"ran" in window`))
}

// testPolicy puts in markup as a fault in the escaping would.
func testPolicy(b browser.Browser, t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	markup := fmt.Sprintf(`<main><script>window.ran = 1</script><img src=%q>`, server.URL)
	p := browser.Open(b, t, strings.Replace(pageOf(t, "key", nested()), "<main>", markup, 1))
	assert.Equal(t, 1, p.Count("img"))
	assert.False(t, browser.Eval[bool](p, `"ran" in window`))
	assert.Zero(t, requests.Load())
}

func testWhiteSpace(b browser.Browser, t *testing.T) {
	text := "\n  The old\r\nmill\t stood." + strings.Repeat(" ", 100) + "It\n\n" + strings.Repeat("w", 10000)
	p := browser.Open(b, t, pageOf(t, "key", phrases(text, []string{"The old\r\nmill", "It"})))
	assert.Equal(t, strings.ReplaceAll(text, "\r", ""), browser.Eval[string](p, `document.querySelector(".text").innerText`))
	assert.True(t, browser.Eval[bool](p, `(block => block.scrollWidth <= block.clientWidth)(document.querySelector(".text > div"))`))
}

func testNothing(b browser.Browser, t *testing.T) {
	assert.Equal(t, []string{"No documents."}, browser.Open(b, t, pageOf(t, "")).Texts("main p"))
	p := browser.Open(b, t, pageOf(t, "key", document(""), document("It rains.")))
	assert.Equal(t, []string{"key no entities", "key no entities"}, p.Texts("h2"))
	p.Click("article + article .text")
}

func testDark(b browser.Browser, t *testing.T) {
	p := browser.Open(b, t, pageOf(t, "key", nested()))
	for _, scheme := range [][2]string{{"dark", "rgb(28, 31, 37)"}, {"light", "rgb(255, 255, 255)"}} {
		p.Prefer(scheme[0])
		assert.Equal(t, scheme[1], p.Style("article", "background-color"))
	}
}

func testPhone(b browser.Browser, t *testing.T) {
	for _, doc := range []*coref.Document{nested(), phrases(nested().Text+strings.Repeat(" It rained.", 500), []string{"Tom", "his", "him"})} {
		p := browser.Open(b, t, pageOf(t, "key", doc))
		p.Resize(390, 700)
		p.Click("mark")
		top := p.Top(".stepper")
		assert.Greater(t, p.Top("#reason"), top)
		p.Click(`[data-step="-1"]`)
		assert.Equal(t, top, p.Top(".stepper"), "the buttons stay under the finger")
		p.Click("#reason table")
		assert.Equal(t, []string{"him"}, p.Texts(".explained"), "a tap on the reason reaches nothing else")
		assert.True(t, p.InView("#reason") && p.InView(".explained"))
		assert.True(t, browser.Eval[bool](p, `document.documentElement.scrollWidth <= innerWidth`))

		p.Click(".close")
		assert.Empty(t, shownReason(p))
		assert.True(t, p.InView(".entity"))
	}
}

func testNames(b browser.Browser, t *testing.T) {
	doc := described()
	doc.Entities[0].Mentions[1].Link = nil
	p := browser.Open(b, t, pageOf(t, "key", doc))
	p.Hover(`[data-id="1"]`)
	assert.Contains(t, shownReason(p), "JS Joined to the entity with no link")
	assert.Equal(t, []string{"Jane Smith", "person, id Q42"}, p.Texts(".entity :is(bdi, small)"))
	p.Hover("mark")
	assert.Equal(t, "1 Jane Smith person, id Q42 Also called Smith · JS Refers to nothing before it.", shownReason(p))
}

func testBook(b browser.Browser, t *testing.T, doc *coref.Document) {
	p := browser.Open(b, t, pageOf(t, "book", doc))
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
