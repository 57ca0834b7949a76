package markup_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/text/markup"
)

func read(t testing.TB, source string, kind markup.Kind) *markup.Prose {
	t.Helper()
	p, err := markup.Read(source, kind)
	require.NoError(t, err, "%q", source)
	return p
}

// show writes the prose on one line, with "|" between blocks and code in «».
func show(p *markup.Prose) string {
	var b strings.Builder
	at := 0
	for _, code := range p.Code() {
		fmt.Fprintf(&b, "%s«%s»", p.Text[at:code.Start], p.Text[code.Start:code.End])
		at = code.End
	}
	return strings.NewReplacer("\n\n\n", "|", "\n\n", "|").Replace(b.String() + p.Text[at:])
}

// asSaved returns a source with each of the line ends in use, and with a byte-order mark.
func asSaved(source string) []string {
	return []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n"), strings.ReplaceAll(source, "\n", "\r")}
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"": "",
		"import A from './she'\n\nexport const b = {\n  c: 'it'}\n\nAda left.": "Ada left.",
		"!!! note\n\n    Ada left.\n    She ran.\n\n    it = 1\n":              "!!! note .|Ada left.\nShe ran.",
		"# Plan B {#b}\nShe *really* **left**.\nHe ~~sat~~.":                   "Plan B .|She really left.\nHe sat.",
		"Title\n=====\n\n- one\n- [x] two!\n  1. three:\n\n> “Four.”":          "Title .|one .|two!|three:|“Four.”",
		"---\ntitle: She\n\ntags: [he]\n---\nAda left.":                        "Ada left.",
		"+++\ntitle = 'She'\n+++\nAda left.":                                   "Ada left.",
		"---\n\nAda left.\n\n---\n":                                            "Ada left.",
		"A.\n\n```go\nshe := it\n```\n\n    he\n\n$$\nx_i * y\n$$\n\nB.":       "A.|B.",
		"Call `it` or `` a`b\nc ``, or <code>she &lt;</code>.":                 "Call «it» or «a`b c», or «she <».",
		`[Ada](her.md "she") saw ![him](he.png) [Bo][b].` + "\n\n[b]: it.md":   "Ada saw Bo.",
		"See https://x.org/she_it?a=1, <https://y.org> or he@x.org.":           "See «https://x.org/she_it?a=1», «https://y.org» or «he@x.org».",
		`AT&amp;T \*won\* &#8220;it&#x201d; &copy &nope; a\b.`:                 `AT&T *won* “it” &copy &nope; a\b.`,
		"| Who | Did |\n|---|---|\n| Ada | `a\\|b` \\| c |":                    "Who .|Did .|Ada .|«a\\|b» | c .",
		"> [!NOTE]\n> Ada[^1] left {{ site.it }}.\n\n[^1]: She did so.":        "Ada left «{{ site.it }}».|She did so.",
		"> <div title=\"she\n> he\">Ada\n> left.</div>\n\n<!-- it -->":         "Ada left.",
		"<script>\nshe\n\nhe\n</script>\n\nUse <pre> tags.\n\nAda left.":       "Use .|Ada left.",
		"**Ada**\nleft,  \n`x`\nand\\\nsat.":                                   "Ada\nleft,\n«x»\nand\nsat.",
	} {
		for _, saved := range asSaved(source) {
			assert.Equal(t, want, show(read(t, saved, markup.Markdown)), "%q", saved)
		}
	}
}

func TestHTML(t *testing.T) {
	for source, want := range map[string]string{
		"<!DOCTYPE html><title>A &amp; B</title><style>p{}</style><h1>She</h1>": "A & B .|She .",
		"<P title='she > he'>Dr. <B>Helga</B>\n   Mo<i>or</i> left.<p>Bye":      "Dr. Helga Moor left.|Bye .",
		"<ul>\n <li>one\n <li> two </li></ul><table><tr><td>a<td>b</table>":     "one .|two .|a .|b .",
		"A.<script>if (a<b) '</p>she'</script><!-- he --><pre><b>it</b></pre>B": "A.|B .",
		"<svg><svg></svg><text>she</text></svg><svg/><script/>Ada left.":        "Ada left.",
		"Run <code>rm <b>it</b></code>, <kbd>he<p>Ada left.":                    "Run «rm it», «he» .|Ada left.",
		"Zo&euml;&rsquo;s&nbsp;&copy2024 Ma&shy;ry &#59; R&D a < b.":            "Zoë’s ©2024 Mary ; R&D a < b.",
		"Moor<sup><a>[2]</a></sup> came 1<sup>st</sup><br>of<br><br>all.":       "Moor came 1st\nof .|all.",
		"<a href=x>www.she.org/it</a> is <b":                                    "«www.she.org/it» is .",
	} {
		for _, saved := range asSaved(source) {
			assert.Equal(t, want, show(read(t, saved, markup.HTML)), "%q", saved)
		}
	}
}

func TestTextsThatLookTheSameAreTheSame(t *testing.T) {
	p := read(t, "\ufeffZoe\u0308 s\u200baid s\u00adhe\u2060 le\u200dft\u200e.", markup.Text)
	assert.Equal(t, "Zoë said she left.", p.Text)
	from, to := p.ToSource(0, len("Zoë"))
	assert.Equal(t, []int{3, 8}, []int{from, to})

	assert.Equal(t, "«e»«\u0301».", show(read(t, "<tt>e</tt><tt>\u0301</tt>.", markup.HTML)))

	for _, source := range []string{"*Zoë* <b>left</b>.\r\n", "👩‍👩‍👧 ❤️‍🔥", "می\u200cروم", "\xff"} {
		assert.True(t, read(t, source, "").IsSource(), source)
	}
}

func TestAWordThatALineEndSplitsIsOneWord(t *testing.T) {
	for source, want := range map[string]string{
		"the weat-\nher.": "the weather.", "the weat- \n  her.": "the weather.", "the weat\u00ad\nher.": "the weather.", "THE WEAT‐\nHER.": "THE WEATHER.",
		"Whit-\nfield's ot-\nher-\nwise.": "Whitfield's otherwise.", "Jean-\nLuc's mother-in-\nlaw.": "Jean-Luc's mother-in-law.",
		"A well-known and well-\nknown man.": "A well-known and well-known man.",
	} {
		for _, saved := range asSaved(source) {
			for _, kind := range []markup.Kind{markup.Text, markup.Markdown, markup.Chat, markup.Mail} {
				assert.Equal(t, want, read(t, saved, kind).Text, "%s %q", kind, saved)
			}
		}
	}
	for _, source := range []string{"But I-\nShe left.", "one -\nshe left", "1990-\n1995", "a-\n- b"} {
		assert.True(t, markup.IsClean(source), source)
	}
}

func TestUnknownKind(t *testing.T) {
	_, err := markup.Read("", "latex")
	assert.ErrorContains(t, err, `"latex"`)
}

func TestCanMention(t *testing.T) {
	p := read(t, "# Ada\n\nThe `ls` tool is *at* https://x.org\nnow.", markup.Markdown)
	for mention, want := range map[string]bool{
		"Ada": true, "The ls": true, "ls tool is at": true, "x.org\nnow": true,
		"ls": false, "x.org": false, "Ada .": false, "Ada .\n\nThe": false,
	} {
		start := strings.Index(p.Text, mention)
		require.GreaterOrEqual(t, start, 0, mention)
		assert.Equal(t, want, p.CanMention(start, start+len(mention)), mention)
	}
}

var fragments = append(strings.Fields("Ada she it . : # * ** _ ` ``` [ ] ( ) ![ ]: | --- - > 1. \\ & &amp; &#10; &copy < </ <b> </b> <p> <br> <code> </code> "+
	"<pre> <sup> <script> <!-- --> {{ }} [^1] http://a.b c@d.e [10:02] é 👩‍👧"),
	" ", " ", " ", "    ", "\t", "\n", "\n", "\n\n", "\r\n", "\r", "\nAna: I ", "\nRaj: ", "-\n", "\nFrom: Ana\n", "\nSubject:", " wrote:\n> ", "\n0:01.0 --> 0:02.0\n", "<v Ana>", "</v>", "\n10:02\n", "|-|-|\n", "e\u0301", "\u0344", "\u200b", "\ufeff", "\x00", "\xff", "\x1b[0m")

func TestRandomSources(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var source strings.Builder
		for range random.IntN(24) {
			source.WriteString(fragments[random.IntN(len(fragments))])
		}
		checkMap(t, source.String())
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# A\n\n> *She* &amp; `it` <b>left</b>\nAna: I did\nRaj: e\u0301")
	f.Fuzz(checkMap)
}

// checkMap holds each byte of the prose to its place in the source.
func checkMap(t *testing.T, source string) {
	markup.Detect(source)
	for _, kind := range []markup.Kind{markup.Text, markup.Markdown, markup.HTML, markup.Chat, markup.Mail} {
		p, err := markup.Read(source, kind)
		if err != nil {
			require.ErrorIs(t, err, markup.ErrTooComplex, "%q", source)
			continue
		}
		p.HasOneVoice()
		p.Replace(0, len(p.Text), "Ada")
		lastFrom, lastTo := 0, 0
		for at := range len(p.Text) {
			from, to := p.ToSource(at, at+1)
			ok := lastFrom <= from && from <= to && lastTo <= to && to <= len(source)
			if ok && from < to {
				start, end := p.FromSource(from, to)
				ok = start <= at && at < end && (to-from > 1 || source[from] == p.Text[at] || p.Text[at] == ' ' || !p.CanMention(at, at+1))
			}
			if !ok {
				require.Failf(t, "a byte is out of place", "%s %q: byte %d of %q is at %d to %d", kind, source, at, p.Text, from, to)
			}
			lastFrom, lastTo = from, to
		}
		end := 0
		for _, turn := range p.Turns {
			require.True(t, end <= turn.Start && turn.Start < turn.End && turn.End <= len(p.Text), "%s %q", kind, source)
			end = turn.End
		}
		end = 0
		for _, code := range p.Code() {
			require.True(t, end <= code.Start && code.Start < code.End, "%s %q", kind, source)
			end = code.End
		}
	}
}
