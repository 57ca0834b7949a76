package evaluate_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/evaluate"
	"lingmess/coref/score"
)

func ExampleCorpus() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	docs, err := corpus.ReadAll("testdata/labelled.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	report, err := evaluate.Corpus(context.Background(), r, docs, evaluate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("CoNLL F1 %.0f\n", 100*report.CoNLL)
	// Output: CoNLL F1 100
}

func ExampleProbe_Run() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	probe, err := evaluate.OpenProbe("testdata/gap.tsv")
	if err != nil {
		log.Fatal(err)
	}
	report, err := probe.Run(context.Background(), r, evaluate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s F1 %.0f\n", report.Kind, 100*report.GAP.Overall.F1)
	// Output: gap F1 100
}

func ExampleRewriting() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	docs, err := corpus.ReadAll("testdata/labelled.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	report, err := evaluate.Rewriting(context.Background(), r, docs, evaluate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Right, "right and", report.Wrong, "wrong of", report.Nameable)
	// Output: 1 right and 0 wrong of 1
}

func ExampleAnalyze() {
	words := strings.Fields("Ida met Eva . She smiled .")
	key := &corpus.Document{Tokens: words, Clusters: [][]corpus.Span{{{0, 0}, {4, 4}}}}
	response := &corpus.Document{Tokens: words, Clusters: [][]corpus.Span{{{2, 2}, {4, 4}}}}

	analysis, err := evaluate.Analyze([]*corpus.Document{key}, []*corpus.Document{response}, score.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for e := range analysis.Errors() {
		fmt.Printf("%s %q in %q\n", e.Kind, e.Text, e.Sentence)
	}
	// Output:
	// missed "Ida" in "Ida met Eva ."
	// extra "Eva" in "Ida met Eva ."
}
