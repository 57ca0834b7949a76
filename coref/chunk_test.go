package coref_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
)

// entityAt makes an entity of the first place, after the one before, of each of some words.
func entityAt(text string, words ...string) (e coref.Entity) {
	at := 0
	for _, word := range words {
		at += strings.Index(text[at:], word) + len(word)
		e.Mentions = append(e.Mentions, coref.Mention{Start: at - len(word), End: at})
	}
	return e
}

func ExampleDocument_Chunks() {
	text := "# Staff\n\nJane Smith leads the team.\n\n## Leave\n\n*She* approves leave. Ask her in writing.\n"
	doc := coref.Document{Text: text, Markup: coref.Markdown} // A resolver would find the entities.
	doc.Entities = []coref.Entity{entityAt(text, "Jane Smith", "She", "her")}
	for _, chunk := range doc.Chunks(coref.ChunkOptions{Title: "Handbook"}) {
		fmt.Printf("%q\n", chunk.Standalone)
	}
	// Output:
	// "Handbook > Staff\nJane Smith leads the team."
	// "Handbook > Staff > Leave\nJane Smith approves leave. Ask her in writing."
}

func TestAChunkWithoutHeadingsGetsItsParagraphsFirstEntity(t *testing.T) {
	text := "Norvik Air flies north. Tickets are cheap. It has ten planes.\n\nTrains are slow."
	doc := coref.Document{Text: text, Entities: []coref.Entity{entityAt(text, "Norvik Air", "It")}}
	doc.Entities[0].Name = "Norvik Air"
	standalone := func(title string) (all []string) {
		for _, chunk := range doc.Chunks(coref.ChunkOptions{MaxSentences: 1, Title: title}) {
			all = append(all, chunk.Standalone)
		}
		return all
	}
	assert.Equal(t, []string{"Norvik Air flies north.", "Norvik Air\nTickets are cheap.", "Norvik Air has ten planes.", "Trains are slow."}, standalone(""))
	assert.Equal(t, "Travel\nTickets are cheap.", standalone("Travel")[1])
	doc.ForeignLanguage = "Spanish"
	assert.Equal(t, []string{"Tickets are cheap.", "It has ten planes."}, standalone("")[1:3])
}

func TestADoubtfulMentionIsNeitherNamedNorListed(t *testing.T) {
	text := "Ada Okafor came.\n\nShe left."
	doc := coref.Document{Text: text, Entities: []coref.Entity{entityAt(text, "Ada Okafor", "She")}}
	doc.Entities[0].Mentions[1].NameConfidence = 0.3
	last := doc.Chunks(coref.ChunkOptions{MaxWords: 3})[1]
	assert.Equal(t, coref.Chunk{Text: "She left.", Start: 18, End: 27, Standalone: "She left."}, last)
	last = doc.Chunks(coref.ChunkOptions{MaxWords: 3, MinConfidence: 0.2})[1]
	assert.Equal(t, "Ada Okafor left.", last.Standalone)
	assert.Equal(t, []int{0}, last.Entities)
}

func TestAKnownEntitysIDAndTypeComeBack(t *testing.T) {
	r := golden(t, coref.WithKnown([]coref.KnownEntity{{Name: "Mara Voss", Aliases: []string{"Mara"}, Type: "keeper"}}))
	for _, id := range []string{"Q1", "Q2"} { // A prepared list must not be taken for one with other ids.
		doc, err := r.ResolveInput(t.Context(), coref.Input{Text: "Mara waved.", Known: []coref.KnownEntity{{Name: "Mara Voss", ID: id}}})
		require.NoError(t, err)
		require.Len(t, doc.Entities, 1)
		e := doc.Entities[0]
		assert.Equal(t, []any{id, "keeper", "Mara Voss", []string{"Mara Voss", "Mara"}}, []any{e.ID, e.Type, e.FullName, e.Aliases})
	}

	twins := []coref.KnownEntity{{Name: "Ida Lund", ID: "1", Aliases: []string{"Ida"}}, {Name: "Ida Lund", ID: "2"}, {Name: "Ida Lund", ID: "2", Aliases: []string{"Lund"}}}
	doc, err := r.ResolveInput(t.Context(), coref.Input{Text: "Ida waved to Lund.", Known: twins})
	require.NoError(t, err)
	require.Len(t, doc.Entities, 2)
	assert.Equal(t, []string{"1", "2"}, []string{doc.Entities[0].ID, doc.Entities[1].ID})
}

func TestARepeatedNameIsOneEntity(t *testing.T) {
	const text = "We met the Norvik board. The Norvik pilots were on strike, so a Norvik lawyer came."
	doc, err := load(t, "builtin").ResolveInput(t.Context(), coref.Input{Text: text, Mentions: func() (all []coref.Range) {
		for _, m := range entityAt(text, "Norvik", "Norvik", "Norvik").Mentions {
			all = append(all, m.Range())
		}
		return all
	}()})
	require.NoError(t, err)
	require.Len(t, doc.Entities, 1)
	assert.Len(t, doc.Entities[0].Mentions, 3)
	checkDocument(t, text, doc)
}
