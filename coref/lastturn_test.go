package coref_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
)

// chat returns a conversation of an even number of turns. Any two end with the same turns.
func chat(turns int) []coref.Turn {
	exchange := []coref.Turn{
		{Speaker: "Assistant", Text: "Zoë Adler opened a café in Oslo, and she sold it to her brother a year later."},
		{Speaker: "User", Text: "Why did she sell?"},
	}
	return slices.Repeat(exchange, turns/2)
}

func resolveLastTurn(t *testing.T, r *coref.Resolver, input coref.Input) *coref.Document {
	t.Helper()
	input.LastTurn = true
	doc, err := r.ResolveInput(t.Context(), input)
	require.NoError(t, err)
	return doc
}

func TestLastTurnKeepsTheOffsetsOfTheWhole(t *testing.T) {
	r, turns := load(t, "builtin"), chat(40)
	input := coref.Conversation(turns...)
	doc := resolveLastTurn(t, r, input)
	checkDocument(t, input.Text, doc)
	assert.Len(t, doc.Words, len(input.Words))
	assert.Equal(t, input.Speakers, doc.Speakers)

	rewritten := doc.Rewrite(coref.RewriteOptions{})
	require.Len(t, rewritten.Replacements, 1)
	assert.Equal(t, strings.LastIndex(input.Text, "she"), rewritten.Replacements[0].Start)
	alone, err := r.RewriteLastTurn(t.Context(), turns, coref.RewriteOptions{})
	require.NoError(t, err)
	assert.Equal(t, []string{"Why did Zoë Adler sell?", "Why did Zoë Adler sell?"}, []string{rewritten.Text, alone})
}

// A known entity is found in every turn that is read, and in no other.
func TestHowManyTurnsAreRead(t *testing.T) {
	r := golden(t)
	for _, c := range []struct{ turns, bytes, read int }{{1, 10, 1}, {12, 10, 12}, {1000, 10, 12}, {20, 1000, 6}, {20, 4000, 3}} {
		turn := coref.Turn{Text: "Zoë" + strings.Repeat(" ", c.bytes-len("Zoë.")) + "."}
		input := coref.Conversation(slices.Repeat([]coref.Turn{turn}, c.turns)...)
		input.Known, input.Mentions = []coref.KnownEntity{{Name: "Zoë"}}, []coref.Range{}
		for i := range c.turns {
			input.Mentions = append(input.Mentions, coref.Range{Start: i * (c.bytes + 1), End: i*(c.bytes+1) + len("Zoë")})
		}
		assert.Len(t, mentionsOf(resolveLastTurn(t, r, input), "Zoë"), c.read, "%+v", c)
	}
}

func TestTheWorkForALastTurnDoesNotGrow(t *testing.T) {
	r := golden(t)
	allocations := func(turns []coref.Turn) float64 {
		return testing.AllocsPerRun(3, func() {
			_, err := r.RewriteLastTurn(t.Context(), turns, coref.RewriteOptions{})
			require.NoError(t, err)
		})
	}
	assert.Less(t, allocations(chat(10_000)), 1.2*allocations(chat(20)))
}

func TestWhereTheLastTurnIs(t *testing.T) {
	r := golden(t)
	withSpeakers := coref.Input{Words: strings.Fields("Hi . Yes ? No ."), Speakers: strings.Fields("a a b b a a")}
	edited := coref.Conversation(coref.Turn{Text: "Hi."}, coref.Turn{Text: "Yes?"})
	edited.Text, edited.Words, edited.Speakers = "One.\nTwo.", nil, nil
	for want, inputs := range map[string][]coref.Input{
		"":     {{}, {Text: " \n"}, coref.Conversation(coref.Turn{Text: "Hi."}, coref.Turn{})},
		"No .": {withSpeakers},
		"Two.": {edited, {Text: "\ufeffOne.\r\n\r\nTwo.\r\n"}, {Text: "<p>Ana: I do.<p>Raj: I do.<p>Ana: Two.</p>", Markup: coref.HTML}},
		"Hm.\nWhy?": {
			coref.Conversation(coref.Turn{Speaker: "Ana", Text: "Hi."}, coref.Turn{Speaker: "Ana", Text: "Hm.\nWhy?"}),
			{Text: "Raj: No.\nAna: Hi.\n[10:02] Ana: Hm.\nWhy?\n", Markup: coref.Chat},
		},
		"*Why* `ls`":  {{Text: "**Ana:** I ran.\n\n**Raj:** I see.\n\n**Ana:** *Why* `ls`\n", Markup: coref.Markdown}},
		"leo: Did I?": {{Text: "Ana: Hi.\nRaj: No.\nleo: Did I?", Markup: coref.Chat}},
	} {
		for _, input := range inputs {
			doc := resolveLastTurn(t, r, input)
			assert.Equal(t, want, doc.LastTurn.In(doc.Text), "%q", doc.Text)
		}
	}
}

func TestWhatHasNoLastTurnIsRefused(t *testing.T) {
	r := golden(t)
	_, err := r.RewriteLastTurn(t.Context(), nil, coref.RewriteOptions{})
	require.ErrorContains(t, err, "no turns")
	_, err = r.ResolveInput(t.Context(), coref.Input{Text: "From: Ana\nSubject: hi\n\nHello.", Markup: coref.Mail, LastTurn: true})
	assert.ErrorContains(t, err, "a mail has no last turn")
}

func BenchmarkLastTurn(b *testing.B) {
	r := load(b, "builtin")
	for _, count := range []int{20, 1000} {
		b.Run(fmt.Sprint("turn-", count), func(b *testing.B) {
			turns := chat(count)
			for b.Loop() {
				_, err := r.RewriteLastTurn(b.Context(), turns, coref.RewriteOptions{})
				require.NoError(b, err)
			}
		})
	}
}
