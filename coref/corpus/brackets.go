package corpus

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A bracketReader pairs the brackets of a document, by the id of their entity.
type bracketReader struct {
	in       *input
	open     map[string][]openBracket // a stack for each id
	entities map[string]*[]Span
	ids      []string // in order of first appearance
}

type openBracket struct{ word, line int }

func newBracketReader(in *input) *bracketReader {
	return &bracketReader{in: in, open: map[string][]openBracket{}, entities: map[string]*[]Span{}}
}

func (b *bracketReader) opening(id string, word, line int) {
	if b.entities[id] == nil {
		b.entities[id] = new([]Span)
		b.ids = append(b.ids, id)
	}
	b.open[id] = append(b.open[id], openBracket{word, line})
}

// closing returns the span that ends at word. It is for the caller to keep it.
func (b *bracketReader) closing(id string, word, line int) (Span, error) {
	stack := b.open[id]
	if len(stack) == 0 {
		return Span{}, b.in.errorf(line, "unbalanced bracket: a mention of entity %.40q ends here, but none is open", id)
	}
	b.open[id] = stack[:len(stack)-1]
	return Span{stack[len(stack)-1].word, word}, nil
}

func (b *bracketReader) keep(id string, span Span) { *b.entities[id] = append(*b.entities[id], span) }

// clusters returns the kept mentions, or an error for the first bracket that is still open.
func (b *bracketReader) clusters() ([][]Span, error) {
	clusters := [][]Span{}
	var unclosed error
	firstLine := math.MaxInt
	for _, id := range b.ids {
		if stack := b.open[id]; len(stack) > 0 && stack[0].line < firstLine {
			firstLine = stack[0].line
			unclosed = b.in.errorf(firstLine, "unbalanced bracket: a mention of entity %.40q starts here, but never ends", id)
		}
		if spans := *b.entities[id]; len(spans) > 0 {
			slices.SortFunc(spans, func(a, b Span) int { return slices.Compare(a[:], b[:]) })
			clusters = append(clusters, spans)
		}
	}
	return clusters, unclosed
}

type mention struct {
	Span
	entity int
}

// bracketable lists the mentions that brackets can express, outer ones first. Two mentions of one
// entity that overlap without nesting would be read back as two others, so the later one is left out.
func bracketable(clusters [][]Span, notes *tally) []mention {
	var all []mention
	for entity, cluster := range clusters {
		for _, span := range cluster {
			all = append(all, mention{span, entity})
		}
	}
	slices.SortStableFunc(all, func(a, b mention) int {
		return cmp.Or(a.Span[0]-b.Span[0], b.Span[1]-a.Span[1])
	})

	var kept []mention
	openEnds := make([][]int, len(clusters)) // by entity, where its open mentions end, innermost last
	for _, m := range all {
		ends := openEnds[m.entity]
		for len(ends) > 0 && ends[len(ends)-1] <= m.Span[0] {
			ends = ends[:len(ends)-1]
		}
		if len(ends) > 0 && ends[len(ends)-1] < m.Span[1] {
			notes.add("mentions left out, as they cross another of their entity", 1)
		} else {
			kept, ends = append(kept, m), append(ends, m.Span[1])
		}
		openEnds[m.entity] = ends
	}
	return kept
}

// brackets returns the brackets of each word, for mentions in the order of bracketable. A bracket holds
// what label returns: an entity's id when it closes a mention, and the id with any attributes when it opens one.
func brackets(mentions []mention, words int, label func(mention) (opening, id string)) [][]string {
	opens, singles, closes := make([][]string, words), make([][]string, words), make([][]string, words)
	for _, m := range mentions {
		opening, id := label(m)
		if first, last := m.Span[0], m.Span[1]; first == last {
			singles[first] = append(singles[first], fmt.Sprintf("(%s)", opening))
		} else {
			opens[first] = append(opens[first], "("+opening)
			closes[last] = append(closes[last], id+")")
		}
	}
	all := make([][]string, words)
	for i := range all {
		slices.Reverse(closes[i])
		if len(opens[i]) == 0 { // the order that CorefUD prescribes
			all[i] = slices.Concat(singles[i], closes[i])
		} else {
			all[i] = slices.Concat(closes[i], opens[i], singles[i])
		}
	}
	return all
}
