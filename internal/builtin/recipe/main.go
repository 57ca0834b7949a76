// Recipe writes the built-in model's training documents, as JSON Lines. docs/model.md says why they are mixed so.
//
//	recipe DATA-FOLDER OUTPUT
package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/internal/atomicfile"
	"lingmess/internal/probe"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: recipe DATA-FOLDER OUTPUT")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "recipe:", err)
		os.Exit(1)
	}
}

func run(data, output string) error {
	corpora := map[string][]*corpus.Document{}
	for _, name := range []string{"ontogum", "gum", "litbank"} {
		docs, err := corpus.ReadAll(filepath.Join(data, name, "train.jsonl.gz"))
		if err != nil {
			return err
		}
		corpora[name] = slices.DeleteFunc(docs, isNonCommercial)
	}
	gapFile := filepath.Join(data, "gap", "gap-development.tsv")
	gap, err := probe.Open(gapFile)
	if err != nil {
		return fmt.Errorf("%s: %w", gapFile, err)
	}

	full := corpora["ontogum"]
	if err := addSingletons(full, corpora["gum"]); err != nil {
		return err
	}
	partial := slices.Concat(corpora["litbank"], gap.Documents())
	for _, doc := range partial {
		takeInPossessives(doc)
		markPartial(doc)
	}
	return atomicfile.Write(output, func(w io.Writer) error {
		out := corpus.NewWriter(w, corpus.JSONL)
		for _, doc := range slices.Concat(full, full, partial) { // Only OntoGUM teaches what a mention is, so it comes twice.
			if err := out.Write(doc); err != nil {
				return err
			}
		}
		return nil
	})
}
