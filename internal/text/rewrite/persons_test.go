package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/english"
	"lingmess/internal/text/rewrite"
)

// chained returns the chances of one entity, each of whose mentions is surely linked to the one before. The text's lines
// are the speakers' in turn.
func chained(marked string, speakers ...string) []float64 {
	text, entities := parse(marked)
	mentions := entities[0].Mentions
	links, certain := make([][]rewrite.Link, len(mentions)), make([]bool, len(mentions))
	for i, m := range mentions {
		if i > 0 {
			links[i] = []rewrite.Link{{Antecedent: i - 1, Probability: 1}}
		}
		if pro, _ := english.LookUpPronoun(text[m.Start:m.End]); speakers != nil {
			mentions[i].Speaker, certain[i] = speakers[strings.Count(text[:m.Start], "\n")], pro.IsSpeaker()
		}
	}
	return rewrite.EnglishNamer(text).NameConfidences(mentions, links, certain)
}

func TestASpeakerIsSpokenOfOnlyByName(t *testing.T) {
	for marked, want := range map[string][]float64{
		"[Maria] called. [I] will cover.\nIs [she] ill?":  {0, 1, 0},
		"[I] am late.\nThanks, [Ana]. Is [she] ill?":      {1, 1, 0},
		"[I] am late.\nSo [Ana] is late. Is [she] ill?":   {1, 1, 1},
		"[I] am late.\nSo [Maria] is late. Is [she] ill?": {1, 0, 0},
	} {
		assert.Equal(t, want, chained(marked, "Ana Ruiz", "Raj"), marked)
	}
}

func TestWithoutSpeakersTheTextMustSayWhoIIs(t *testing.T) {
	for marked, want := range map[string][]float64{
		"[Ivo] wrote:\n| Not on Friday.\n\n[I] will move it.": {1, 0},
		"[Ivo]: [I] fed the hens.\nraj: [I] left.":            {1, 1, 0},
		`[Ivo] said, "[I] fed the hens."`:                     {1, 1},
		"[I] am [Ivo]. [I] fed the hens.":                     {1, 1, 1},
	} {
		assert.Equal(t, want, chained(marked), marked)
	}
}

func TestAnUnreadLabelIsNotSpokenOf(t *testing.T) {
	assert.Equal(t, []float64{1, 0}, chained("Lena: Ask Paula.\n[Mona]: [She] left."))
	assert.Equal(t, []float64{1, 0}, chained("9:40 pm - [Mona]: [She] left."))
	assert.Equal(t, []float64{1, 1}, chained("I asked [Mona]: [she] left."))
}
