// Train fine-tunes the built-in model: go run ./examples/train FOLDER [DEVICES]
//
// The sample is twelve made-up, model-labelled passages: enough to show the API, and too few to improve a model.
// With DEVICES such as cpu,cpu or cuda:0,cuda:1, each batch is shared between them.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/coref/train"
)

//go:embed sample.jsonl
var sample string

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: train FOLDER [DEVICES]")
	}
	var docs []*corpus.Document
	for doc, err := range corpus.ReadFrom(strings.NewReader(sample), "sample.jsonl") {
		if err != nil {
			log.Fatal(err)
		}
		docs = append(docs, doc)
	}

	config := train.DefaultConfig()
	config.From, config.Out, config.Devices = "builtin", os.Args[1], strings.Join(os.Args[2:], ",")
	config.Train, config.Dev = docs[:9], docs[9:]
	config.Epochs, config.BatchTokens = 3, 100
	config.Progress = func(p train.Progress) {
		if p.Dev != nil {
			fmt.Printf("epoch %d: loss %.2f, dev CoNLL F1 %.1f\n", p.Epoch, p.Loss, 100*p.Dev.CoNLL)
		}
	}
	result, err := train.Run(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s holds the model of step %d\n", config.Out, result.BestStep)
}
