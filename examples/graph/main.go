// Graph turns a folder into two tables: its named entities, and the sentences in which two of them meet.
//
//	go run ./examples/graph examples/graph/news
//
// Entities are joined across documents by the id of a known one, or else by full name and type.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

// known stands for the records of your own database.
var known = []coref.KnownEntity{{Name: "Harbor Foods", Aliases: []string{"Harbor"}, ID: "org-17", Type: "organization"}}

type node struct {
	id, name, entityType string
}

// An edge is a sentence that mentions two nodes, if only by a pronoun.
type edge struct {
	from, to       node
	file, sentence string
}

type graph struct {
	mentions map[node]int
	edges    []edge
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: graph FOLDER")
	}
	if err := run(context.Background(), os.Args[1], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder string, out io.Writer) (err error) {
	r, err := coref.Builtin(coref.WithSingletons(), coref.WithKnown(known))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	g := graph{mentions: map[node]int{}}
	for result, err := range r.ResolveCorpus(ctx, corpus.Read(folder), coref.CorpusOptions{}) {
		if err != nil {
			return err
		}
		g.add(result)
	}
	return g.print(out)
}

func (g *graph) add(result coref.Result) {
	nodes := map[int]node{} // by the index of their entity
	for i, e := range result.Entities {
		if len(e.Aliases) > 0 { // It has a proper name.
			nodes[i] = node{e.ID, e.FullName, e.Type}
			g.mentions[nodes[i]] += len(e.Mentions)
		}
	}
	for _, sentence := range result.Chunks(coref.ChunkOptions{MaxSentences: 1}) {
		var earlier []node
		for _, entity := range sentence.Entities {
			if to, ok := nodes[entity]; ok && !slices.Contains(earlier, to) {
				for _, from := range earlier {
					g.edges = append(g.edges, edge{from, to, result.Source.Key, strings.Join(strings.Fields(sentence.Text), " ")})
				}
				earlier = append(earlier, to)
			}
		}
	}
}

// print quotes what comes from the files, so that it cannot act on a terminal.
func (g *graph) print(out io.Writer) error {
	lines := []string{"ENTITY\tTYPE\tID\tMENTIONS"}
	byMentions := func(a, b node) int {
		return cmp.Or(g.mentions[b]-g.mentions[a], cmp.Compare(a.name, b.name), cmp.Compare(a.entityType, b.entityType))
	}
	for _, n := range slices.SortedFunc(maps.Keys(g.mentions), byMentions) {
		lines = append(lines, fmt.Sprintf("%q\t%s\t%s\t%d", n.name, n.entityType, n.id, g.mentions[n]))
	}
	lines = append(lines, "", "FROM\tTO\tFILE\tSENTENCE")
	for _, e := range g.edges {
		lines = append(lines, fmt.Sprintf("%q\t%q\t%q\t%q", e.from.name, e.to.name, e.file, e.sentence))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintln(table, strings.Join(lines, "\n"))
	return errors.Join(err, table.Flush())
}
