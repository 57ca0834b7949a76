package main

import (
	"math/rand/v2"
	"slices"

	"lingmess/coref/corpus"
)

// largeStages are the documents of the large model. The first stage teaches a new head what mentions and links are. The
// second adds the pronouns that take knowledge of the world, in partial documents that the first stage's model fills in.
// The third adds texts that start with a name. The fourth reads it all four times more, under new names.
func largeStages(c corpora) map[string][]*corpus.Document {
	swap, topics, random := swapper(c.people.names), topicsOf(c.ontogum), rand.New(rand.NewPCG(2, 2))
	mix := func(gap []*corpus.Document) []*corpus.Document {
		both := slices.Concat(c.ontogum, swap(c.ontogum))
		return slices.Concat(both, gap, withPronouns(c.winogrande, c.people, random),
			askAbout(topics, 300, random), openings(both, c.people.fullNames, random))
	}
	return map[string][]*corpus.Document{
		"large-1": slices.Concat(c.ontogum, swap(c.ontogum)),
		"large-2": slices.Concat(c.ontogum, swap(c.ontogum), c.gap, withPronouns(c.winogrande, c.people, random),
			askAbout(topics, 300, random)),
		"large-3": slices.Concat(everyThird(swap(c.ontogum)), openings(slices.Concat(c.ontogum, swap(c.ontogum)), c.people.fullNames, random)),
		"large-4": slices.Concat(mix(c.gap), mix(swap(c.gap)), mix(c.gap), mix(swap(c.gap))),
	}
}

func everyThird(docs []*corpus.Document) (some []*corpus.Document) {
	for three := range slices.Chunk(docs, 3) {
		some = append(some, three[0])
	}
	return some
}

// toLabel lists what the teacher reads for the built-in model: plain text of so many words with the partial documents,
// and recast passages. WinoGrande is not among them, since a small encoder lacks the knowledge to learn from it.
func toLabel(c corpora, words int) (map[string][]*corpus.Document, error) {
	genres, err := readTexts(c.folder)
	if err != nil {
		return nil, err
	}
	plain := firstWords(chooseTexts(genres, c.people.nouns), words)
	return map[string][]*corpus.Document{
		"labelled": slices.Concat(plain, c.gap, askAbout(topicsOf(c.ontogum), 400, rand.New(rand.NewPCG(3, 3)))),
		"recast":   recastTexts(genres, c.people, words/10, rand.New(rand.NewPCG(5, 5))),
	}, nil
}

// builtinStages have every text in both genders, and under new names each time. The second dwells on people's labels,
// and keeps up the short texts. The third adds the recast passages.
func builtinStages(c corpora, labelled, recast []*corpus.Document) map[string][]*corpus.Document {
	swap := swapper(learnFirstNames(slices.Concat(c.all(), labelled)))
	short := slices.DeleteFunc(slices.Clone(labelled), func(doc *corpus.Document) bool { return len(doc.Tokens) > 3*mostPassageWords })
	random := rand.New(rand.NewPCG(4, 4))
	random.Shuffle(len(short), func(i, j int) { short[i], short[j] = short[j], short[i] })
	return map[string][]*corpus.Document{
		"builtin-1": slices.Concat(labelled, swap(labelled), c.ontogum, swap(c.ontogum)),
		"builtin-2": slices.Concat(c.ontogum, swap(c.ontogum), swap(short[:min(len(short), 2000)]),
			openings(c.ontogum, c.people.fullNames, random)),
		"builtin-3": slices.Concat(recast, swap(recast), c.ontogum, short[:min(len(short), 1000)]),
	}
}

// swapper returns a function that swaps the genders of documents, under new names each time.
func swapper(names firstNames) func([]*corpus.Document) []*corpus.Document {
	random := rand.New(rand.NewPCG(1, 1))
	return func(docs []*corpus.Document) (swapped []*corpus.Document) {
		for _, doc := range docs {
			swapped = append(swapped, swapGenders(doc, names, random))
		}
		return swapped
	}
}
