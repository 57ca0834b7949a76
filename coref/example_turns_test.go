package coref_test

import (
	"context"
	"fmt"
	"log"

	"lingmess/coref"
)

// A chatbot makes a follow-up question stand alone, and then searches for it.
func ExampleResolver_RewriteLastTurn() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	query, err := r.RewriteLastTurn(context.Background(), []coref.Turn{
		{Speaker: "User", Text: "Tell me about the Nova 5."},
		{Speaker: "Assistant", Text: "The Nova 5 came out in May."},
		{Speaker: "User", Text: "What about its price?"},
	}, coref.RewriteOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(query)
	// Output: What about the Nova 5's price?
}

// A handbook says "we", and never who that is.
func ExampleInput_narrator() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()

	doc, err := r.ResolveInput(context.Background(), coref.Input{
		Text:     `We pay for your laptop. Our staff say, "We like that."`,
		Narrator: "Harbor Foods",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Rewrite(coref.RewriteOptions{FirstAndSecondPerson: true}).Text)
	// Output: Harbor Foods pays for your laptop. Harbor Foods' staff say, "We like that."
}
