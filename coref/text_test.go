package coref_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
)

var awkward = []string{
	"", " ", "...", "?!", "👩‍👩‍👧", "🙂", "Zoe\u0308", "\u0301", "“quoted”", "Ida’s", "抹茶を飲む。", "\u00a0", "\x00", "\n", "\r\n", "\u200b", "\ufeff",
	strings.Repeat(" ", 100), "**bold** [link](a.md)", "# ", "<s>", "</s>", "[SEP]", "[CLS]", "\x1b[31m", "\xff\xc3",
	"\n\n- ", "\n> ", "`it`", "\n```\n", "*", "\\*", "<p>", "<b>", "</b>", "<code>he</code>", "&amp;", "&#x1F642;", " https://a.example/her ",
	"\nAna: I ", "\n[10:02] Raj: my ", "-\n", "\nIda wrote:\n> ",
}

var markups = []coref.Markup{coref.PlainText, coref.Markdown, coref.HTML, coref.Chat, coref.Mail}

// The golden model links freely on text that it does not know, spans that cut words included.
func TestOffsetsHoldOnAnyText(t *testing.T) {
	words := strings.Fields(story)
	for name, r := range map[string]*coref.Resolver{"golden": golden(t, coref.WithWindow(64)), "builtin": load(t, "builtin")} {
		texts := append([]string{strings.Repeat("x", 10_000), story[:48] + strings.Repeat("é", 10_000) + story[47:]}, awkward...)
		random := rand.New(rand.NewPCG(1, 2))
		for range 80 {
			var text strings.Builder
			for _, word := range words[:random.IntN(len(words))] {
				text.WriteString(word + []string{" ", " ", " ", " ", "\n", ""}[random.IntN(6)])
				if random.IntN(6) == 0 {
					text.WriteString(awkward[random.IntN(len(awkward))])
				}
			}
			texts = append(texts, text.String())
		}
		inputs := make([]coref.Input, len(texts))
		for i, text := range texts {
			inputs[i] = coref.Input{Text: text, Markup: markups[i%len(markups)]}
		}
		i, entities := 0, map[coref.Markup]int{}
		for doc, err := range r.Stream(t.Context(), slices.Values(inputs)) {
			require.NoError(t, err)
			checkDocument(t, texts[i], doc)
			entities[inputs[i].Markup] += len(doc.Entities)
			i++
			whole, middle := doc.Rewrite(coref.RewriteOptions{}), len(doc.Text)/2
			assert.Equal(t, whole.Text, whole.Chunk(0, middle).Text+whole.Chunk(middle, len(doc.Text)).Text)
		}
		for _, kind := range markups {
			assert.Greater(t, entities[kind], 10, "%s, %s", name, kind)
		}
	}
}

func TestBuiltinReadsTextAsPeopleSaveIt(t *testing.T) {
	const clean = `"I can't find Daniel's keys," said Nora. She looked in his coat, and he didn't help her.`
	r := load(t, "builtin")
	want := resolve(t, r, clean)
	require.NotEmpty(t, want.Entities)
	for _, text := range []string{
		"\ufeff" + clean, strings.ReplaceAll(clean, " ", "\r\n"), strings.ReplaceAll(clean, " ", "\u00a0"),
		strings.NewReplacer("'", "’", `"I`, "“I", `,"`, ",”").Replace(clean),
	} {
		got := resolve(t, r, text)
		require.Equal(t, clusters(want), clusters(got), text)
		assert.Equal(t, want.Entities[0].Mentions[1].Confidence, got.Entities[0].Mentions[1].Confidence)
	}
}
