package rewrite_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/offsets"
	"lingmess/internal/text/rewrite"
	"lingmess/internal/text/words"
)

func TestApplyToARange(t *testing.T) {
	text, entities := parse("[Omar] sat. [He] sold [his] bike.")
	edits := rewrite.Plan(text, entities, rewrite.Options{})
	chunk := rewrite.Apply(text, edits, 10, 999)
	require.Equal(t, "Omar sold Omar's bike.", chunk.Text)

	for original, rewritten := range map[int]int{10: 0, 12: 4, 13: 5, 18: 10, 21: 16, 27: 22} {
		assert.Equal(t, rewritten, chunk.ToRewritten(original))
		assert.Equal(t, original, chunk.ToOriginal(rewritten))
	}
	assert.Equal(t, []int{0, 10, 22}, []int{chunk.ToRewritten(-1), chunk.ToRewritten(20), chunk.ToRewritten(99)})
	assert.Equal(t, []int{10, 18, 27}, []int{chunk.ToOriginal(-1), chunk.ToOriginal(15), chunk.ToOriginal(99)})

	assert.Equal(t, "sold Omar's", rewrite.Apply(text, edits, 13, 19).Text)
	assert.Equal(t, " bike.", rewrite.Apply(text, edits, 19, 27).Text)
	assert.Empty(t, rewrite.Apply(text, edits, 5, -5).Text)
	assert.Zero(t, rewrite.Result{}.ToOriginal(3))
}

func TestRandomEntities(t *testing.T) {
	parts := strings.Fields(`Ada Zoë's The a twins cook grew he She her his it They their I you We that
		's ’d 'll 're are don't never gave and or who very , . " ' ( - -- * 東 😀`)
	gaps := []string{" ", " ", " ", " ", "", "\n", "\n\n", "\u00a0", "\x00"}
	random := rand.New(rand.NewPCG(1, 2))
	edited := 0
	for range 3000 {
		var b strings.Builder
		for range 1 + random.IntN(25) {
			b.WriteString(parts[random.IntN(len(parts))] + gaps[random.IntN(len(gaps))])
		}
		edited += checkProperties(t, b.String(), random.Uint64())
	}
	assert.Greater(t, edited, 1000)
}

func FuzzPlan(f *testing.F) {
	f.Add("The man who lost his hat said, \"I don't know.\" He'd gone; her aunt's dog saw her.", uint64(3))
	f.Fuzz(func(t *testing.T, text string, seed uint64) { checkProperties(t, text, seed) })
}

// checkProperties rewrites a text with random entities, and returns the number of edits.
func checkProperties(t *testing.T, text string, seed uint64) int {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	entities := []rewrite.Entity{{Mentions: []rewrite.Mention{{Start: -1, End: 2}, {Start: 0, End: len(text) + 1}, {}}}, {}, {}, {Name: "Zoë"}}
	places := words.Split(text)
	for i, first := range places {
		for _, last := range []offsets.Range{first, places[min(i+random.IntN(5), len(places)-1)]} {
			if e := random.IntN(6); e < len(entities) {
				entities[e].Mentions = append(entities[e].Mentions, rewrite.Mention{Start: first.Start, End: last.End})
			}
		}
	}
	edits := rewrite.Plan(text, entities, rewrite.Options{FirstAndSecondPerson: seed&1 > 0, AllMentions: seed&2 > 0, Annotate: seed&12 == 12})
	whole := rewrite.Apply(text, edits, 0, len(text))
	require.True(t, utf8.ValidString(whole.Text) || !utf8.ValidString(text), "%q", text)

	kept := 0
	for _, edit := range edits {
		require.True(t, kept <= edit.Start && edit.Start < edit.End, "%q: %v", text, edits)
		require.Equal(t, text[kept:edit.Start], whole.Text[whole.ToRewritten(kept):whole.ToRewritten(edit.Start)])
		require.Equal(t, edit.Text, whole.Text[whole.ToRewritten(edit.Start):whole.ToRewritten(edit.End)])
		require.Equal(t, edit.End, whole.ToOriginal(whole.ToRewritten(edit.End)))
		kept = edit.End
	}
	require.Equal(t, text[kept:], whole.Text[whole.ToRewritten(kept):])

	var joined strings.Builder
	for start, size := 0, 1+random.IntN(9); start < len(text); start += size {
		joined.WriteString(rewrite.Apply(text, edits, start, start+size).Text)
	}
	require.Equal(t, whole.Text, joined.String())
	return len(edits)
}

// The book has 100,000 words.
func BenchmarkBook(b *testing.B) {
	text, entities := parse(strings.Repeat("[Ines] met {the twins}. {They}'d lost [her] keys, she said. ", 10_000))
	edits := rewrite.Plan(text, entities, rewrite.Options{})
	b.Run("plan", func(b *testing.B) {
		for b.Loop() {
			rewrite.Plan(text, entities, rewrite.Options{})
		}
	})
	b.Run("chunk", func(b *testing.B) {
		for b.Loop() {
			rewrite.Apply(text, edits, len(text)/2, len(text)/2+1000)
		}
	})
}
