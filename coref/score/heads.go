package score

import (
	"fmt"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/internal/setting"
)

func lacksHead(m corpus.Mention) bool { return m.Head == corpus.NoHead && m.Zero == nil }

func checkHeads(entities [][]corpus.Mention, doc *corpus.Document, side string, rule Match) error {
	for _, entity := range entities {
		if i := slices.IndexFunc(entity, lacksHead); i >= 0 {
			span := extent(entity[i])
			return fmt.Errorf("%s: the %s match needs the head of each mention in the %s, and words %d to %d of document %q have none: %w",
				place(doc, side), rule, side, span[0], span[1], doc.Key, setting.ErrNoHeads)
		}
	}
	return nil
}

// complete gives each mention that is a bare span what it would have in the other document: the empty nodes between
// its words, and a head. That is the head of the mention of the same words among known, or else the tree's.
func complete(entities [][]corpus.Mention, other *corpus.Document, known [][]corpus.Mention) {
	var bare []*corpus.Mention
	var spans []corpus.Span
	for _, entity := range entities {
		for i, m := range entity {
			if lacksHead(m) && len(m.Words) == 1 && m.Empty == nil {
				bare, spans = append(bare, &entity[i]), append(spans, m.Words[0])
			}
		}
	}
	if bare == nil {
		return
	}
	heads := map[corpus.Span]int{}
	for _, m := range slices.Backward(slices.Concat(known...)) { // so that the first of a repeated span is kept
		if len(m.Words) == 1 && m.Head != corpus.NoHead {
			heads[m.Words[0]] = m.Head
		}
	}
	for i, m := range other.WithClusters([][]corpus.Span{spans}).Entities()[0] {
		if head, found := heads[spans[i]]; found {
			m.Head, m.Zero = head, nil
		}
		*bare[i] = m
	}
}
