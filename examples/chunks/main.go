// Chunks prepares a text for a search index: it resolves the whole, then cuts it into chunks that each stand alone.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"lingmess/coref"
)

const text = `Nora found an old bicycle in the shed.
She took it to the market on Saturday.
Her neighbors were surprised to see her.`

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) (err error) {
	r, err := coref.Builtin()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	doc, err := r.Resolve(ctx, text)
	if err != nil {
		return err
	}
	rewritten := doc.Rewrite(coref.RewriteOptions{})
	start := 0
	for line := range strings.Lines(text) { // Any chunker will do that gives byte offsets.
		chunk := rewritten.Chunk(start, start+len(line))
		fmt.Printf("from byte %d: %q\n", chunk.ToOriginal(0), chunk.Text)
		start += len(line)
	}
	return nil
}
