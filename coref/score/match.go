package score

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"lingmess/coref/corpus"
)

// A candidate is a mention that is looking for its partner.
type candidate struct {
	Mention
	identity identity
	matched  bool
}

// An identity is the same for two mentions that the rule cannot tell apart.
type identity struct {
	span corpus.Span
	rest string // the parts and the empty nodes of a mention that is more than a span
	head node   // only under MatchHead
}

// A node is a word, or an empty node, which is known by its sentence and its id there.
type node struct {
	index int // of the word, or of the empty node's sentence
	empty string
}

func emptyNode(e corpus.EmptyNode) node { return node{e.Sentence, e.ID} }

func newCandidate(m corpus.Mention, rule Match) *candidate {
	c := &candidate{Mention: Mention{Mention: m, Span: extent(m)}}
	c.identity.span = c.Span
	if len(m.Words) != 1 || m.Empty != nil {
		c.identity.rest = fmt.Sprint(m.Words)
		for _, e := range m.Empty {
			c.identity.rest += fmt.Sprint(emptyNode(e))
		}
	}
	if rule == MatchHead {
		c.identity.head = c.head()
	}
	return c
}

func extent(m corpus.Mention) corpus.Span {
	if len(m.Words) == 0 {
		return corpus.Span{m.Empty[0].Word, m.Empty[0].Word}
	}
	return corpus.Span{m.Words[0][0], m.Words[len(m.Words)-1][1]}
}

// match numbers the mentions so that partners share an ID. It goes in the CorefUD scorer's three rounds,
// each on what the earlier ones have left: zeros by their dependencies, equal mentions, and then the rule.
func match(key, response []*candidate, rule Match) {
	for id, c := range slices.Concat(key, response) {
		c.ID = id
	}
	matchZeros(key, response)

	equal := make(map[identity]*candidate, len(response))
	for _, r := range response {
		equal[r.identity] = r
	}
	for _, k := range key {
		if r := equal[k.identity]; r != nil && !k.matched && !r.matched {
			pair(k, r)
		}
	}

	switch rule {
	case MatchHead:
		matchHeads(unmatched(key), unmatched(response))
	case MatchPartial:
		matchParts(unmatched(key), unmatched(response))
	case MatchExact:
	}
}

func pair(key, response *candidate) { response.ID, key.matched, response.matched = key.ID, true, true }

// unmatched returns the mentions that have no partner yet, in the order of the text, which decides ties.
func unmatched(mentions []*candidate) []*candidate {
	left := slices.DeleteFunc(slices.Clone(mentions), func(c *candidate) bool { return c.matched })
	slices.SortStableFunc(left, func(a, b *candidate) int {
		return cmp.Or(a.Span[0]-b.Span[0], a.Span[1]-b.Span[1], a.size()-b.size(), compareZeros(a.Zero, b.Zero))
	})
	return left
}

// pairBest pairs mentions so that the sum of their similarities is greatest. The similarity of a key mention
// must be 0 with any response mention whose index near does not list.
func pairBest(key, response []*candidate, near func(k *candidate) []int, similarity func(k, r *candidate) float64) {
	edges := make([][]edge, len(key))
	for row, k := range key {
		for _, column := range near(k) {
			if s := similarity(k, response[column]); s > 0 {
				edges[row] = append(edges[row], edge{row: row, column: column, cost: -s})
			}
		}
	}
	for _, e := range assign(edges, len(response)) {
		pair(key[e.row], response[e.column])
	}
}

// sameAs returns a function that lists the mentions in response that have a property in common with its argument.
func sameAs[P comparable](response []*candidate, property func(*candidate) P) func(*candidate) []int {
	groups := map[P][]int{}
	for i, r := range response {
		groups[property(r)] = append(groups[property(r)], i)
	}
	return func(k *candidate) []int { return groups[property(k)] }
}

// matchHeads pairs mentions with the same head. Where there are several, it covers as much of the key's as it can.
func matchHeads(key, response []*candidate) {
	pairBest(key, response, sameAs(response, (*candidate).head), func(k, r *candidate) float64 {
		return float64(k.overlap(r)) / float64(k.size())
	})
}

// matchParts pairs a key mention with a part of it that has its head.
func matchParts(key, response []*candidate) {
	startsInside := func(k *candidate) (indices []int) {
		first, last := k.Span[0], k.Span[1]
		for _, e := range k.Empty {
			first, last = min(first, e.Word), max(last, e.Word)
		}
		i := sort.Search(len(response), func(i int) bool { return response[i].Span[0] >= first })
		for ; i < len(response) && response[i].Span[0] <= last; i++ {
			indices = append(indices, i)
		}
		return indices
	}
	pairBest(key, response, startsInside, func(k, r *candidate) float64 {
		if !r.has(k.head()) || k.overlap(r) < r.size() {
			return 0
		}
		return float64(r.size()) / float64(k.size())
	})
}

func (c *candidate) head() node {
	if c.Zero != nil {
		return emptyNode(*c.Zero)
	}
	return node{index: c.Head}
}

func (c *candidate) has(n node) bool {
	if n.empty != "" {
		return slices.ContainsFunc(c.Empty, func(e corpus.EmptyNode) bool { return emptyNode(e) == n })
	}
	return slices.ContainsFunc(c.Words, func(run corpus.Span) bool { return run[0] <= n.index && n.index <= run[1] })
}

// size counts words and empty nodes.
func (c *candidate) size() int {
	size := len(c.Empty)
	for _, run := range c.Words {
		size += run[1] - run[0] + 1
	}
	return size
}

// overlap counts the words and empty nodes that two mentions share.
func (c *candidate) overlap(other *candidate) (shared int) {
	for _, a := range c.Words {
		for _, b := range other.Words {
			shared += max(0, min(a[1], b[1])-max(a[0], b[0])+1)
		}
	}
	for _, e := range c.Empty {
		if other.has(emptyNode(e)) {
			shared++
		}
	}
	return shared
}
