package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLastTurnIsWrittenAlone(t *testing.T) {
	const turns = `{"turns": [{"speaker": "User", "text": "Who is Marie Curie?"}, {"speaker": "User", "text": "When did she die?"}]}`
	assert.Equal(t, "When did Marie Curie die?\n", succeed(t, turns, "resolve", "--last-turn", "--format", "text"))

	line := decodeLines[struct {
		Text, Rewritten string
		Replacements    []struct{ Start int }
	}](t, succeed(t, turns, "resolve", "--last-turn", "--format", "jsonl", "--rewrite"))[0]
	assert.Equal(t, "Who is Marie Curie?\nWhen did she die?", line.Text)
	assert.Equal(t, "When did Marie Curie die?", line.Rewritten)
	assert.Equal(t, []struct{ Start int }{{29}}, line.Replacements)

	assert.ErrorContains(t, rewriteFlags{LastTurn: true}.check("pretty"), "need --format text")
}

func TestNarratorComesFromTheFlagOrAColumn(t *testing.T) {
	assert.Equal(t, "Norvik pays.\nHarbor Foods pays.\n", succeed(t, "text,narrator\nWe pay.,Norvik\nWe pay.,\n",
		withGolden("resolve", "--input", "csv", "--narrator", "Harbor Foods", "--rewrite-first-person", "--format", "text")...))
}
