package render

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"lingmess/cmd/lingmess/internal/terminal"
	"lingmess/coref"
)

func pretty(t require.TestingT, colour bool, key string, doc *coref.Document) string {
	var out strings.Builder
	require.NoError(t, NewPretty(&out, colour).Write(key, doc))
	return out.String()
}

func TestPrettyCorpus(t *testing.T) {
	var out strings.Builder
	p := NewPretty(&out, false)
	require.NoError(t, p.Write("nested", nested()))
	require.NoError(t, p.Write("crossing", crossing()))
	require.NoError(t, p.Write("rain", document("It rains.\n")))
	require.NoError(t, p.Write("empty", document("")))
	assert.Equal(t, `nested: 2 entities, 5 mentions

[Tom]₁ met [[his]₁ sister]₂. [She]₂ waved to [him]₁.

1  Tom (3): Tom · his · him
2  his sister (2): his sister · She

crossing: 2 entities, 3 mentions

[The old [₂mill]₁ road]₂ bends. [It]₂ ends.

1  The old mill (1): The old mill
2  mill road (2): mill road · It

rain: no entities

It rains.

empty: no entities
`, out.String())
}

func TestPrettyGivesTheFullNameTheTypeAndTheID(t *testing.T) {
	doc := described()
	assert.Contains(t, pretty(t, false, "", doc), "\n1  Jane Smith, person, id Q42 (2): Smith · She\n")
	doc.Entities[0].Type, doc.Entities[0].ID = hostile, hostile
	assert.NotContains(t, pretty(t, false, "", doc), "\x1b")
}

func TestPrettyGoesBackToTheOuterColour(t *testing.T) {
	assert.Contains(t, pretty(t, true, "", nested()), "\x1b[34mhis\x1b[0m\x1b[34m]₁\x1b[0m\x1b[31m sister\x1b[0m")
}

func TestPrettyColoursEachLineAlone(t *testing.T) {
	doc := phrases("the old\r\nmill", []string{"the old\r\nmill"})
	assert.Contains(t, pretty(t, true, "", doc), "\x1b[34mthe old\x1b[0m\r\n\x1b[34mmill\x1b[0m")
}

func TestPrettyKeepsEscapesFromTheTerminal(t *testing.T) {
	out := pretty(t, false, hostile, attack())
	assert.Equal(t, terminal.Text(out), out)
	assert.Contains(t, out, "["+hostileShown+"]₁ left. [It]₁ "+hostileShown)
	assert.Equal(t, 5, strings.Count(out, "␛[2J"), "the key, twice in the text, the name and the wording")
}

func TestColourIsAllThatColourAdds(t *testing.T) {
	styles := regexp.MustCompile("\x1b\\[[0-9;]+m")
	rapid.Check(t, func(t *rapid.T) {
		doc := tangle(t)
		without := pretty(t, false, "key", doc)
		assert.Equal(t, terminal.Text(without), without)
		assert.Equal(t, without, styles.ReplaceAllString(pretty(t, true, "key", doc), ""))
	})
}

func TestPrettyListStaysShortAndCountsEveryMention(t *testing.T) {
	var texts []string
	for i := range 1000 {
		texts = append(texts, "she", fmt.Sprint("No.", i))
	}
	out := pretty(t, false, "", phrases(strings.Join(texts, " "), texts))
	assert.Contains(t, out, "\n1  she (2000): she ×1000 · No.0 · No.1 · No.2 · No.3 · No.4 · No.5 · No.6 · … and 993 more\n")
}

func TestPrettyReportsAFailedWrite(t *testing.T) {
	assert.ErrorIs(t, NewPretty(fullDisk{}, true).Write("key", nested()), errFull)
}

func BenchmarkPrettyBook(b *testing.B) {
	doc := book("\n\n")
	for b.Loop() {
		require.NoError(b, NewPretty(io.Discard, true).Write("book", doc))
	}
}
