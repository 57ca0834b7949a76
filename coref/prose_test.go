package coref_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

func resolveInput(t *testing.T, r *coref.Resolver, input coref.Input) *coref.Document {
	t.Helper()
	doc, err := r.ResolveInput(t.Context(), input)
	require.NoError(t, err)
	checkDocument(t, input.Text, doc)
	return doc
}

func namesOf(doc *coref.Document) (names []string) {
	for _, entity := range doc.Entities {
		names = append(names, entity.Name)
	}
	return names
}

// The story, with markup around it and inside it.
var markedStories = map[coref.Markup]string{
	coref.Markdown: "---\nby: she\n---\n" +
		strings.NewReplacer("Mara Voss", "[Mara *Voss*](her.md)", "When", "\n\n```\nhe = it\n```\n\n> When", "its lamp", "**its** lamp").Replace(story),
	coref.HTML: "<script>he = it</script><p title='she'>" +
		strings.NewReplacer("Mara Voss", "<b>Mara</b> Vo&#115;s", "When", "<!-- her --><p>When", "its lamp", "<i>its</i>\n lamp").Replace(story),
	coref.PlainText: strings.NewReplacer("She", "S\u200bhe", "lighthouse", "light\u00adhouse", "Voss", "\u2060Voss\u200d").Replace(story),
}

func TestMarkupChangesNoAnswer(t *testing.T) {
	r := golden(t)
	want := resolve(t, r, story)
	for kind, text := range markedStories {
		doc := resolveInput(t, r, coref.Input{Text: text, Markup: kind})
		assert.Equal(t, clusters(want), clusters(doc), kind)
		assert.Equal(t, namesOf(want), namesOf(doc), kind)

		e, err := r.Explain(t.Context(), coref.Input{Text: text, Markup: kind})
		require.NoError(t, err)
		m := doc.Entities[1].Mentions[1]
		assert.Equal(t, doc.Entities[1].Mentions[0].Range(), m.Link.Antecedent)
		pair, ok := e.Pair(m.Range(), m.Link.Antecedent)
		assert.True(t, ok)
		assert.Equal(t, *m.Link, pair)
	}
}

func TestCombiningAccentsChangeNoAnswer(t *testing.T) {
	const clean = "Zoë met José at the café. She thanked him."
	accents := strings.NewReplacer("ë", "e\u0308", "é", "e\u0301", "She", "Sh\u200be")
	r := load(t, "builtin")
	for _, input := range []func(string) coref.Input{
		func(text string) coref.Input { return coref.Input{Text: text} },
		func(text string) coref.Input { return coref.Conversation(coref.Turn{Speaker: "Ida", Text: text}) },
	} {
		want, got := resolveInput(t, r, input(clean)), resolveInput(t, r, input(accents.Replace(clean)))
		require.NotEmpty(t, want.Entities)
		require.Equal(t, clusters(want), clusters(got))
		assert.Equal(t, namesOf(want), namesOf(got))
		assert.Equal(t, want.Entities[0].Mentions[1].Confidence, got.Entities[0].Mentions[1].Confidence)
	}
}

func TestCodeIsNoMention(t *testing.T) {
	text := "# The keeper\n\n" + strings.NewReplacer(" it ", " `it` ", " he ", " `he` ").Replace(story)
	doc := resolveInput(t, golden(t), coref.Input{Text: text, Markup: coref.Markdown})
	require.NotEmpty(t, doc.Entities)
	for _, entity := range doc.Entities {
		for _, m := range entity.Mentions {
			assert.NotContains(t, []string{"`it`", "`he`", "it", "he"}, m.Text)
		}
	}
	assert.Equal(t, "Mara", text[doc.Words[2].Start:doc.Words[2].End], "the heading's full stop is no word")
}

func TestRewriteKeepsMarkup(t *testing.T) {
	for _, c := range []struct {
		kind             coref.Markup
		text, name, want string
	}{
		{coref.HTML, "<b>Fox</b> &amp; Sons grew. <i>It</i> hired.", "Fox</b> &amp; Sons", "<b>Fox</b> &amp; Sons grew. <i>Fox &amp; Sons</i> hired."},
		{coref.Markdown, "# [Star\\*Co](a.md)\n\n- It hired.", "Star\\*Co", "# [Star\\*Co](a.md)\n\n- Star\\*Co hired."},
		{coref.Markdown, "Acme grew.\n\n    It hired.", "Acme", "Acme grew.\n\n    It hired."},
		{coref.Markdown, "Acme grew. `It` hired.", "Acme", "Acme grew. `It` hired."},
		{"unknown", "Acme grew. It hired.", "Acme", "Acme grew. It hired."},
	} {
		var entity coref.Entity
		for _, mention := range []string{c.name, "It"} {
			start := strings.Index(c.text, mention)
			entity.Mentions = append(entity.Mentions, coref.Mention{Start: start, End: start + len(mention)})
		}
		doc := coref.Document{Text: c.text, Markup: c.kind, Entities: []coref.Entity{entity}}
		assert.Equal(t, c.want, doc.Rewrite(coref.RewriteOptions{}).Text)
	}
}

// linked makes a document in which the words marked with "§" are sure mentions of one entity.
func linked(kind coref.Markup, name, marked string) *coref.Document {
	doc := &coref.Document{Text: strings.ReplaceAll(marked, "§", ""), Markup: kind, Entities: []coref.Entity{{Name: name}}}
	parts := strings.Split(marked, "§")
	at := len(parts[0])
	for _, part := range parts[1:] {
		doc.Entities[0].Mentions = append(doc.Entities[0].Mentions, coref.Mention{Start: at, End: at + strings.IndexAny(part, " .`")})
		at += len(part)
	}
	return doc
}

func TestAPronounStaysWhereItsPersonIsInDoubt(t *testing.T) {
	for _, c := range []struct {
		kind       coref.Markup
		text, want string
	}{
		{coref.PlainText, "§Ivo here. §I left.", "Ivo here. Ivo left."},
		{coref.PlainText, "§Ivo ► §I left.\nAna ► §I stayed.", ""},
		{coref.Markdown, "§Ivo wrote:\n> §I left.\n\n§I stayed.", ""},
		{coref.Mail, "§Ivo wrote:\n> §I left.\n\n§I stayed.", "Ivo wrote:\n> Ivo left.\n\nI stayed."},
		{coref.Chat, "Ivo: §I left.\nraj: §I stayed.\nAna: Good.", "Ivo: Ivo left.\nraj: I stayed.\nAna: Good."},
		{coref.Chat, "Ivo: §I left.\nAna: We saw §you.", "Ivo: Ivo left.\nAna: We saw Ivo."},
		{coref.Chat, "Ivo: §I left.\nraj: Hi.\nAna: We saw §you.", "Ivo: Ivo left.\nraj: Hi.\nAna: We saw you."},
	} {
		doc := linked(c.kind, "Ivo", c.text)
		assert.Equal(t, cmp.Or(c.want, doc.Text), doc.Rewrite(coref.RewriteOptions{FirstAndSecondPerson: true}).Text)
	}
}

func TestCodeStaysInPlainText(t *testing.T) {
	doc := linked(coref.PlainText, "Ada", "§Ada ran `§she`. §She left.")
	assert.Equal(t, "Ada ran `she`. Ada left.", doc.Rewrite(coref.RewriteOptions{}).Text)
	assert.Equal(t, "Ada ran `she`. She [Ada] left.", doc.Rewrite(coref.RewriteOptions{Style: coref.Annotate}).Text)
}

func TestAWordThatALineEndSplitsIsOneWord(t *testing.T) {
	doc := &corpus.Document{Text: "Bad weat-\nher."}
	require.NoError(t, coref.SplitWords(t.Context(), doc))
	assert.Equal(t, []string{"Bad", "weat-\nher", "."}, doc.Tokens)
}

func TestAChatIsAConversation(t *testing.T) {
	turns := []coref.Turn{{Speaker: "Ida", Text: "I lost my ticket"}, {Speaker: "Bo", Text: "You left your ticket with me."}}
	var chat strings.Builder
	for i, turn := range turns {
		fmt.Fprintf(&chat, "[10:0%d] %s: %s\n", i, turn.Speaker, turn.Text)
	}
	r := load(t, "builtin")
	want, got := resolveInput(t, r, coref.Conversation(turns...)), resolveInput(t, r, coref.Input{Text: chat.String(), Markup: coref.Chat})
	require.NotEmpty(t, want.Entities)
	assert.Equal(t, clusters(want), clusters(got))
	assert.Equal(t, namesOf(want), namesOf(got))
	assert.Equal(t, strings.Fields("Ida Ida Ida Ida Bo Bo Bo Bo Bo Bo Bo"), got.Speakers)
}

func TestABlockEndsASentence(t *testing.T) {
	doc := &corpus.Document{Text: "<h1>Fox &amp; Sons</h1><ul><li>hats<li>coats</ul>", Markup: coref.HTML}
	require.NoError(t, coref.SplitWords(t.Context(), doc))
	assert.Equal(t, []string{"Fox", "&", "Sons", "hats", "coats"}, doc.Tokens)
	assert.Equal(t, []int{3, 1, 1}, doc.Sentences)
}

func TestForeignLanguageGoesByTheProse(t *testing.T) {
	const spanish = "María abrió la puerta. Ella estaba muy cansada, así que se fue a la cama sin comer nada."
	r := golden(t)
	assert.Equal(t, "Spanish", resolveInput(t, r, coref.Input{Text: spanish + "<pre>" + story, Markup: coref.HTML}).ForeignLanguage)
	assert.Empty(t, resolveInput(t, r, coref.Input{Text: "She left.<pre>" + spanish, Markup: coref.HTML}).ForeignLanguage)
}

func TestBadMarkupInputs(t *testing.T) {
	r := golden(t)
	for want, input := range map[string]coref.Input{
		`the markup "latex" is none of`: {Text: "Ada", Markup: "latex"},
		"but not for html":              {Words: []string{"Ada"}, Markup: coref.HTML},
		"nested more than 200 deep":     {Text: strings.Repeat(">", 1000), Markup: coref.Markdown},
		"outside the text of 3 bytes":   {Text: "Ada", Mentions: []coref.Range{{Start: 2, End: 4}}},
	} {
		_, err := r.ResolveInput(t.Context(), input)
		assert.ErrorContains(t, err, want)
	}
}

func ExampleDetectMarkup() {
	fmt.Println(coref.DetectMarkup("# Maria\n\nShe left."))
	fmt.Println(coref.DetectMarkup("Ana: My router broke.\nRaj: Mine too."))
	fmt.Println(coref.DetectMarkup("Note: Maria left.\nWarning: she took my keys."))
	// Output:
	// markdown
	// chat
	// text
}
