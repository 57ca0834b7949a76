package coref_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

func Example() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	text := "Maria opened the door. She was tired, so she went to bed."
	doc, err := r.Resolve(context.Background(), text)
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range doc.Entities {
		for _, m := range e.Mentions {
			fmt.Println(e.Name, text[m.Start:m.End])
		}
	}
	// Output:
	// Maria Maria
	// Maria She
	// Maria she
}

// A pipeline resolves a whole document, and then cuts it into chunks that each stand alone.
func ExampleRewritten_Chunk() {
	doc := &coref.Document{
		Text:     "Omar left. He sold his bike.",
		Entities: []coref.Entity{{Mentions: []coref.Mention{{Start: 0, End: 4}, {Start: 11, End: 13}, {Start: 19, End: 22}}}},
	}
	chunk := doc.Rewrite(coref.RewriteOptions{}).Chunk(11, len(doc.Text))
	fmt.Println(chunk.Text)
	fmt.Println(doc.Text[chunk.ToOriginal(17):], chunk.Text[chunk.ToRewritten(23):])
	// Output:
	// Omar sold Omar's bike.
	// bike. bike.
}

func ExampleResolver_Explain() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	text := "Maria opened the door. She was tired, so she went to bed."
	e, err := r.Explain(context.Background(), coref.Input{Text: text})
	if err != nil {
		log.Fatal(err)
	}
	if candidates, ok := e.Candidates(coref.Range{Start: 23, End: 26}); ok {
		best := candidates[0]
		fmt.Println(text[best.Antecedent.Start:best.Antecedent.End], best.Type, best.Score() > 0)
	}
	// Output: Maria ENT-PRON true
}

// To write the command's JSON, pass each result to a Writer.
func ExampleResolver_ResolveCorpus() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	docs := corpus.ReadFrom(strings.NewReader(`{"doc_key": "a", "text": "Maria left. She smiled."}`), "input") // or corpus.Read(path)
	for result, err := range r.ResolveCorpus(context.Background(), docs, coref.CorpusOptions{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Source.Key, result.Clusters())
	}
	// Output: a [[[0 0] [3 3]]]
}

func ExampleWriter() {
	doc := &coref.Document{Text: "Zoë left.", Words: []coref.Range{{Start: 0, End: 4}, {Start: 5, End: 9}, {Start: 9, End: 10}}} // as from Resolve
	if err := coref.NewWriter(os.Stdout, corpus.JSONL).Write(coref.Result{Document: doc}); err != nil {
		log.Fatal(err)
	}
	// Output: {"doc_key":"text","text":"Zoë left.","tokens":["Zoë","left","."],"clusters":[],"entities":[],"sentences":[["Zoë","left","."]]}
}

func ExampleExport() {
	exported, err := coref.Export(context.Background(), "my-model", "for-fastcoref", coref.ExportOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Join(exported.Python, "\n"))
}

func ExampleKnownEntity() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	doc, err := r.ResolveInput(context.Background(), coref.Input{
		Text:  "Lizzy laughed, and she left.",
		Known: []coref.KnownEntity{{Name: "Elizabeth Bennet", Aliases: []string{"Lizzy"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Rewrite(coref.RewriteOptions{Style: coref.Annotate}).Text)
	// Output: Lizzy laughed, and she [Elizabeth Bennet] left.
}
