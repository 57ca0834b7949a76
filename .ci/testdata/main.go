// A user's program, which .ci/outside.sh builds in a module of its own. It prints the mentions of its argument.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"lingmess/coref"
)

func main() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()

	text := os.Args[1]
	doc, err := r.Resolve(context.Background(), text)
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range doc.Entities {
		for _, m := range e.Mentions {
			fmt.Println(e.Name, text[m.Start:m.End])
		}
	}
}
