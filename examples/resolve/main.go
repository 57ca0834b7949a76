// Resolve prints the entities of a text: go run ./examples/resolve ["Some text."]
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"lingmess/coref"
)

func main() {
	text := "Maria opened the door. She was tired, so she went to bed."
	if len(os.Args) > 1 {
		text = os.Args[1]
	}
	if err := run(context.Background(), text); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, text string) (err error) {
	r, err := coref.Builtin()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	doc, err := r.Resolve(ctx, text)
	if err != nil {
		return err
	}
	for _, entity := range doc.Entities {
		fmt.Println(entity.Name)
		for _, m := range entity.Mentions {
			fmt.Printf("  bytes %d to %d: %q, confidence %.2f\n", m.Start, m.End, text[m.Start:m.End], m.Confidence)
		}
	}
	return nil
}
