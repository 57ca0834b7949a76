package coref_test

import (
	"context"
	"fmt"
	"log"

	"lingmess/coref"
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
