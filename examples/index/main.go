// Index turns a folder into chunks for a search index, one JSON object a line:
//
//	go run ./examples/index examples/index/notes
//
// Each file is resolved as a whole and cut afterwards, so a chunk names people who were last named in an earlier one.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

// An entry is what the index searches, and where a hit leads.
type entry struct {
	File string `json:"file"`
	Byte int    `json:"byte"`
	Text string `json:"text"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: index FOLDER")
	}
	if err := run(context.Background(), os.Args[1], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder string, out io.Writer) (err error) {
	r, err := coref.Builtin()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	for result, err := range r.ResolveCorpus(ctx, corpus.Read(folder), coref.CorpusOptions{}) {
		if err != nil {
			return err
		}
		for _, chunk := range result.Chunks(coref.ChunkOptions{}) {
			if err := json.NewEncoder(out).Encode(entry{result.Source.Key, chunk.Start, chunk.Standalone}); err != nil {
				return err
			}
		}
	}
	return nil
}
