package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/internal/text/mention"
)

func isNonCommercial(doc *corpus.Document) bool {
	return bytes.Contains(doc.Fields["license"], []byte("NC"))
}

// completeFrom gives each document what only its twin labels: the entities' types, and the other mentions as singletons.
func completeFrom(docs, twins []*corpus.Document) error {
	for i, doc := range docs {
		if i >= len(twins) || !slices.Equal(doc.Tokens, twins[i].Tokens) || len(twins[i].Types) != len(twins[i].Clusters) {
			return fmt.Errorf("%s: GUM does not have the same document, with types, in this place", doc.Place)
		}
		known, types := slices.Concat(doc.Clusters...), map[corpus.Span]string{}
		for entity, cluster := range twins[i].Clusters {
			for _, mention := range cluster {
				if types[mention] = twins[i].Types[entity]; !slices.Contains(known, mention) {
					known, doc.Clusters = append(known, mention), append(doc.Clusters, []corpus.Span{mention})
				}
			}
		}
		doc.Types = make([]string, len(doc.Clusters))
		for entity, cluster := range doc.Clusters {
			for _, mention := range cluster {
				doc.Types[entity] = cmp.Or(doc.Types[entity], types[mention])
			}
		}
	}
	return nil
}

// takeInPossessives widens "Emma" to "Emma 's", as OntoGUM has it.
func takeInPossessives(doc *corpus.Document) {
	for _, cluster := range doc.Clusters {
		for i, span := range cluster {
			last := span[1]
			if last+1 < len(doc.Tokens) && strings.Replace(doc.Tokens[last+1], "’", "'", 1) == "'s" && !mention.IsPronoun(doc.Tokens[last]) {
				cluster[i][1]++
			}
		}
	}
}

func markPartial(doc *corpus.Document) {
	doc.Fields = map[string]json.RawMessage{"partial": json.RawMessage("true")}
}
