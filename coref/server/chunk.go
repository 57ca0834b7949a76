package server

import (
	"bytes"
	"errors"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

func (h *handler) chunk(x *exchange) error {
	var q query
	if err := q.chunkParameters().parse(x.r.URL.RawQuery); err != nil {
		return err
	}
	return h.answer(x, q, func(out *bytes.Buffer, result coref.Result) error {
		out.WriteString(`{"chunks":[`)
		err := coref.NewWriter(items{out, x.maxAnswer()}, corpus.JSONL, corpus.WithNotes(x.warn)).WriteChunks(result, q.chunking)
		switch {
		case errors.Is(err, errLongAnswer):
			return errLongAnswer
		case err != nil:
			return badRequest(err)
		}
		out.Truncate(len(bytes.TrimSuffix(out.Bytes(), []byte(","))))
		out.WriteString("]}\n")
		return nil
	})
}

// items turns JSON lines into those of an array. It has a limit, since every chunk repeats the headings and the other fields.
type items struct {
	out   *bytes.Buffer
	limit int
}

func (w items) Write(lines []byte) (int, error) {
	if w.out.Len()+len(lines) > w.limit {
		return 0, errLongAnswer
	}
	return w.out.Write(bytes.ReplaceAll(lines, []byte("\n"), []byte(",")))
}
