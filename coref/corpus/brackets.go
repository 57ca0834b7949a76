package corpus

import (
	"cmp"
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

// keptIDs returns the id of each of the clusters.
func (b *bracketReader) keptIDs() []string {
	return slices.DeleteFunc(slices.Clone(b.ids), func(id string) bool { return len(*b.entities[id]) == 0 })
}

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

// A mention is ready to be written. Its closing bracket holds its entity's id, and its opening one any attributes too.
type mention struct {
	Span
	opening, id string
}

func outerFirst(a, b Span) int { return cmp.Or(a[0]-b[0], b[1]-a[1]) }

// bracketable lists the mentions of one entity that brackets can express. Two that overlap without nesting would be
// read back as two others, so the later one is left out.
//
// CoNLL-U can say that one ends on the word where the next starts. CoNLL-2012 cannot: its reference scorer
// takes a word's opening brackets before its closing ones, in whatever order they stand.
func bracketable(cluster []Span, format Format, notes *tally) (kept []Span) {
	var ends []int // of the open mentions, innermost last
	for _, span := range slices.SortedFunc(slices.Values(cluster), outerFirst) {
		for len(ends) > 0 && (ends[len(ends)-1] < span[0] || ends[len(ends)-1] == span[0] && format == CoNLLU) {
			ends = ends[:len(ends)-1]
		}
		if len(ends) > 0 && ends[len(ends)-1] < span[1] {
			notes.add("mentions left out, as they cross another of their entity", 1)
		} else {
			kept, ends = append(kept, span), append(ends, span[1])
		}
	}
	return kept
}

// wordBrackets are those of one word: of the mentions that it starts, outer ones first, that it is the whole of,
// and that it ends, inner ones first.
type wordBrackets struct{ opens, singles, closes []string }

func brackets(mentions []mention, words int) []wordBrackets {
	slices.SortStableFunc(mentions, func(a, b mention) int { return outerFirst(a.Span, b.Span) })
	all := make([]wordBrackets, words)
	for _, m := range mentions {
		if first, last := &all[m.Span[0]], &all[m.Span[1]]; first == last {
			first.singles = append(first.singles, "("+m.opening+")")
		} else {
			first.opens, last.closes = append(first.opens, "("+m.opening), append(last.closes, m.id+")")
		}
	}
	for _, word := range all {
		slices.Reverse(word.closes)
	}
	return all
}
