package main

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
	"lingmess/coref/train"
	"lingmess/internal/testutil"
)

func TestTwinsAddSingletonsAndTypesAndNoLinks(t *testing.T) {
	words := strings.Fields("Ada is a chemist and she writes")
	docs := []*corpus.Document{{Tokens: words, Clusters: [][]corpus.Span{{{0, 0}, {5, 5}}}}}
	twin := &corpus.Document{Tokens: words, Clusters: [][]corpus.Span{{{0, 0}, {2, 3}, {5, 5}}}, Types: []string{"person"}}
	require.NoError(t, completeFrom(docs, []*corpus.Document{twin}))
	assert.Equal(t, [][]corpus.Span{{{0, 0}, {5, 5}}, {{2, 3}}}, docs[0].Clusters)
	assert.Equal(t, []string{"person", "person"}, docs[0].Types)
	assert.Error(t, completeFrom(docs, []*corpus.Document{{Tokens: words[1:]}}))
}

// marked shows a document's entities by number.
func marked(doc *corpus.Document) string {
	words := slices.Clone(doc.Tokens)
	for entity, cluster := range doc.Clusters {
		for _, mention := range cluster {
			words[mention[0]] = "[" + words[mention[0]]
			words[mention[1]] += "]" + strconv.Itoa(entity)
		}
	}
	return strings.Join(words, " ")
}

func TestAnOpeningKeepsItsLabels(t *testing.T) {
	doc := &corpus.Document{
		Tokens: strings.Fields("Ida came . She fed her cat . She left . She met Ida ."), Sentences: []int{3, 5, 3, 4},
		Clusters: [][]corpus.Span{{{0, 0}, {3, 3}, {5, 5}, {8, 8}, {11, 11}, {13, 13}}, {{5, 6}}}, Types: []string{"person", "animal"},
	}
	passage := opening(doc, 3, 3, 11, []string{"Vera", "Holm"}, true)
	assert.Equal(t, "[Vera Holm]0 fed [[her]0 cat]1 . [Holm]0 left .", marked(passage))
	assert.Equal(t, doc.Types, passage.Types)
	assert.Equal(t, ". [Vera Holm]0 left .", marked(opening(doc, 7, 8, 11, []string{"Vera", "Holm"}, true)))
	assert.Nil(t, opening(doc, 11, 11, 15, []string{"Vera", "Holm"}, true), "she has a name there already")
}

func TestABlankGetsAPronounOnlyWhereItsFormIsCertain(t *testing.T) {
	names := firstNames{genders: map[string]gender{"Ida": feminine}}
	for sentence, want := range map[string]string{
		"Ida paid Vera because _ had won.":                "[Ida]1 paid [Vera]0 because [she]0 had won .",
		"Ida's dog bit Vera. _'s leg hurt.":               "[Ida 's]1 dog bit [Vera]0 . [Her]0 leg hurt .",
		"Ida met Vera and gave _ the keys.":               "",
		"The box held the pens, as the _ were small.":     "[The box]1 held [the pens]0 , as [they]0 were small .",
		"The box held the pens, and the _ one was small.": "",
		"The box held the pens, so we took the _.":        "",
	} {
		s := schema{Sentence: sentence, Option1: "box", Option2: "pens", Answer: "2"}
		if strings.HasPrefix(sentence, "Ida") {
			s.Option1, s.Option2 = "Ida", "Vera"
		}
		got := ""
		if doc, _ := s.document(names); doc != nil {
			got = marked(doc)
		}
		assert.Equal(t, want, got)
	}
	doc, _ := schema{Sentence: "Ida's dog bit Vera, so _ ran.", Option1: "Ida", Option2: "Vera", Answer: "2"}.document(names)
	doc = renamed(doc, func(entity int) []string { return []string{"the", []string{"clerk", "pilot"}[entity]} })
	assert.Equal(t, "[The pilot 's]1 dog bit [the clerk]0 , so [she]0 ran .", marked(doc))
}

func TestEachPronounOfAConversationIsInItsLatestTopic(t *testing.T) {
	var topics []topic
	for _, name := range strings.Fields("Oslo Lima Cairo Quito Accra Hanoi Riga Suva") {
		topics = append(topics, topic{[]string{name}, "place", pronounForms{"it", "it", "its"}})
	}
	pronouns := 0
	for _, doc := range askAbout(topics, 20, rand.New(rand.NewPCG(1, 1))) {
		assert.NotContains(t, marked(doc), "{")
		assert.True(t, slices.IsSortedFunc(slices.Concat(doc.Clusters...), func(a, b corpus.Span) int { return a[0] - b[0] }))
		for _, cluster := range doc.Clusters {
			assert.False(t, isThirdPerson(doc.Tokens[cluster[0][0]]))
			pronouns += len(cluster) - 1
		}
	}
	assert.Greater(t, pronouns, 20)
}

func TestPossessivesJoinNamesButNotPronouns(t *testing.T) {
	doc := &corpus.Document{Tokens: strings.Fields("She ’s Emma ’s aunt"), Clusters: [][]corpus.Span{{{0, 0}, {2, 4}}, {{2, 2}}}}
	takeInPossessives(doc)
	assert.Equal(t, [][]corpus.Span{{{0, 0}, {2, 4}}, {{2, 3}}}, doc.Clusters)
}

func TestSwappingChangesGendersAndKeepsSurnames(t *testing.T) {
	doc := &corpus.Document{
		Tokens:   strings.Fields("Mr. Gordon met Anna Gordon . HE gave her his book , and Anna thanked him for her gift ."),
		Clusters: [][]corpus.Span{{{0, 1}, {6, 6}, {9, 9}, {15, 15}}, {{3, 4}, {8, 8}, {13, 13}, {17, 17}}},
	}
	names := firstNames{genders: map[string]gender{"Gordon": masculine}, byGender: map[gender][]string{feminine: {"Ruth"}, masculine: {"Omar"}}}
	swapped := swapGenders(doc, names, rand.New(rand.NewPCG(1, 1)))
	assert.Equal(t, "Ms. Gordon met Omar Gordon . SHE gave him her book , and Omar thanked her for his gift .", strings.Join(swapped.Tokens, " "))
	assert.Equal(t, doc.Clusters, swapped.Clusters)
	assert.Equal(t, "Anna", doc.Tokens[3])
}

func TestPassagesStandAlone(t *testing.T) {
	text := "He left early. The clerk sold a lamp. It was old. The guard lost her keys. Nobody came."
	var passages []string
	for _, passage := range passagesOf(inWords(&corpus.Document{Text: text}, false)) {
		passages = append(passages, strings.Join(passage.Tokens, " "))
	}
	assert.Equal(t, []string{"The clerk sold a lamp . It was old .", "The guard lost her keys ."}, passages)
}

func TestNoStageHasNonCommercialText(t *testing.T) {
	c, err := readCorpora(testutil.Path(t, "data"))
	require.NoError(t, err)
	assert.Len(t, c.ontogum, 128)
	for _, doc := range c.all() {
		require.NotContains(t, string(doc.Fields["license"]), "NC")
	}
}

func TestEveryRecipeIsValid(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("..", "*", "*.toml"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		_, err := train.ReadRecipe(path)
		assert.NoError(t, err)
	}
}

func TestFewLabelsAreEnoughForTheBuiltinModelsStages(t *testing.T) {
	passage := &corpus.Document{Tokens: strings.Fields("The clerk left .")}
	stages := builtinStages(corpora{}, []*corpus.Document{passage}, nil)
	assert.Len(t, stages["builtin-1"], 2)
	assert.Len(t, stages["builtin-2"], 1)
}

func TestRecastingNamesPeopleInThePlaceOfPronouns(t *testing.T) {
	cast := people{
		names: firstNames{genders: map[string]gender{"Ida": feminine}, byGender: map[gender][]string{feminine: {"Vera"}, masculine: {"Tom"}}},
		nouns: []string{"clerk"},
	}
	random := rand.New(rand.NewPCG(1, 1))
	passage := func(text string) *corpus.Document { return &corpus.Document{Tokens: strings.Fields(text)} }

	assert.Regexp(t, `^(Vera|The clerk) woke (Tom|the clerk) and fed him \.$`, marked(cast.beforeAnObject(passage("She woke him and fed him ."), random)))
	assert.Equal(t, "Ida left before they paid her .", marked(cast.beforeAnObject(passage("Ida left before they paid her ."), random)))
	assert.Nil(t, cast.beforeAnObject(passage("Ida fed her cat ."), random), "no object")
	assert.Nil(t, cast.beforeAnObject(passage("She fed him ."), random), "nobody whom the object could be")

	assert.Equal(t, "[Vera]0 came . [She]0 sat . Then [Tom]1 rose . [He]1 left .",
		marked(cast.withNewcomer(passage("She came . She sat . Then he rose . He left ."), 6, random)))
	assert.Nil(t, cast.withNewcomer(passage("She came . She sat . She rose . She left ."), 6, random), "the two would share a name")
	assert.Nil(t, cast.withNewcomer(passage("She came . She sat . He rose . It rained ."), 6, random))
}
