package corpus_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"lingmess/coref/corpus"
)

func ExampleReadFrom() {
	lines := `{"doc_key": "a", "tokens": ["Ann", "lost", "her", "key"], "clusters": [[[0, 0], [2, 2]]]}
{"doc_key": "b", "tokens": "oops"}
{"doc_key": "c", "text": "Rain fell."}`

	for doc, err := range corpus.ReadFrom(strings.NewReader(lines), "dev.jsonl") {
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(doc.Key, doc.Clusters)
	}
	// Output:
	// a [[[0 0] [2 2]]]
	// dev.jsonl:2: "tokens" must be a list of strings
	// c []
}

func ExampleWithTextField() {
	table := "id;author;body\n7;Ana;Zoë left. She ran.\n8;Raj;Rain fell.\n"

	for doc, err := range corpus.ReadFrom(strings.NewReader(table), "posts.csv", corpus.WithTextField("body")) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(doc.Key, string(doc.Fields["author"]), doc.Text)
	}
	// Output:
	// 7 "Ana" Zoë left. She ran.
	// 8 "Raj" Rain fell.
}

func ExampleWriter() {
	w := corpus.NewWriter(os.Stdout, corpus.CoNLL)
	err := w.Write(&corpus.Document{
		Key:      "a",
		Tokens:   []string{"Ann", "lost", "her", "key"},
		Clusters: [][]corpus.Span{{{0, 0}, {2, 2}}, {{2, 3}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// #begin document (a); part 0
	// a	0	0	Ann	-	*	-	-	-	-	*	(0)
	// a	0	1	lost	-	*	-	-	-	-	*	-
	// a	0	2	her	-	*	-	-	-	-	*	(0)|(1
	// a	0	3	key	-	*	-	-	-	-	*	1)
	//
	// #end document
}
