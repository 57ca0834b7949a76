package corpus

import "slices"

// A syntax holds the nodes of a CoNLL-U document, words and empty ones alike, and their dependency trees.
type syntax struct {
	nodes     []node
	nodeOf    []int // by word
	sentences []tree
}

type node struct {
	word     int // for an empty node, the next word
	sentence int
	parent   int        // the word that it depends on, or -1
	empty    *EmptyNode // nil for a word
}

type tree struct {
	words  int
	parsed bool // whether any word depends on another
}

// A nodeMention is a mention as CorefUD's brackets give it.
type nodeMention struct {
	parts []Span // of nodes, in order
	head  int    // counted from 1 over the nodes of all parts, or 0 if none is declared

	entity, opening string // its entity's id and the content of its first bracket, if it was read
}

func (m nodeMention) nodes() (all []int) {
	next := 0 // so that parts that overlap give no node twice
	for _, part := range m.parts {
		for next = max(next, part[0]); next <= part[1]; next++ {
			all = append(all, next)
		}
	}
	return all
}

func (s *syntax) add(n node) {
	for len(s.sentences) <= n.sentence {
		s.sentences = append(s.sentences, tree{})
	}
	if n.empty == nil {
		s.nodeOf = append(s.nodeOf, len(s.nodes))
		t := &s.sentences[n.sentence]
		t.words, t.parsed = t.words+1, t.parsed || n.parent >= 0
	}
	s.nodes = append(s.nodes, n)
}

// mentionOf returns a span of words with the empty nodes between them.
func (s *syntax) mentionOf(words Span) nodeMention {
	return nodeMention{parts: []Span{{s.nodeOf[words[0]], s.nodeOf[words[1]]}}}
}

func (s *syntax) mention(given nodeMention) Mention {
	m, nodes := Mention{Head: NoHead}, given.nodes()
	for _, index := range nodes {
		switch n, last := s.nodes[index], len(m.Words)-1; {
		case n.empty != nil:
			m.Empty = append(m.Empty, *n.empty)
		case last >= 0 && m.Words[last][1] == n.word-1:
			m.Words[last][1] = n.word
		default:
			m.Words = append(m.Words, Span{n.word, n.word})
		}
	}
	head := s.head(nodes, given.head)
	if head == 0 {
		return m
	}
	if n := s.nodes[nodes[head-1]]; n.empty == nil {
		m.Head = n.word
	} else {
		zero := *n.empty
		m.Zero = &zero
	}
	return m
}

// writtenHead is the head to declare for m, or 0 if it is unknown. A scorer would trust one that was made up.
func (s *syntax) writtenHead(m nodeMention) int { return s.head(m.nodes(), m.head) }

// head counts from 1 to the head among a mention's nodes, or returns 0 if that takes a tree and there is none.
// Unless one is declared, it is among the words that depend on none in the mention: the one above the others, or else the first.
func (s *syntax) head(nodes []int, declared int) int {
	if declared >= 1 && declared <= len(nodes) {
		return declared
	}
	var tops []int
	for _, index := range nodes {
		if _, inside := slices.BinarySearch(nodes, s.parent(index)); !inside && s.nodes[index].empty == nil {
			tops = append(tops, index)
		}
	}
	if len(tops) == 0 {
		return 1
	}
	if len(tops) > 1 && !s.sentences[s.nodes[tops[0]].sentence].parsed {
		return 0
	}
	highest := tops[0]
	for _, top := range tops[1:] {
		if s.governs(top, highest) {
			highest = top
		}
	}
	if highest != tops[0] && slices.ContainsFunc(tops, func(top int) bool { return !s.governs(highest, top) }) {
		highest = tops[0]
	}
	return slices.Index(nodes, highest) + 1
}

// parent returns the node that a node depends on, or -1.
func (s *syntax) parent(index int) int {
	if word := s.nodes[index].parent; word >= 0 && word < len(s.nodeOf) {
		return s.nodeOf[word]
	}
	return -1
}

// governs reports whether upper is lower or one of its ancestors.
func (s *syntax) governs(upper, lower int) bool {
	steps := s.sentences[s.nodes[lower].sentence].words // a faulty tree may have a cycle
	for ; lower >= 0 && lower != upper && steps > 0; steps-- {
		lower = s.parent(lower)
	}
	return lower == upper
}
