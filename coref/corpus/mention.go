package corpus

// NoHead is the Head of a [Mention] whose head is unknown, or is an empty node.
const NoHead = -1

// A Mention is a mention with all that CorefUD can say of its extent, where a [Span] has only two ends.
type Mention struct {
	// Words are its runs of words, in order: several if it is discontinuous, and none if it has only empty nodes.
	Words []Span
	// Empty are the empty nodes that it covers, in order.
	Empty []EmptyNode
	// Head is the index in the document of the word that heads it, or [NoHead].
	Head int
	// Zero is the empty node that heads it, which makes it a zero mention, or nil.
	Zero *EmptyNode
}

// An EmptyNode stands in CoNLL-U for a word that the text leaves out, such as a dropped pronoun. It is not among the Tokens.
type EmptyNode struct {
	// Sentence is the index of its sentence in the document, and ID its id there, such as "5.1".
	Sentence int
	ID       string
	// Word is the index in the document of the word before it, or of the word after it if it starts its sentence.
	Word int
	// Deps is its DEPS column, such as "5:nsubj".
	Deps string
}

// Entities returns the mentions of each entity in full, or nil if d has no labels.
//
// For a document from CoNLL-U whose Clusters are as they were read, they include the zero mentions and the
// discontinuous ones, which Clusters lack. Otherwise they are the Clusters, in the same order.
//
// A mention's head is the one that the file declares, or else the one that the dependency tree gives.
// Without either, only a mention of one word has a head.
func (d *Document) Entities() [][]Mention {
	if d.Clusters == nil {
		return nil
	}
	var nodes *syntax
	if d.source != nil && d.source.syntax != nil && d.source.hasWordsOf(d) {
		if nodes = d.source.syntax; d.source.hasLabelsOf(d) {
			return d.source.mentions()
		}
	}
	entities := make([][]Mention, len(d.Clusters))
	for i, cluster := range d.Clusters {
		entities[i] = make([]Mention, len(cluster))
		for j, span := range cluster {
			entities[i][j] = mentionAt(span, nodes)
		}
	}
	return entities
}

// mentionAt gives a span what nodes, which may be nil, say of it.
func mentionAt(span Span, nodes *syntax) Mention {
	switch {
	case nodes != nil && span[0] >= 0 && span[0] <= span[1] && span[1] < len(nodes.nodeOf):
		return nodes.mention(nodes.mentionOf(span))
	case span[0] == span[1]:
		return Mention{Words: []Span{span}, Head: span[0]}
	}
	return Mention{Words: []Span{span}, Head: NoHead}
}

// mentions returns those that the lines of CoNLL-U hold.
func (s *source) mentions() [][]Mention {
	entities := make([][]Mention, len(s.entities))
	for i, entity := range s.entities {
		for _, m := range entity {
			entities[i] = append(entities[i], s.syntax.mention(m))
		}
	}
	return entities
}
