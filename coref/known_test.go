package coref_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

// staff lists Mara Voss among that many others.
func staff(others int) []coref.KnownEntity {
	known := []coref.KnownEntity{{Name: "Mara Voss", Aliases: []string{"Mara"}}}
	for i := range others {
		known = append(known, coref.KnownEntity{Name: fmt.Sprintf("Clerk No%d", i), Aliases: []string{fmt.Sprintf("C%d", i), "the clerk"}})
	}
	return known
}

func names(doc *coref.Document) (all []string) {
	for _, entity := range doc.Entities {
		all = append(all, entity.Name)
	}
	return all
}

func allocatedBytes() float64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.TotalAlloc)
}

func TestADocumentAllocatesNoMoreForALongListOfKnownEntities(t *testing.T) {
	const text, count = "Mara met the clerk. She thanked Ida.", 20
	own := []coref.KnownEntity{{Name: "Ida Lund", Aliases: []string{"Ida"}}}
	check := func(doc *coref.Document, err error) {
		require.NoError(t, err)
		require.Contains(t, names(doc), "Mara Voss")
	}
	// Each way returns a function that resolves some documents.
	for way, start := range map[string]func([]coref.KnownEntity) func(){
		"one by one": func(known []coref.KnownEntity) func() {
			r := golden(t)
			return func() {
				for range count {
					check(r.ResolveInput(t.Context(), coref.Input{Text: text, Known: known}))
				}
			}
		},
		"a stream": func(known []coref.KnownEntity) func() {
			r, inputs := golden(t), slices.Repeat([]coref.Input{{Text: text, Known: known}}, count)
			return func() {
				for doc, err := range r.Stream(t.Context(), slices.Values(inputs)) {
					check(doc, err)
				}
			}
		},
		"a corpus whose documents add their own": func(known []coref.KnownEntity) func() {
			r, docs := golden(t), slices.Repeat([]*corpus.Document{{Text: text, Known: own}}, count)
			return func() {
				for result, err := range r.ResolveCorpus(t.Context(), documents(docs...), coref.CorpusOptions{Known: known}) {
					check(result.Document, err)
				}
			}
		},
		"WithKnown": func(known []coref.KnownEntity) func() {
			r := golden(t, coref.WithKnown(known))
			return func() {
				for range count {
					check(r.Resolve(t.Context(), text))
				}
			}
		},
	} {
		// The first round prepares the list. In the others, a stream that stalls takes more passes, so the least counts.
		perDocument := func(others int) float64 {
			resolveSome, least := start(staff(others)), math.Inf(1)
			for range 4 {
				before := allocatedBytes()
				resolveSome()
				least = min(least, allocatedBytes()-before)
			}
			return least / count
		}
		short, long := perDocument(2), perDocument(10_000)
		t.Logf("%s: %.0f bytes for each document with 3 entities, and %.0f with 10,001", way, short, long)
		assert.Less(t, long, short+10_000, "%s: less than a byte for each entity", way)
	}
}

func TestAListOfKnownEntitiesMayChangeBetweenCalls(t *testing.T) {
	r, known := golden(t), staff(1)
	found := func() []string {
		doc, err := r.ResolveInput(t.Context(), coref.Input{Text: "Mara waved to Ida.", Known: known})
		require.NoError(t, err)
		return names(doc)
	}
	assert.Equal(t, []string{"Mara Voss"}, found())
	known[0].Name = "Mara Lund"
	assert.Equal(t, []string{"Mara Lund"}, found())
	known[1].Aliases[0] = "Ida"
	assert.Equal(t, []string{"Mara Lund", "Clerk No0"}, found())
}

func TestKnownEntitiesOfTheResolverTheCorpusAndTheDocumentAddUp(t *testing.T) {
	known := func(name, alias string) []coref.KnownEntity {
		return []coref.KnownEntity{{Name: name, Aliases: []string{alias}}}
	}
	r := golden(t, coref.WithKnown(known("Mara Voss", "Mara")))
	docs := documents(&corpus.Document{Text: "Mara met Ida and Tom.", Known: known("Tom Reed", "Tom")}, &corpus.Document{Text: "Tom met Ida."})
	var got [][]string
	for result, err := range r.ResolveCorpus(t.Context(), docs, coref.CorpusOptions{Known: known("Ida Lund", "Ida")}) {
		require.NoError(t, err)
		got = append(got, names(result.Document))
	}
	assert.Equal(t, [][]string{{"Mara Voss", "Ida Lund", "Tom Reed"}, {"Ida Lund"}}, got)

	nameless := known(" ", "Meg")
	_, err := coref.Builtin(coref.WithKnown(nameless))
	assert.ErrorContains(t, err, "known entity 0 has no name")
	assert.ErrorContains(t, failuresOf(r.ResolveCorpus(t.Context(), docs, coref.CorpusOptions{Known: nameless})), "known entity 0 has no name")
}
