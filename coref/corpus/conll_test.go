package corpus_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
)

func TestOntoNotesSlashesAreUndone(t *testing.T) {
	const text = "#begin document (talk); part 000\ntalk 0 0 Why - -\ntalk 0 1 /? - -\n\ntalk 0 0 / - -\ntalk 0 1 /. - -\n\n#end document\n"
	docs := mustRead(t, text)
	assert.Equal(t, []string{"Why", "?", "/", "."}, docs[0].Tokens)
	written, _ := write(t, corpus.CoNLL, docs...)
	assert.Equal(t, text, written)

	_, notes := write(t, corpus.CoNLL, &corpus.Document{Key: "k", Tokens: []string{"/."}, Clusters: [][]corpus.Span{}})
	assert.Equal(t, map[string]int{`words "/." and "/?" that read back without their slash`: 1}, notes)
}

func TestStrayLinesBetweenDocuments(t *testing.T) {
	document := func(name string) string {
		return "#begin document " + name + "\n" + name + "\t0\t1\tIt\t(0)\n" + name + "\t0\t2\tnull\t-\n\n#end document\n"
	}
	got := read("null\n" + document("Old Mill") + "null\n" + document("Harbour (film)") + "\nnull\nExported on 3 May\n")
	require.Empty(t, got.errors)
	assert.Equal(t, []string{"Old Mill", "Harbour (film)"}, keys(got.docs))
	assert.Equal(t, []string{"It", "null"}, got.docs[1].Tokens)
	assert.Equal(t, map[string]int{"stray lines between documents not read": 4}, got.notes)

	assert.Equal(t, []string{`in:6: expected "#begin document"`}, read(document("a")+"She\t(1)\nleft\t-\n").errors, "rows are not stray")
	assert.Equal(t, []string{`a.conll:1: expected "#begin document"`}, readNamed("a.conll", "Only prose.\nAnd more.\n").errors)
}

func TestMarksAfterAnID(t *testing.T) {
	const text = "#begin document club\n\n#1\t(1*\nfan\t1*)\nlost\t-\nhis\t(2(1*)\t\n#\t-\nhat\t2)\nthey\t(1+2)\n\n#end document club\n"
	got := read(text)
	require.Empty(t, got.errors)
	assert.Equal(t, []corpus.Document{{
		Key: "club", Tokens: strings.Fields("#1 fan lost his # hat they"), Clusters: [][]corpus.Span{{{0, 1}, {3, 3}}, {{3, 5}}},
	}}, contents(got.docs))
	assert.Equal(t, map[string]int{
		"marks after an entity's id, such as *, not read": 3, "mentions of several entities at once not read": 1,
	}, got.notes)
	assert.Len(t, read(strings.Replace(text, "(1+2)", "(*)", 1)).errors, 1)
}

// readAsTheReferenceScorer takes a word's one-word mentions, then its openings and then its closings, wherever they stand.
func readAsTheReferenceScorer(t *testing.T, text string, entities int) [][]corpus.Span {
	t.Helper()
	clusters, open, word := make([][]corpus.Span, entities), make([][]int, entities), 0
	for row := range strings.Lines(text) {
		if row == "\n" || row[0] == '#' {
			continue
		}
		labels := row[strings.LastIndexByte(row, '\t'):]
		for _, pattern := range []string{`\(\d+\)`, `\(\d+`, `\d+\)`} {
			labels = regexp.MustCompile(pattern).ReplaceAllStringFunc(labels, func(bracket string) string {
				id, err := strconv.Atoi(strings.Trim(bracket, "()"))
				require.NoError(t, err)
				if bracket[0] == '(' {
					open[id] = append(open[id], word)
				}
				if last := len(open[id]) - 1; strings.HasSuffix(bracket, ")") {
					clusters[id], open[id] = append(clusters[id], corpus.Span{open[id][last], word}), open[id][:last]
				}
				return ""
			})
		}
		word++
	}
	return clusters
}

func TestTheReferenceScorerReadsWhatIsWritten(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		doc := randomDocument(rng, "k")
		text, _ := write(t, corpus.CoNLL, doc)
		for id, cluster := range readAsTheReferenceScorer(t, text, len(doc.Clusters)) {
			require.ElementsMatch(t, doc.Clusters[id], cluster, text)
		}
	}

	// No order of "0)|(0" is read rightly there, while CoNLL-U can say it.
	doc := &corpus.Document{Key: "k", Tokens: strings.Fields("a b c"), Clusters: [][]corpus.Span{{{0, 1}, {1, 2}}, {{0, 0}}}}
	text, notes := write(t, corpus.CoNLL, doc)
	assert.Contains(t, text, "\t(1)|(0\n")
	assert.Equal(t, [][]corpus.Span{{{0, 1}}, {{0, 0}}}, readAsTheReferenceScorer(t, text, 2))
	assert.Equal(t, map[string]int{"mentions left out, as they cross another of their entity": 1}, notes)
	text, _ = write(t, corpus.CoNLLU, doc)
	assert.Equal(t, doc.Clusters, mustRead(t, text)[0].Clusters)
}

func TestNamelessDocumentsAreNamedWhenFilesAreJoined(t *testing.T) {
	const row = "1\tRain\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
	for text, format := range map[string]corpus.Format{
		"# begin document \n0\tRain\t(1)\n# end document\n":           corpus.CoNLL,
		"#begin document (); part 000\n0\tRain\t(1)\n#end document\n": corpus.CoNLL,
		row: corpus.CoNLLU, "# newdoc\n" + row: corpus.CoNLLU,
	} {
		alone, _ := write(t, format, readNamed("a.txt", text).docs...)
		assert.Equal(t, text, alone, "a response must keep its key's lack of a name")

		dir := t.TempDir()
		for _, name := range []string{"a.txt", "b.txt"} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		docs, err := corpus.ReadAll(dir)
		require.NoError(t, err)
		joined, _ := write(t, format, docs...)
		assert.Equal(t, []string{"a", "b"}, keys(mustRead(t, joined)))

		second := readNamed("b.txt", text).docs[0]
		joined, _ = write(t, format, readNamed("a.txt", text, corpus.WithOtherFiles()).docs[0], second)
		assert.Equal(t, []string{"a", "b"}, keys(mustRead(t, joined)))
		joined, _ = write(t, format, readNamed("a.txt", text).docs[0], second)
		assert.Equal(t, []string{"in", "b"}, keys(mustRead(t, joined)))
	}
}
