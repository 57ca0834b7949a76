package markup_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/text/markup"
)

// replace returns the source with old replaced in its prose, or "" if that is refused.
func replace(t *testing.T, source string, kind markup.Kind, old, text string) string {
	t.Helper()
	p := read(t, source, kind)
	start := strings.Index(p.Text, old)
	require.GreaterOrEqual(t, start, 0, p.Text)
	end := start + len(old)
	if strings.HasPrefix(text, " [") { // an annotation
		start = end
	}
	edit, ok := p.Replace(start, end, text)
	if !ok {
		return ""
	}
	return source[:edit.Start] + edit.Text + source[edit.End:]
}

func TestReplace(t *testing.T) {
	for _, c := range []struct {
		kind                    markup.Kind
		source, old, text, want string
	}{
		{markup.Text, "So s\u200bhe\u200b left", "she", "<A*>", "So <A*>\u200b left"},
		{markup.Chat, "Ana: I left", "I", "A\nRaj: b", "Ana: A Raj: b left"},
		{markup.HTML, "<p>So <b>it&#39;s</b>", "it's", "AT&T's <b> is", "<p>So <b>AT&amp;T's &lt;b&gt; is</b>"},
		{markup.HTML, "<b>She</b> left", "She", " [A&B]", "<b>She [A&amp;B]</b> left"},
		{markup.HTML, "<b>It</b>&#39;s hot", "It's", "It's [A&B]", "<b>It</b>&#39;s [A&amp;B] hot"},
		{markup.HTML, "the\n  man", "the man", "Tom", "Tom"},
		{markup.HTML, "<b>It</b>'s", "It's", "A is", ""},
		{markup.Markdown, "*It* won", "It", "AT&T's snake_case", "*AT&T's snake_case* won"},
		{markup.Markdown, "So it won", "it", "_C* <a|b> &lt;", `So \_C\* \<a\|b> \&lt; won`},
		{markup.Markdown, "- It won", "It", "1. FC Köln", `- 1\. FC Köln won`},
		{markup.Markdown, "It won", "It", "#MeToo", `\#MeToo won`},
		{markup.Markdown, "Then it won", "it", "#MeToo", "Then #MeToo won"},
		{markup.Markdown, "So it[^1]", "it", "Yahoo!", `So Yahoo\![^1]`},
		{markup.Markdown, "She left", "She", " [Ada]", "She [Ada] left"},
		{markup.Markdown, "She left\n\n[ada]: a.md", "She", " [Ada]", "She \\[Ada\\] left\n\n[ada]: a.md"},
		{markup.Markdown, "<div>It won</div>", "It", "C* & D", "<div>C* &amp; D won</div>"},
		{markup.Markdown, "[her page](a.md)", "her", "Ada's", "[Ada's page](a.md)"},
		{markup.Markdown, "[her page]\n\n[her page]: a.md", "her", "Ada's", ""},
		{markup.Markdown, "Run `it`", "it", "Ada", ""},
		{markup.Markdown, "**Ana:** I left\n\n**Raj:** So did I", "I", "A*", "**Ana:** A\\* left\n\n**Raj:** So did I"},
	} {
		assert.Equal(t, c.want, replace(t, c.source, c.kind, c.old, c.text), "%q", c.source)
	}
}

func TestANameStaysText(t *testing.T) {
	places := map[markup.Kind][]string{
		markup.HTML:     {"<p>IT won.", "<title>So IT won.</title>"},
		markup.Markdown: {"IT won.", "> - So\n>   IT won.", "[So IT won.](a.md)", "|a.|b.|\n|-|-|\n|IT won.|c.|", "<p>IT won."},
	}
	parts := strings.Fields("a B 1 . ) # * _ ` ~ [ ] ( ! | - + = > < \\ & ; &amp; <b> </title> ' \"")
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var name string
		for range 1 + random.IntN(5) {
			name += parts[random.IntN(len(parts))]
		}
		for kind, sources := range places {
			for _, source := range sources {
				want := strings.Replace(read(t, source, kind).Text, "IT", name, 1)
				rewritten := replace(t, source, kind, "IT", name)
				require.Equal(t, want, read(t, rewritten, kind).Text, "%q", rewritten)
			}
		}
	}
}
