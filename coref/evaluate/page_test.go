package evaluate

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/internal/testutil/browser"
)

const (
	storyKey      = "[ Ida ]1 met [ [ her ]1 old friend ]2 . Rain fell . [ She ]2 smiled . It was late ."
	storyResponse = "[ Ida ]1 met [ her ]1 [ old friend ]2 . Rain fell . [ She ]1 smiled . [ It ]2 was late ."
)

func TestPageInBrowser(t *testing.T) {
	b := browser.Start(t)
	for name, test := range map[string]func(browser.Browser, *testing.T){
		"sides": testSides, "filters": testFilters, "keyboard": testKeyboard, "odd mentions": testOddMentions,
		"escaping": testEscaping, "no errors": testNoErrors, "phone": testPhone, "dark": testDark, "corpus": testCorpus,
		"counts": testCounts, "back": testBack, "place": testPlace, "legend": testLegend,
	} {
		t.Run(name, func(t *testing.T) { test(b, t) })
	}
}

func openPage(b browser.Browser, t *testing.T, a *Analysis) browser.Tab {
	var out strings.Builder
	require.NoError(t, a.WritePage(&out))
	return browser.Open(b, t, out.String())
}

func testSides(b browser.Browser, t *testing.T) {
	a := analyze(t, storyKey, storyResponse)
	a.documents[0].links = modelLinks{scored: map[corpus.Span][]scoredLink{{9, 9}: {{corpus.Span{2, 4}, -1.5}, {corpus.Span{2, 2}, 2}}}}
	p := openPage(b, t, a)
	sentences := []string{"Ida met her old friend .", "She smiled .", "It was late ."}
	assert.Equal(t, sentences, p.Texts("section .key"))
	assert.Equal(t, sentences, p.Texts("section .response"))
	assert.Equal(t, []string{"her old friend", "She"}, p.Texts(`.key [data-entity="2"]`))
	assert.Equal(t, []string{"old friend", "She", "It"}, p.Texts(".response .wrong"))
	assert.Equal(t, []string{"split", "She", "true her old friend −1.50", "chosen her +2.00", "ENT-PRON"}, p.Texts("details.split summary > *"))

	p.Hover("details.boundary summary")
	assert.Equal(t, []string{"her old friend", "old friend"}, p.Texts(".pointed"))
	p.Click("details.split summary")
	assert.Equal(t, []string{"her old friend", "her", "She"}, p.Texts("dd b"))
	assert.Contains(t, p.Texts("dd")[0], "Ida met her old friend .sentence 1 · ENT-PRON · score −1.50")

	p.Click("section + section .key mark")
	assert.Equal(t, []string{"her old friend", "She"}, p.Texts(".key .picked"))
	assert.Equal(t, []string{"Ida", "her", "She"}, p.Texts(".response .picked"))
	p.Press(kb.Escape)
	assert.Zero(t, p.Count(".picked"))
}

func testFilters(b browser.Browser, t *testing.T) {
	p := openPage(b, t, analyze(t, storyKey, storyResponse, "[ Omar ]1 lost [ his ]1 hat", "Omar lost his hat"))
	assert.Equal(t, []string{"1", "0"}, p.Texts("h2 bdi"), "the worst comes first")
	assert.Equal(t, []string{"2", "1", "1", "1", "1"}, p.Texts("#kinds .count"))
	p.Click("#kinds .extra")
	assert.Equal(t, []string{"extra"}, p.Texts(".kind"))
	p.Click("#kinds .extra")
	p.Choose("#type", "PRON-PRON-C")
	assert.Equal(t, []string{"merged"}, p.Texts(".kind"))
	p.Choose("#type", "")
	p.Choose("#document", "1")
	assert.Equal(t, []string{"boundary", "split", "merged", "extra"}, p.Texts(".kind"))
	p.Click("#whole")
	assert.Contains(t, p.Texts("section .key"), "Rain fell .")
}

func testCounts(b browser.Browser, t *testing.T) {
	p := openPage(b, t, analyze(t, storyKey, storyResponse, "[ Omar ]1 lost [ his ]1 hat", "Omar lost his hat"))
	p.Choose("#type", "PRON-PRON-C")
	assert.Equal(t, []string{"0", "0", "0", "0", "1"}, p.Texts("#kinds .count"))
	assert.Equal(t, []string{"1 of 6 errors"}, p.Texts("#shown"))
	assert.Contains(t, p.Texts("h2")[0], "1 of 4 errors")
	assert.Equal(t, "hidden", p.Style(".gain", "visibility"))

	p.Choose("#type", "")
	p.Choose("#document", "0")
	assert.Equal(t, []string{"2", "0", "0", "0", "0"}, p.Texts("#kinds .count"))
	assert.Equal(t, "+100.0 F1", p.Texts(".gain")[0])
	assert.Subset(t, p.Texts("#type option"), []string{"ENT-PRON (2)", "PRON-PRON-C (0)"})
}

func testBack(b browser.Browser, t *testing.T) {
	p := openPage(b, t, analyze(t, storyKey, storyResponse, "[ Omar ]1 lost [ his ]1 hat", "Omar lost his hat"))
	p.Click("#kinds .split")
	p.Choose("#document", "1")
	p.Choose("#type", "ENT-PRON")
	p.Click("#whole")
	p.LeaveAndReturn()
	assert.Equal(t, []string{"split"}, p.Texts(".kind"))
	assert.Equal(t, 4, p.Count("section"))
	assert.Equal(t, 4, p.Count(`#whole:checked, [value="1"]:checked, [value="ENT-PRON"]:checked, .split[aria-pressed="true"]`))
}

func testPlace(b browser.Browser, t *testing.T) {
	p := openPage(b, t, analyze(t, slices.Repeat([]string{storyKey, storyResponse}, 50)...))
	const row = "article:nth-child(18) section:has(.split)"
	p.Run(`document.querySelector("` + row + `").scrollIntoView()`)
	p.Click(row + " summary")
	top := p.Top(row)
	for range 2 {
		p.Click("#whole")
		assert.InDelta(t, top, p.Top(row), 1)
		assert.True(t, p.InView(row+" [open] dl"))
	}
}

func testLegend(b browser.Browser, t *testing.T) {
	p := openPage(b, t, analyze(t, storyKey, storyResponse))
	p.Resize(390, 700)
	p.Click("#explain")
	assert.True(t, p.InView("#legend"))
	var types []string
	for pairType := range categorize.Type(categorize.NumTypes) {
		types = append(types, pairType.String())
	}
	assert.Equal(t, types, p.Texts("#pair-types th"))
}

func testKeyboard(b browser.Browser, t *testing.T) {
	p := openPage(b, t, analyze(t, storyKey, storyResponse))
	p.Press("n", "n", "n", "p", kb.Enter)
	assert.Equal(t, []string{"split"}, p.Texts("[open] :focus .kind"))
	assert.Equal(t, []string{"She", "She"}, p.Texts(".pointed"))

	p = openPage(b, t, analyze(t, "[ Ida ]1 left", "Ida left"))
	require.Contains(t, p.Texts("#type option"), "No pair (1)")
	p.Run(`document.getElementById("type").focus()`)
	p.Press("n")
	assert.Equal(t, []string{"All pair types"}, p.Texts("#type :checked"))
	assert.Equal(t, 1, p.Count("summary:focus"))
}

func testOddMentions(b browser.Browser, t *testing.T) {
	p := openPage(b, t, analyzeCorefUD(t, score.MatchExact))
	assert.Equal(t, []string{"Vino ∅ la casa ayer blanca"}, p.Texts("section .key"))
	assert.Equal(t, []string{"∅", "la casa", "blanca"}, p.Texts(".key mark"))

	crossing := marked("", "the old mill road . It bends .")
	crossing.Clusters = [][]corpus.Span{{{0, 2}}, {{2, 5}}}
	a, err := Analyze([]*corpus.Document{crossing}, []*corpus.Document{marked("", "the old mill road . It bends .")}, score.Options{})
	require.NoError(t, err)
	p = openPage(b, t, a)
	p.Click("#whole")
	assert.Equal(t, []string{"mill", "road .", "It"}, p.Texts(`[data-entity="2"]`))
	assert.Equal(t, []string{"the old mill", "It"}, p.Texts("mark:not(.cut)"))
}

func testEscaping(b browser.Browser, t *testing.T) {
	const word, shown = "</script><!--<img/src=x/onerror=ran=1>&amp;\"'{{.}}\x00\x1b", "</script><!--<img/src=x/onerror=ran=1>&amp;\"'{{.}}␀␛"
	a, err := Analyze([]*corpus.Document{marked(word, "[ "+word+" ]1 [ it ]1")}, []*corpus.Document{marked(word, word+" it")}, score.Options{})
	require.NoError(t, err)
	p := openPage(b, t, a)
	p.Click("summary")
	for _, selector := range []string{"h2 bdi", "mark", "summary b", "dd b"} {
		assert.Equal(t, shown, p.Texts(selector)[0], selector)
	}
	assert.Equal(t, "0.0 · "+shown, p.Texts("#document option")[1])
	assert.Zero(t, p.Count("img"))
	assert.Equal(t, 2, p.Count("script"))
}

func testNoErrors(b browser.Browser, t *testing.T) {
	p := openPage(b, t, analyze(t, storyKey, storyKey, "", ""))
	assert.Equal(t, []string{"No errors."}, p.Texts("main"))
	p.Press("n")
	p.Click("#whole")
	assert.Equal(t, 4, p.Count("section"))
}

func testPhone(b browser.Browser, t *testing.T) {
	long := strings.Repeat("w", 500)
	p := openPage(b, t, analyze(t, storyKey+" [ "+long+" ]3", storyResponse+" "+long))
	p.Resize(360, 640)
	assert.True(t, browser.Eval[bool](p, `document.documentElement.scrollWidth <= innerWidth`))
}

func testDark(b browser.Browser, t *testing.T) {
	p := openPage(b, t, analyze(t, storyKey, storyResponse))
	p.Prefer("dark")
	defer p.Prefer("light")
	assert.Equal(t, "rgb(28, 31, 37)", p.Style("article", "background-color"))
}

func testCorpus(b browser.Browser, t *testing.T) {
	book := []string{strings.Repeat(storyKey+" ", 1000), strings.Repeat(storyResponse+" ", 1000)}
	p := openPage(b, t, analyze(t, slices.Concat(book, slices.Repeat([]string{storyKey, storyResponse}, 500))...))
	drawn := p.Count("section")
	assert.Less(t, drawn, 200, "of 3,500 and more")
	p.Run(`scrollTo(0, document.body.scrollHeight)`)
	assert.Eventually(t, func() bool { return p.Count("section") > drawn }, time.Minute, 10*time.Millisecond)

	p.Run(`[...document.querySelectorAll("summary")].at(-1).focus(); window.last = document.activeElement`)
	p.Press("n")
	assert.True(t, browser.Eval[bool](p, `document.activeElement !== last`), "the keys go on past what is drawn")
	assert.True(t, p.InView(":focus"))
	assert.True(t, p.InView("nav"))
	assert.True(t, p.InView("article:has(:focus) h2"))
}
