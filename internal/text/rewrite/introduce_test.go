package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/rewrite"
)

// introduced takes each line for a part.
func introduced(namer rewrite.Namer, text string, entities []rewrite.Entity, minConfidence float64) string {
	var parts []offsets.Range
	at := 0
	for line := range strings.Lines(text) {
		parts, at = append(parts, offsets.Range{Start: at, End: at + len(line)}), at+len(line)
	}
	edits := namer.Introduce(entities, minConfidence, parts, func(rewrite.Edit) bool { return true })
	return rewrite.Apply(text, edits, 0, len(text)).Text
}

func TestEachPartGetsAFullNameOnce(t *testing.T) {
	for marked, want := range map[string]string{
		"[Jane Smith] came. [Smith] sat. [Smith] ate.\n[She] lost [her] key.":  "Jane Smith lost her key.",
		"[Jane Smith] came.\n[Smith] said [she] left.":                         "Jane Smith said she left.",
		"[Jane Smith] came.\nWhen [she] left, [Jane Smith] waved.":             "When she left, Jane Smith waved.",
		"[Jane Smith] met John Smith.\n[Smith] said [she] left.":               "Smith said she left.",
		"[Jane Smith] met {[her] aunt}.\n{She} waved.":                         "Jane Smith's aunt waved.",
		"We flew with [Norvik Air].\n[The airline] lost [its] licence.":        "The airline [Norvik Air] lost its licence.",
		"We flew with [Norvik Air].\n[The airline's] staff struck.":            "The airline's [Norvik Air's] staff struck.",
		"They built [a gravel road].\n[The road] is long.":                     "The road [the gravel road] is long.",
		"They built [a road].\n[The route] is long.":                           "The route is long.",
		"They built [a road].\n[It] is long.":                                  "The road is long.",
		"We flew with [Norvik Air].\nThe best is known as [the flag carrier].": "The best is known as the flag carrier.",
	} {
		text, entities := parse(marked)
		first, _, _ := strings.Cut(text, "\n")
		assert.Equal(t, first+"\n"+want, introduced(rewrite.EnglishNamer(text), text, entities, 0))
		assert.Equal(t, text, introduced(rewrite.EnglishNamer(text), text, entities, 0.5), "No mention is that sure.")
	}
}

func TestOtherLanguagesGetTheFullNameInBrackets(t *testing.T) {
	namer, text, mentions := oneEntity(t, "nl", "{Anna Smit} kwam. {Smit} zat. {Smit} at.\n{Zij} zei dat {zij} ging.")
	assert.Equal(t, []string{"Anna Smit", "Smit"}, namer.Names(mentions).All)
	assert.Contains(t, introduced(namer, text, []rewrite.Entity{{Mentions: mentions}}, 0), "\nZij [Anna Smit] zei dat zij ging.")
}

func TestNames(t *testing.T) {
	for marked, want := range map[string]rewrite.Names{
		"[Smith] came. [Dr. Jane Smith] sat. [Smith's] dog bit [her].": {Full: "Jane Smith", All: []string{"Jane Smith", "Smith", "Dr. Jane Smith"}, Gender: english.Feminine},
		"[The World Health Organization] met. We asked [the WHO].":     {Full: "World Health Organization", All: []string{"World Health Organization", "WHO"}},
		"[DH] is new. [DH] is short for [Digital Humanities].":         {Full: "Digital Humanities", All: []string{"Digital Humanities", "DH"}},
		"We drove to [Paris, Texas].":                                  {Full: "Paris", All: []string{"Paris"}, Qualifier: "Texas"},
		"We met another [Smith].":                                      {Full: "Smith", All: []string{"Smith"}, Another: true},
		"[The lamp] fell, and [it] broke.":                             {},
	} {
		text, entities := parse(marked)
		for i := range entities[0].Mentions {
			entities[0].Mentions[i].Confidence = 1
		}
		assert.Equal(t, want, rewrite.EnglishNamer(text).Names(entities[0].Mentions), marked)
	}
}
