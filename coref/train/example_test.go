package train_test

import (
	"context"
	"fmt"
	"log"

	"lingmess/coref/corpus"
	"lingmess/coref/train"
)

func ExampleRun() {
	config := train.DefaultConfig()
	config.From, config.Out, config.Resume = "FacebookAI/roberta-base", "my-model", true
	var err error
	if config.Train, err = corpus.ReadAll("train.jsonl"); err != nil {
		log.Fatal(err)
	}
	if config.Dev, err = corpus.ReadAll("dev.jsonl"); err != nil {
		log.Fatal(err)
	}
	result, err := train.Run(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("CoNLL F1 %.1f\n", 100*result.Dev.CoNLL)
}
