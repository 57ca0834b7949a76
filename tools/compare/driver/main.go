// The driver is this project's side of `make compare` and `make bench`. It answers each line of JSON with one.
//
//	compare-driver trace MODEL   each stage's values for a document
//	compare-driver encode MODEL  runs the encoder alone on subword ids, and says how long it took
//	compare-driver cut MODEL     a text's subword ids, in the segments that the encoder reads
//	compare-driver serve         loads, resolves and trains on request, and says how long it took
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	_ "lingmess/coref/large" // for the model "large"
)

func main() {
	ctx, err := context.Background(), errors.New("usage: compare-driver trace MODEL | encode MODEL | cut MODEL | serve")
	switch {
	case len(os.Args) == 3 && os.Args[1] == "trace":
		err = trace(ctx, os.Args[2])
	case len(os.Args) == 3 && os.Args[1] == "encode":
		err = encode(ctx, os.Args[2])
	case len(os.Args) == 3 && os.Args[1] == "cut":
		err = cut(ctx, os.Args[2])
	case len(os.Args) == 2 && os.Args[1] == "serve":
		err = serve(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// answerEach answers the requests on standard input until it ends.
func answerEach[Request, Answer any](answer func(Request) (Answer, error)) error {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request Request
		if err := in.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		result, err := answer(request)
		if err != nil {
			return err
		}
		if err := out.Encode(result); err != nil {
			return err
		}
	}
}
