package main

import (
	"math/rand/v2"
	"slices"

	"lingmess/coref/corpus"
)

func teacherStages(c corpora) map[string][]*corpus.Document {
	swap := swapper(c.all())
	return map[string][]*corpus.Document{"teacher-1": c.ontogum, "teacher-2": slices.Concat(swap(c.ontogum), c.gap[:400])}
}

// studentStages have every text in both genders, and under new names each time. The second dwells on people's labels,
// and keeps up the short passages.
func studentStages(c corpora, plain []*corpus.Document) map[string][]*corpus.Document {
	swap := swapper(slices.Concat(c.all(), plain))
	passages := slices.DeleteFunc(slices.Clone(plain), func(doc *corpus.Document) bool { return len(doc.Tokens) > mostPassageWords })
	return map[string][]*corpus.Document{
		"student-1": slices.Concat(plain, swap(plain), c.ontogum, swap(c.ontogum), swap(c.gap)),
		"student-2": slices.Concat(c.ontogum, swap(c.ontogum), c.gap[:500], swap(passages[:1200])),
	}
}

// swapper returns a function that swaps the genders of documents, with first names from the given ones.
func swapper(labelled []*corpus.Document) func([]*corpus.Document) []*corpus.Document {
	names, random := learnFirstNames(labelled), rand.New(rand.NewPCG(1, 1))
	return func(docs []*corpus.Document) (swapped []*corpus.Document) {
		for _, doc := range docs {
			swapped = append(swapped, swapGenders(doc, names, random))
		}
		return swapped
	}
}
