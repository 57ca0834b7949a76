package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/rewrite"
)

func TestAWrongLinkWritesNoClash(t *testing.T) {
	check(t, rewrite.Options{},
		"[The coins] fell. [It] was loud.", "",
		"[The lamp] fell. I hid [them].", "",
		"[The widow] sat. [He] stood.", "",
		"[Mrs. Lee] sat. [His] dog stood.", "",
		"[Victor] sat. [She] stood.", "",
		"[The tenant] sat. [It] broke.", "",
		"[Kim and Lee] sat. [She] stood.", "",
		"[Kim] sat. [He] ate, [she] drank and [she] left.", "Kim sat. He ate, Kim drank and Kim left.",
		"[Mary James] sat. [James] ate, and [James] said [she] left.", "Mary James sat. James ate, and James said James left.",
		"[Acme] lost [its] way and [their] cook.", "Acme lost Acme's way and Acme's cook.",
		"[The news] spread. [It] was bad.", "The news spread. The news was bad.",
		"[The bus] left. [It] was raining, and [it]'s clear that we lost [it].", "The bus left. It was raining, and it's clear that we lost the bus.",
	)
}

func TestNoNameWhereAReflexiveWouldStand(t *testing.T) {
	check(t, rewrite.Options{},
		"[Omar] gave [him] a pen.", "",
		"[The twins] have never looked at [them].", "",
		"[Omar] met a cook and thanked [him].", "",
		"[Ada] sat. [She] saw [her].", "Ada sat. Ada saw her.",
		"[Omar] took a pen with [him].", "Omar took a pen with Omar.",
		"The man beside [Ada] thanked [her].", "The man beside Ada thanked Ada.",
		"[Omar] said the cook saw [him].", "Omar said the cook saw Omar.",
		"[Acme] said [it] grew.", "Acme said Acme grew.",
	)
}

func TestHerBeforeAWordThatMayBeAVerb(t *testing.T) {
	for marked, want := range map[string]string{
		"I let [her] work.": "I let Ada work.", "I let [her] dog out.": "I let Ada's dog out.", "I helped [her] pack.": "I helped Ada pack.",
		"I helped [her] aunt.": "I helped Ada's aunt.", "I told [her] sisters.": "I told Ada's sisters.",
		"I saw [her] dance.": "I saw her dance.", "I told [her] jokes.": "I told her jokes.",
	} {
		check(t, rewrite.Options{}, "[Ada] came. "+marked, "Ada came. "+want)
	}
}

func TestHerAtTheEndOfAnUnfinishedLineStays(t *testing.T) {
	check(t, rewrite.Options{},
		"[Ada] works with [her]\n\nbrother.", "",
		"[Ada] came. I work with [her]\nAnd with Tom.", "",
		"[Ada] came. I work with [her]\n", "Ada came. I work with Ada\n",
	)
}

func TestANameStaysInItsSentence(t *testing.T) {
	check(t, rewrite.Options{},
		"We audit [Firm A. Kim Lee] came. I fed [him].", "We audit Firm A. Kim Lee came. I fed Kim Lee.",
		"We audit Firm [A. Kim Lee] came. I fed [him].", "We audit Firm A. Kim Lee came. I fed Kim Lee.",
		"I met [the owner of Acme Inc. Tom Lee] came. I fed [him].", "",
		"We sued [Firm A.] [It] paid.", "We sued Firm A. Firm A paid.",
		"We sued [Firm] A. [It] paid.", "We sued Firm A. Firm A paid.",
		"[Ulysses S. Grant] came. I fed [him].", "Ulysses S. Grant came. I fed Ulysses S. Grant.",
	)
}

func TestANameTakesOnlyItsOwnArticle(t *testing.T) {
	for _, first := range []string{
		"the [Zentek] plant", "the [Zentek] and Norvik merger", "the [Zentek]-led group", "the [Zentek] quarterly report",
		"the [Zentek] (Oslo) office", `the [Zentek] "Orbit" phone`, "the [Zentek] integrated circuit", "[the Zentek] board",
	} {
		text, entities := parse("I saw " + first + ". [Zentek] cut [its] prices.")
		assert.Equal(t, strings.Replace(text, "its", "Zentek's", 1), rewritten(text, entities, rewrite.Options{}))
	}
	check(t, rewrite.Options{}, "The [Gambia] lost [its] case.", "The Gambia lost the Gambia's case.")
}

func TestFragmentsAreNoNames(t *testing.T) {
	for _, marked := range []string{
		"<b>[Kim Lee</b]>", "[the end of] it", "[of the mill]", "Jean-[Luc]", "[the mill was] old", `[the "old mill] road"`, "[the, uh mill]", "[who else]",
	} {
		text := strings.NewReplacer("[", "", "]", "").Replace(marked)
		_, ok := rewrite.EnglishNamer(text).Label([]rewrite.Mention{{Start: strings.Index(marked, "["), End: strings.Index(marked, "]") - 1}})
		assert.False(t, ok, marked)
	}
}

func TestNamesAreWholeAndShort(t *testing.T) {
	for marked, want := range map[string]string{
		"[The pen I lost] is red. I miss [it].":                  "I miss the pen.",
		"[The law passed in May] is long. I read [it].":          "I read the law.",
		"[People who swim] are fit. I envy [them].":              "I envy the people.",
		"[A cook with a red hat] came. I fed [him].":             "I fed the cook.",
		"[The office in Oslo] shut. I miss [it].":                "I miss the office in Oslo.",
		"[The young cook Kim Lee] came. I fed [her].":            "I fed Kim Lee.",
		"The [old cook] came. I fed [him].":                      "I fed the old cook.",
		"[Some cooks] came. I fed [them].":                       "I fed the cooks.",
		"[Two cooks] came. I fed [them].":                        "I fed the two cooks.",
		"[Another cook] came. I fed [him].":                      "I fed the other cook.",
		"[Shipping companies] grew. I like [them].":              "I like shipping companies.",
		"[The wings of moths] are soft. I like [their] colours.": "I like the wings' colours.",
		"[The cat] came. I left [it] on [its] own.":              "I left the cat on its own.",
	} {
		text, entities := parse(marked)
		got := rewritten(text, entities, rewrite.Options{})
		assert.Equal(t, want, got[strings.LastIndex(got, ". ")+2:], marked)
	}
}

func TestAGivenNameIsWrittenAsItIs(t *testing.T) {
	for name, want := range map[string]string{
		"A Study in\nRed": "She sat. A Study in Red lost A Study in Red's hat.", "George Eliot": "She sat. George Eliot lost George Eliot's hat.",
		"the cook": "She sat. The cook lost the cook's hat.", "the cooks": "She sat. She lost her hat.",
	} {
		text, entities := parse("She sat. [She] lost [her] hat.")
		entities[0].Name = name
		assert.Equal(t, want, rewritten(text, entities, rewrite.Options{}))
	}
}

func TestNamesThatDependOnWhoSpeaks(t *testing.T) {
	text, entities := parse("{I} am Ana. [My router] died, and {I} hit [it].\nIs [it] old? {I} think so.")
	entities[1].Name = "Ana"
	for _, e := range entities {
		for i, m := range e.Mentions {
			if e.Mentions[i].Speaker = "Ana"; m.Start > strings.Index(text, "\n") {
				e.Mentions[i].Speaker = "Raj"
			}
		}
	}
	assert.Equal(t, "I am Ana. My router died, and Ana hit my router.\nIs Ana's router old? I think so.",
		rewritten(text, entities, rewrite.Options{FirstAndSecondPerson: true}))
	entities[1].Mentions[2].Speaker = ""
	assert.Contains(t, rewritten(text, entities, rewrite.Options{FirstAndSecondPerson: true}), "I think so.")
	check(t, rewrite.Options{}, `"[My aunt] is ill," Kim said. Lee called [her].`, "")
}

func TestAnnotate(t *testing.T) {
	text, entities := parse("[Sam] fixed {a lamp} [himself]. {It}'s [their] own, and [they] are glad. {It} is raining.")
	assert.Equal(t, "Sam fixed a lamp himself. It's [the lamp] their [Sam] own, and they [Sam] are glad. It is raining.",
		rewritten(text, entities, rewrite.Options{Annotate: true}))
}

func TestNameConfidences(t *testing.T) {
	type links = [][]rewrite.Link
	to := func(antecedent int, p float64) rewrite.Link {
		return rewrite.Link{Antecedent: antecedent, Probability: p}
	}
	for _, c := range []struct {
		marked  string
		links   links
		certain []bool
		want    []float64
	}{
		{"[Kim] sat. [He] ate [his] pie.", links{nil, {to(0, 0.4)}, {to(1, 1)}}, nil, []float64{1, 0.4, 0.4}},
		{"[Kim] sat. [He] ate [his] pie.", links{nil, {to(0, 0.4)}, {to(0, 0.5), to(1, 0.5)}}, nil, []float64{1, 0.4, 0.7}},
		{"[Kim Lee] sat. [Lee] ate [his] pie.", links{nil, {to(0, 0.1)}, {to(1, 0.9)}}, nil, []float64{1, 1, 0.9}},
		{"[A cook] ate [his] pie. [Kim] sat.", links{nil, {to(0, 0.9)}, {to(0, 0.5)}}, nil, []float64{0.5, 0.45, 1}},
		{"[The next sprint] is short. [The last sprint] ran past [its] end.", links{nil, {to(0, 0.9)}, {to(1, 1)}}, nil, []float64{1, 0, 0}},
		{"[The US] grew. [The UK] missed [its] aim.", links{nil, {to(0, 0.9)}, {to(1, 1)}}, nil, []float64{1, 0, 0}},
		{"[The Ford Foundation] met. [The foundation] lost [its] head.", links{nil, {to(0, 0.4)}, {to(1, 0.9)}}, nil, []float64{1, 0.4, 0.9}},
		{"[Kim] sat. [Lee] ate [his] pie.", links{nil, {to(0, 0.2)}, {to(1, 1)}}, []bool{false, true, false}, []float64{0.2, 1, 1}},
	} {
		text, entities := parse(c.marked)
		assert.InDeltaSlice(t, c.want, rewrite.EnglishNamer(text).NameConfidences(entities[0].Mentions, c.links, c.certain), 1e-9, c.marked)
	}
}

func TestKinds(t *testing.T) {
	for marked, want := range map[string]string{
		"[Dogs] bark. [They] bite.":                          "noun pronoun",
		"[Kim's] son met [the poet Kim Lee] and [her] aunt.": "name name pronoun",
		"[The Bank of Ghana] is [a bank].":                   "name noun",
	} {
		text, entities := parse(marked)
		assert.Equal(t, strings.Fields(want), rewrite.EnglishNamer(text).Kinds(entities[0].Mentions), marked)
	}
}
