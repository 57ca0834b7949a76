package corpus_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"lingmess/coref/corpus"
)

// checkLevel2 holds a file to those rules of the UD validator's levels 1 and 2 that a writer can break.
func checkLevel2(t *testing.T, file string) {
	t.Helper()
	require.True(t, norm.NFC.IsNormalString(file), file)
	require.True(t, strings.HasSuffix(file, "\n\n"), file)
	ids, enhanced, glued := map[string]bool{}, map[bool]bool{}, false
	for sentence := range strings.SplitSeq(strings.TrimSuffix(file, "\n\n"), "\n\n") {
		comments, rows := map[string]string{}, [][]string{}
		for line := range strings.SplitSeq(sentence, "\n") {
			if name, value, _ := strings.Cut(line, " = "); strings.HasPrefix(line, "#") {
				require.Empty(t, rows, "a comment among the rows: %s", sentence)
				require.NotContains(t, comments, name, sentence)
				comments[name] = value
			} else {
				rows = append(rows, strings.Split(line, "\t"))
			}
		}
		require.Regexp(t, `^[^\s/]+$`, comments["# sent_id"], sentence)
		require.NotContains(t, ids, comments["# sent_id"], file)
		ids[comments["# sent_id"]] = true
		require.False(t, glued && comments["# newdoc id"] != "", "a document ends with SpaceAfter=No: %s", file)

		checkTree(t, rows)
		glued = checkText(t, comments["# text"], rows)
		enhanced[slices.ContainsFunc(rows, func(row []string) bool { return row[8] != "_" })] = true
	}
	require.Len(t, enhanced, 1, "only some sentences have enhanced dependencies: %s", file)
}

func checkTree(t *testing.T, rows [][]string) {
	t.Helper()
	heads, roots := map[string]string{}, 0
	for _, row := range rows {
		require.Len(t, row, 10)
		for _, column := range row {
			require.NotEmpty(t, column, row)
			require.Equal(t, strings.Join(strings.Fields(column), " "), column, row)
		}
		if strings.ContainsAny(row[0], ".-") {
			continue
		}
		require.Equal(t, strconv.Itoa(len(heads)+1), row[0], rows)
		require.Regexp(t, `^[A-Z]+$`, row[3], row)
		require.Regexp(t, `^[a-z]+(:[a-z]+)?$`, row[7], row)
		if heads[row[0]] = row[6]; row[6] == "0" {
			roots++
		}
	}
	require.Equal(t, 1, roots, rows)
	for id := range heads {
		for steps := len(heads); steps > 0 && id != "0"; steps-- {
			id = heads[id]
		}
		require.Equal(t, "0", id, rows)
	}
}

// checkText checks that the tokens spell text, and reports whether no space follows the last.
func checkText(t *testing.T, text string, rows [][]string) (glued bool) {
	t.Helper()
	spelt, tokenEnd := "", 0
	for _, row := range rows {
		first, last, multiword := strings.Cut(row[0], "-")
		if number, err := strconv.Atoi(first); err != nil || number <= tokenEnd {
			continue
		}
		if multiword {
			tokenEnd, _ = strconv.Atoi(last)
		}
		spelt += row[1]
		if glued = slices.Contains(strings.Split(row[9], "|"), "SpaceAfter=No"); !glued {
			spelt += " "
		}
	}
	require.Equal(t, text, strings.TrimSuffix(spelt, " "))
	return glued
}

func TestWordsWithoutAParseAreValidCoNLLU(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	words := []string{"Ann", ".", "", " New \t York\n", "\u00a0", "e\u0301", "\u0301", "\u1100", "\u1161", "_", "#", "猫", "a\u2028b"}
	for range 100 {
		docs := []*corpus.Document{randomDocument(rng, "cafe\u0301 / 1"), randomDocument(rng, "b")}
		for _, doc := range docs {
			for i := range doc.Tokens {
				doc.Tokens[i] = words[rng.IntN(len(words))]
				doc.Text += doc.Tokens[i] + []string{"", " ", "\n\n"}[rng.IntN(3)]
			}
			doc.Text += "</p>"
		}
		text, _ := write(t, corpus.CoNLLU, docs...)
		checkLevel2(t, text)
	}
}

func TestJoinedFilesAreValidAndKeepTheirMentions(t *testing.T) {
	original := fixture(t, "enhanced.conllu")
	otherLayout := strings.NewReplacer("eid-etype-head-other", "GRP-etype-size-other", "(e", "(", "=e", "=", "<e", "<").Replace(original)
	docs := slices.Concat(
		readNamed("a", original).docs, mustRead(t, fixture(t, "ferry.jsonl")), readNamed("b", original).docs,
		readNamed("c", otherLayout).docs, readNamed("d", fixture(t, "ferry.conllu")).docs,
	)
	text, notes := write(t, corpus.CoNLLU, docs...)
	checkLevel2(t, text)
	require.True(t, strings.HasPrefix(text, original))
	back := mustRead(t, text)
	for _, i := range []int{0, 3, 4, 5} {
		assert.Equal(t, docs[i].Entities(), back[i].Entities(), i)
	}
	assert.Contains(t, text, "\tBridge=e6<e7:part|Entity=(e7-event-3-new:yes\n")
	assert.Contains(t, text, "\tBridge=e9<e10:part|Entity=(e10-event-3-new:yes\n", "the head comes from the tree")
	assert.Equal(t, map[string]int{
		"sentence ids changed, as another file has them": 6, "attributes of mentions left out, as the first global.Entity lacks them": 5,
	}, notes)

	_, notes = write(t, corpus.CoNLLU, docs[1], docs[0])
	assert.Contains(t, notes, "documents with enhanced dependencies written after ones without, which the UD validator refuses")
}

func TestEntitiesHaveZerosPartsAndHeads(t *testing.T) {
	doc := mustRead(t, fixture(t, "enhanced.conllu"))[0]
	he := corpus.EmptyNode{Sentence: 1, ID: "0.1", Word: 8, Deps: "1:nsubj"}
	swimming := []corpus.EmptyNode{{Sentence: 1, ID: "2.1", Word: 9, Deps: "3:compound"}}
	assert.Equal(t, [][]corpus.Mention{
		{
			{Words: []corpus.Span{{0, 1}, {3, 6}}, Head: 1},
			{Words: []corpus.Span{{3, 3}}, Head: 3},
			{Empty: []corpus.EmptyNode{he}, Head: corpus.NoHead, Zero: &he},
		},
		{{Words: []corpus.Span{{9, 10}}, Empty: swimming, Head: 10}},
		{{Words: []corpus.Span{{10, 11}}, Head: 11}},
	}, doc.Entities())

	// New clusters get their heads from the tree: the top of a subtree, the word above the others, or the first of equals.
	doc.Clusters = [][]corpus.Span{{{0, 1}, {6, 7}, {3, 5}, {5, 6}, {9, 10}, {10, 11}}}
	var heads []int
	for _, m := range doc.Entities()[0] {
		heads = append(heads, m.Head)
	}
	assert.Equal(t, []int{1, 6, 3, 6, 10, 10}, heads)

	assert.Equal(t, [][]corpus.Mention{{{Words: []corpus.Span{{0, 0}}, Head: 0}, {Words: []corpus.Span{{1, 2}}, Head: corpus.NoHead}}},
		(&corpus.Document{Clusters: [][]corpus.Span{{{0, 0}, {1, 2}}}}).Entities())
}

func TestAPredictionDoesNotInheritTheKeysZeros(t *testing.T) {
	doc := mustRead(t, fixture(t, "enhanced.conllu"))[0]
	doc = doc.WithClusters(doc.Clusters)
	text, _ := write(t, corpus.CoNLLU, doc)
	checkLevel2(t, text)
	for _, entities := range [][][]corpus.Mention{doc.Entities(), mustRead(t, text)[0].Entities()} {
		assert.Len(t, slices.Concat(entities...), 3)
	}
}

func TestAMentionThatLacksAPartIsCounted(t *testing.T) {
	got := read(strings.ReplaceAll(fixture(t, "enhanced.conllu"), "/2]", "/3]"))
	assert.Len(t, got.docs[0].Entities()[0], 2)
	assert.Equal(t, 1, got.notes["discontinuous mentions not read, as a part is missing"])
}

func TestWithNoParseNoHeadIsMadeUp(t *testing.T) {
	doc := &corpus.Document{Key: "k", Tokens: strings.Fields("The old man said he left"), Clusters: [][]corpus.Span{{{0, 2}, {4, 4}}}}
	text, _ := write(t, corpus.CoNLLU, doc)
	assert.Contains(t, text, "\tEntity=(e1\n")
	back := mustRead(t, text)[0]
	assert.Equal(t, doc.Entities(), back.Entities())

	text, _ = write(t, corpus.CoNLLU, back.WithClusters([][]corpus.Span{{{1, 2}}}))
	assert.Equal(t, corpus.NoHead, mustRead(t, text)[0].Entities()[0][0].Head)
}
