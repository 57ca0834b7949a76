package words_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/offsets"
	"lingmess/internal/text/words"
)

func cut(text string, places []offsets.Range) []string {
	cuts := make([]string, len(places))
	for i, place := range places {
		cuts[i] = text[place.Start:place.End]
	}
	return cuts
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "",
		" \t\r\n\u00a0\u200b\u200e":           "",
		`"I can't," said Mr. Okafor's niece.`: `" I ca n't , " said Mr. Okafor 's niece .`,
		"“I’d’ve gone,” Zoë’s aunt said.":  "“ I ’d ’ve gone , ” Zoë ’s aunt said .",
		"Well, its shell cannot, we dont":  "Well , its shell can not , we do nt",
		"J. K. left the U.S. for the UK.":  "J. K. left the U.S. for the UK .",
		"(e.g., the ex-Gov.)":              "( e.g. , the ex - Gov. )",
		"$5.50, 10km, 40% at 3pm, 1990-95": "$ 5.50 , 10 km , 40 % at 3 pm , 1990 - 95",
		"so...no.Then a/b and/or :)":       "so ... no . Then a / b and/or :)",
		"(https://a-b.example/x--y?z=w).":  "( https://a-b.example/x--y?z=w ) .",
		"first-name@example.org,":          "first-name@example.org ,",
		"Stop!--I'm here,”—she said":       "Stop ! -- I 'm here , ” — she said",
		"**Ada** met [Ben](ben.md)":        "* * Ada * * met [ Ben ] ( ben.md )",
		"<s> [SEP]":                        "< s > [ SEP ]",
		"\ufeffAda\x00met\u00a0Ben\u200e.": "Ada met Ben .",
		"an\u00adte cafe\u0301. he\u0301s": "an\u00adte cafe\u0301 . he\u0301s",
		"hi👩‍👩‍👧🇳🇴🇸🇪👍🏽a1️⃣":                "hi 👩‍👩‍👧 🇳🇴 🇸🇪 👍🏽 a 1️⃣",
		"「東京」 大阪。":                         "「 東京 」 大阪 。",
		"a\xffb":                           "a \xff b",
	} {
		assert.Equal(t, want, strings.Join(cut(text, words.Split(text)), " "), "%q", text)
	}
}

func TestALongRunIsReadInParts(t *testing.T) {
	const part = 3 << 16 // bytes
	text := strings.Repeat("e\u0301", 1<<17+1) + "!"
	assert.Equal(t, []offsets.Range{
		{End: part}, {Start: part, End: 2 * part}, {Start: 2 * part, End: 2*part + 3}, {Start: 2*part + 3, End: 2*part + 4},
	}, words.Split(text))
}

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"Ada left.", "Did Mr. J. Okafor stay?!", "No."},
		{`"Stop!" she said.`, `"Why?"`, "(Nobody knew.)", "Then...", "Rain."},
		{"“Stop.”", "“Why?”, he asked."},
		{"He left the U.S.", "She joined the U.S. Navy."},
		{"Title\r\n\r\n", "A hard\r\nWrapped line\n", "- an item\n", "## A heading"},
	} {
		text := strings.Join(want, " ")
		rest := words.Split(text)
		var got []string
		for _, n := range words.Sentences(text, rest) {
			got, rest = append(got, text[rest[0].Start:rest[n-1].End]), rest[n:]
		}
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		assert.Equal(t, want, got)
	}
}

func TestAlign(t *testing.T) {
	const text = "\ufeff Zoë's in\nNew  York. "
	places, ok := words.Align(text, []string{"Zoë", "'s", "", " in", "New York", "."})
	require.True(t, ok)
	assert.Equal(t, []string{"Zoë", "'s", "", "in", "New  York", "."}, cut(text, places))

	for _, tokens := range [][]string{nil, {"a"}, {"a", "b"}, {"a", "é", "c"}, {"a", "\xc3", "\xa9"}} {
		_, ok := words.Align("a é", tokens)
		assert.False(t, ok, "%q", tokens)
	}
}

func TestColourCodesAreInNoWord(t *testing.T) {
	const text = "\x1b[1;32mNora\x1b[0m\x1b[K left.\x1b[m"
	assert.Equal(t, []string{"Nora", "left", "."}, cut(text, words.Split(text)))
	checkProperties(t, text)
}

func TestRandomTexts(t *testing.T) {
	parts := append(strings.Fields(`a I he Ada U.S. Mr can n't 's 'll 5 km $ . ... , ! ' " ( ) ] - -- — / :// @ * … 東 。 😀 🇳 🏽`),
		" ", " ", "\n", "\r\n", "\u00a0", "\x00", "\u0301", "\u200d", "\ufe0f", "\u00ad", "\ufeff", "\xff", "\xe2\x80", "\x1b[0m", "\x1b[")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var b strings.Builder
		for range random.IntN(16) {
			b.WriteString(parts[random.IntN(len(parts))])
		}
		checkProperties(t, b.String())
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("\"I can't,\" said Mr. Zoe\u0308--at 5km... 👩‍👧 a.b/c")
	f.Fuzz(checkProperties)
}

func checkProperties(t *testing.T, text string) {
	t.Helper()
	places := words.Split(text)
	tokens := cut(text, places)

	end := 0
	for i, place := range places {
		require.True(t, end <= place.Start && place.Start < place.End, "%q: %v", text, places)
		require.False(t, strings.ContainsFunc(tokens[i], unicode.IsSpace), "%q: %q", text, tokens)
		if i > 0 && end == place.Start {
			before, after := tokens[i-1], tokens[i]
			require.Equal(t, uniseg.GraphemeClusterCount(before)+uniseg.GraphemeClusterCount(after),
				uniseg.GraphemeClusterCount(before+after), "%q is cut inside a character: %q", text, tokens)
		}
		end = place.End
	}

	_, ok := words.Align(text, tokens)
	require.True(t, ok, "%q loses something: %q", text, tokens)

	total := 0
	for _, n := range words.Sentences(text, places) {
		require.Positive(t, n)
		total += n
	}
	require.Len(t, places, total)

	curl := strings.NewReplacer("'", "’", `"`, "“").Replace
	for i := range tokens {
		tokens[i] = curl(tokens[i])
	}
	require.Equal(t, tokens, cut(curl(text), words.Split(curl(text))))
}
