package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/coref/evaluate"
)

// corpora are the training sets that people labelled. LitBank and TNE must be conformed before a model learns from them.
type corpora struct {
	ontogum, litbank, gap, tne []*corpus.Document
	winogrande                 []schema
	folder                     string
	people                     people // that they all show
}

func readCorpora(data string) (c corpora, err error) {
	c.folder = data
	var gum []*corpus.Document
	for name, docs := range map[string]*[]*corpus.Document{"ontogum": &c.ontogum, "gum": &gum, "litbank": &c.litbank, "tne": &c.tne} {
		if *docs, err = corpus.ReadAll(filepath.Join(data, name, "train.jsonl.gz")); err != nil {
			return c, err
		}
		*docs = slices.DeleteFunc(*docs, isNonCommercial)
	}
	if c.winogrande, err = readSchemas(filepath.Join(data, "winogrande", "train.jsonl.gz")); err != nil {
		return c, err
	}
	gapFile := filepath.Join(data, "gap", "gap-development.tsv")
	gap, err := evaluate.OpenProbe(gapFile)
	if err != nil {
		return c, fmt.Errorf("%s: %w", gapFile, err)
	}
	c.gap = gap.Documents()

	for i, doc := range c.gap {
		doc.Key = fmt.Sprintf("gap-%d", i+1)
		takeInPossessives(doc)
		markPartial(doc)
	}
	if err := completeFrom(c.ontogum, gum); err != nil {
		return c, err
	}
	c.people = learnPeople(c.all())
	for _, g := range []gender{feminine, masculine} {
		if min(len(c.people.nouns), len(c.people.names.byGender[g]), len(c.people.fullNames[g])) < 2 {
			return c, fmt.Errorf("%s: the corpora have too few names and nouns for people to put new ones in their texts", data)
		}
	}
	return c, nil
}

func (c corpora) all() []*corpus.Document { return slices.Concat(c.ontogum, c.litbank, c.gap, c.tne) }

// firstWords are the first documents, of about so many words in all.
func firstWords(docs []*corpus.Document, words int) []*corpus.Document {
	for i, doc := range docs {
		if words -= len(doc.Tokens); words <= 0 {
			return docs[:i+1]
		}
	}
	return docs
}
