package chunk_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/offsets"
	"lingmess/internal/text/chunk"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/markup"
	"lingmess/internal/text/words"
)

// read finds words and speakers as a resolver does.
func read(t *testing.T, source string, kind markup.Kind) chunk.Document {
	t.Helper()
	prose, err := markup.Read(source, kind)
	require.NoError(t, err)
	d, at := chunk.Document{Source: source, Kind: kind, Prose: prose, Lexicon: lexicon.English()}, 0
	for _, code := range append(prose.Code(), offsets.Range{Start: len(prose.Text), End: len(prose.Text)}) {
		for _, w := range words.Split(prose.Text[at:code.Start]) {
			d.Words = append(d.Words, offsets.Range{Start: at + w.Start, End: at + w.End})
		}
		d.Words, at = append(d.Words, code), code.End
	}
	for _, w := range d.Words {
		d.Speakers = append(d.Speakers, prose.SpeakerAt(w.Start))
	}
	return d
}

func cut(t *testing.T, source string, kind markup.Kind, limits chunk.Limits) (texts, standalone []string) {
	t.Helper()
	d := read(t, source, kind)
	for _, c := range chunk.Cut(d, limits) {
		texts, standalone = append(texts, c.In(source)), append(standalone, c.Standalone(d.Prose.Text, nil, ""))
	}
	return texts, standalone
}

func upTo(words int) chunk.Limits { return chunk.Limits{Words: words, Sentences: math.MaxInt} }

func TestCut(t *testing.T) {
	for name, c := range map[string]struct {
		kind              markup.Kind
		limits            chunk.Limits
		source            string
		texts, standalone []string // The second may be left out where it is the first.
	}{
		"nothing": {markup.Text, upTo(9), " \n", nil, nil},
		"a paragraph that fits stays whole": {markup.Text, upTo(6), "One two.\n\nThree four. Five six seven.\n",
			[]string{"One two.", "Three four. Five six seven."}, nil},
		"a long one is cut between sentences": {markup.Text, upTo(5), "Dr. Lee came. She sat\ndown. All ate.",
			[]string{"Dr. Lee came.", "She sat\ndown. All ate."}, nil},
		"a long sentence is cut at a comma": {markup.Text, upTo(4), "If it rains, we stay at home all day",
			[]string{"If it rains,", "we stay at home", "all day"}, nil},
		"sentences are counted": {markup.Text, chunk.Limits{Words: 99, Sentences: 2}, `A cat sat. "Go!" It went. The end.`,
			[]string{`A cat sat. "Go!"`, "It went. The end."}, nil},
		"headings": {markup.Markdown, upTo(99), "---\ntitle: \"Acme: a guide\"\n---\n# Staff\n## *Leave*\nAsk [us](a.md).\n\nPay\n---\nMonthly\n## Soon\n# End\nBye.",
			[]string{"Ask [us](a.md).", "Monthly", "## Soon", "Bye."},
			[]string{"Acme: a guide > Staff > Leave\nAsk us.", "Acme: a guide > Staff > Pay\nMonthly", "Acme: a guide > Staff > Soon", "Acme: a guide > End\nBye."}},
		"code and lists": {markup.Markdown, upTo(8), "Run it like this.\n\n```sh\n# no heading\n\nls\n```\n\n1. **Stop.** Look.\n2. Go\n",
			[]string{"Run it like this.", "```sh\n# no heading\n\nls\n```", "1. **Stop.** Look.\n2. Go"},
			[]string{"Run it like this.", "```sh\n# no heading\n\nls\n```", "1. Stop. Look.\n2. Go"}},
		"a long table repeats its header": {markup.Markdown, upTo(16), "| Who | Age | Job |\n|-|-|-|\n| Ada | 36 | cook |\n| Tom |  | clerk |\n",
			[]string{"| Who | Age | Job |\n|-|-|-|\n| Ada | 36 | cook |", "| Tom |  | clerk |"},
			[]string{"Who | Age | Job\nAda | 36 | cook", "Who | Age | Job\nTom |  | clerk"}},
		"a page": {markup.HTML, upTo(5), `<title>Zoo</title><h1>Zoo</h1><p class="a b c">Cats &amp; <b>dogs</b></p><script>a b c</script>` +
			"<pre><code>x &lt; y\nz</code></pre><h2>Food</h2><table><tr><th>Who<th>What<tr><td>Cat<td>fish<tr><td>Dog<td>meat</table><ol><li>Feed<li>Wait</ol>",
			[]string{`<p class="a b c">Cats &amp; <b>dogs</b></p>`, "<pre><code>x &lt; y\nz</code></pre>", "<table><tr><th>Who<th>What<tr><td>Cat<td>fish", "<tr><td>Dog<td>meat</table><ol><li>Feed<li>Wait</ol>"},
			[]string{"Zoo\nCats & dogs", "Zoo\nx < y\nz", "Zoo > Food\nWho | What\nCat | fish", "Zoo > Food\nWho | What\nDog | meat\n1. Feed\n2. Wait"}},
		"a turn keeps its speaker": {markup.Chat, upTo(6), "Ana: Hello.\nRaj: It broke. I tried twice. Nothing helps.\nAna: Oh.\n",
			[]string{"Ana: Hello.", "Raj: It broke. I tried twice.", "Nothing helps.\nAna: Oh."},
			[]string{"Ana: Hello.", "Raj: It broke. I tried twice.", "Raj: Nothing helps.\nAna: Oh."}},
		"a sentence of subtitles": {markup.Chat, chunk.Limits{Words: 99, Sentences: 1}, "00:01.0 --> 00:02.0\nTom called\n\n00:02.0 --> 00:03.0\nlast night. Why?\n",
			[]string{"00:01.0 --> 00:02.0\nTom called\n\n00:02.0 --> 00:03.0\nlast night.", "Why?"}, []string{"Tom called\nlast night.", "Why?"}},
		"a mail": {markup.Mail, upTo(99), "From: Ana Ruiz <ana@example.org>\nSubject: The\n  lease\nDate: Monday\n\nPlease sign.\n",
			[]string{"Please sign."}, []string{"The lease\nAna Ruiz: Please sign."}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.standalone == nil {
				c.standalone = c.texts
			}
			texts, standalone := cut(t, c.source, c.kind, c.limits)
			assert.Equal(t, c.texts, texts)
			assert.Equal(t, c.standalone, standalone)
			_, standalone = cut(t, strings.ReplaceAll(c.source, "\n", "\r\n"), c.kind, c.limits)
			assert.Equal(t, c.standalone, standalone, "with CRLF")
		})
	}
}

func TestNoChunkPassesTheLimitAndNoProseIsLost(t *testing.T) {
	pieces := strings.Split("W|W|W |W |W. |W, |W.|W。|\n|\n|\n\n|\r\n|\n# W\n|\n### W |\n===\n|\n- |\n1. |\n> |\n    |*W W*|`W W W`|\n```\nW W\n```\n|[W](x)|![a b](c)|"+
		"<p>|</p>|<h2>|</h2>|<title>W</title>|<li>|<table><tr><th>|<td>|<tr>|</table>|<pre>a b\nc</pre>|<code>W W W</code>|<br>|<!-- a b c -->|&amp;|é|\u200b|"+
		"\nAna: |\nRaj: |\n[10:02] Tom: |Subject: W\n|From: Ana <a@b.c>\n", "|")
	pieces = append(pieces, "\n| W | W |\n|-|-|\n|W|W|\n")
	numbered, random := regexp.MustCompile(`W\d+x`), rand.New(rand.NewPCG(1, 2))
	for round := range 2500 {
		var b strings.Builder
		for range random.IntN(30) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		count := 0
		source := regexp.MustCompile("W").ReplaceAllStringFunc(b.String(), func(string) string { count++; return fmt.Sprintf("W%dx", count) })
		kind := []markup.Kind{markup.Text, markup.Markdown, markup.HTML, markup.Chat, markup.Mail}[round%5]
		d, limits := read(t, source, kind), chunk.Limits{Words: 1 + random.IntN(12), Sentences: 1 + random.IntN(6)}
		about := fmt.Sprintf("%s in %v: %q", kind, limits, source)

		kept, shown, end := "", "", 0
		for _, c := range chunk.Cut(d, limits) {
			require.True(t, end <= c.Start && c.Start < c.End, about)
			counted := c.In(source)
			if kind == markup.HTML {
				counted = strings.ReplaceAll(markup.CodeText(counted), "\u200b", "")
			}
			require.LessOrEqual(t, len(strings.Fields(counted)), limits.Words, about)
			kept, shown, end = kept+c.In(source)+strings.Join(c.Headings, " "), shown+c.Standalone(d.Prose.Text, nil, ""), c.End
		}
		for _, word := range numbered.FindAllString(d.Prose.Text, -1) {
			require.Contains(t, kept, word, about)
			require.Contains(t, shown, word, about)
		}
	}
}

func TestAVeryLongHeadingOrTitleIsNotRepeated(t *testing.T) {
	texts, standalone := cut(t, "# "+strings.Repeat("word ", 999)+"\nEnd.", markup.Markdown, upTo(100))
	assert.Len(t, texts, 11)
	assert.Equal(t, 999, strings.Count(strings.Join(standalone, " "), "word"))

	d := read(t, "---\ntitle: "+strings.Repeat("word ", 999)+"\n---\nEnd.", markup.Markdown)
	d.Title = strings.Repeat("word ", 999)
	assert.Empty(t, chunk.Cut(d, upTo(100))[0].Headings)
}

func TestTitlesOfFrontMatter(t *testing.T) {
	for matter, want := range map[string]string{
		"---\ntitle: Plain # a note\n---": "Plain", "---\ntitle: 'It''s'\n---": "It's", "---\r\nid: 1\r\ntitle: >-\r\n  Two\r\n  lines\r\n---": "Two lines",
		"+++\ntitle = \"A \\\"B\\\"\"\n+++": `A "B"`, "---\rtitle: Old Mac\r---": "Old Mac", "---\nauthor:\n  title: Dr\n---": "",
	} {
		assert.Equal(t, want, markup.ReadOutline(matter+"\nText.", markup.Markdown).Title)
	}
}
