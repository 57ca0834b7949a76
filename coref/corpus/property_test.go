package corpus_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
)

// randomDocument makes a document that every format can hold.
func randomDocument(rng *rand.Rand, key string) *corpus.Document {
	words := strings.Fields(`Ann she . # #end _ - * | ( ) (1) 7 1-2 Entity=(e1) " \ { [ é 猫 🙂`)
	doc := &corpus.Document{Key: key, Clusters: make([][]corpus.Span, 4)}
	for sentence := range 1 + rng.IntN(5) {
		first, n := len(doc.Tokens), 1+rng.IntN(8)
		speaker := []string{"Ana", "Speaker#2", ""}[rng.IntN(min(sentence+2, 3))]
		doc.Sentences = append(doc.Sentences, n)
		for range n {
			doc.Tokens, doc.Speakers = append(doc.Tokens, words[rng.IntN(len(words))]), append(doc.Speakers, speaker)
		}
		for range rng.IntN(6) {
			a, b := first+rng.IntN(n), first+rng.IntN(n)
			span, cluster := corpus.Span{min(a, b), max(a, b)}, &doc.Clusters[rng.IntN(len(doc.Clusters))]
			crosses := func(a, b corpus.Span) bool { return a[0] < b[0] && b[0] <= a[1] && a[1] < b[1] }
			if !slices.ContainsFunc(*cluster, func(other corpus.Span) bool { return crosses(span, other) || crosses(other, span) }) {
				*cluster = append(*cluster, span)
			}
		}
	}
	doc.Clusters = slices.DeleteFunc(doc.Clusters, func(c []corpus.Span) bool { return len(c) == 0 })
	return doc
}

// randomText is made of what tables and JSON have to quote.
func randomText(rng *rand.Rand) string {
	pieces := []string{"Ann", "text", " ", ",", ";", "\t", "\n", `"`, `\`, "{", "]", "#", "é", "e\u0301", "猫", "🙂"}
	var text strings.Builder
	for range rng.IntN(12) {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}

// sorted returns the contents of docs, with mentions and clusters in order.
func sorted(docs []*corpus.Document) []corpus.Document {
	compare := func(a, b corpus.Span) int { return slices.Compare(a[:], b[:]) }
	out := contents(docs)
	for i := range out {
		clusters := [][]corpus.Span{}
		for _, cluster := range out[i].Clusters {
			clusters = append(clusters, slices.SortedFunc(slices.Values(cluster), compare))
		}
		slices.SortFunc(clusters, func(a, b []corpus.Span) int { return slices.CompareFunc(a, b, compare) })
		out[i].Clusters = clusters
	}
	return out
}

func TestRoundTripThroughAnyFormats(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var docs []*corpus.Document
		for _, key := range []string{"a b.txt", "nw/wsj_0001_0", "x_12", "(y); part 3"}[rng.IntN(4):] {
			docs = append(docs, randomDocument(rng, key))
		}
		want := sorted(docs)
		for range 4 {
			text, _ := write(t, formats[rng.IntN(len(formats))], docs...)
			docs = mustRead(t, text)
			require.Equal(t, want, sorted(docs), text)
		}
	}
}

// fuzzReader checks that any input gives errors with a place, or documents that can be
// labelled, written in every format and read back.
func fuzzReader(f *testing.F, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		got := read(input)
		for _, err := range got.errors {
			assert.Regexp(t, `^in(:\d+)?: `, err)
		}
		for _, doc := range got.docs {
			if len(doc.Tokens) == 0 {
				continue
			}
			last := len(doc.Tokens) - 1
			for _, format := range formats {
				text, _ := write(t, format, doc)
				require.Len(t, mustRead(t, text), 1, text)

				labelled := *doc
				labelled.Clusters = [][]corpus.Span{{{0, 0}, {last, last}}}
				text, _ = write(t, format, &labelled)
				back := mustRead(t, text)
				require.Len(t, back, 1, text)
				require.Len(t, back[0].Tokens, last+1, text)
				require.Equal(t, labelled.Clusters, back[0].Clusters, text)
			}
		}
	})
}

func FuzzJSON(f *testing.F) {
	fuzzReader(f, fixture(f, "ferry.jsonl"), `[{"text": "a", "tokens": ["a"], "id": {"b": 1}}]`)
}

func FuzzCoNLL(f *testing.F) {
	fuzzReader(f, fixture(f, "ferry.conll"), "# begin document\n0\ta\t(1\n1\tb\t1)\n2\tc\t\n# end document")
}

func FuzzCoNLLU(f *testing.F) { fuzzReader(f, fixture(f, "ferry.conllu"), fixture(f, "gaps.conllu")) }

func BenchmarkRead(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	docs := make([]*corpus.Document, 1000)
	for i := range docs {
		docs[i] = randomDocument(rng, fmt.Sprint("doc", i))
	}
	for i, name := range []string{"jsonl", "conll", "conllu"} {
		text, _ := write(b, formats[i], docs...)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				mustRead(b, text)
			}
		})
	}
}
