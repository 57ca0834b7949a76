package distill

import (
	"io"

	"lingmess/coref/corpus"
	"lingmess/internal/store/atomicfile"
)

// WriteFile saves documents for a model to learn from, with any [Labels], as JSON Lines. The file is whole or absent.
func WriteFile(path string, docs []*corpus.Document) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		out := corpus.NewWriter(w, corpus.JSONL)
		for _, doc := range docs {
			if err := out.Write(doc); err != nil {
				return err
			}
		}
		return nil
	})
}
