package corpus

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
)

// partOfMention matches an id such as e5[1/2], that of the first of two parts of a discontinuous mention.
var partOfMention = regexp.MustCompile(`^(.*)\[(\d{1,9})/(\d{1,9})\]$`)

// A mentionReader gathers the mentions of a CoNLL-U document in full, from brackets that are known to be balanced.
type mentionReader struct {
	ids      []string // of the entities, in order of first appearance
	entities map[string][]*partialMention
	open     map[string][]openPart          // a stack for each id, with its [1/2]
	awaiting map[nextPart][]*partialMention // a stack for each part that has yet to start
}

type partialMention struct {
	nodeMention
	total int // the number of parts that it should have
}

type openPart struct {
	mention *partialMention
	index   int
}

type nextPart struct {
	entity      string
	part, total int
}

func newMentionReader() *mentionReader {
	return &mentionReader{
		entities: map[string][]*partialMention{}, open: map[string][]openPart{}, awaiting: map[nextPart][]*partialMention{},
	}
}

// opening starts a mention, or a part of one, at a node. Its head is 0 if the content of the bracket declares none.
func (r *mentionReader) opening(id, content string, node, head int) {
	this := nextPart{id, 1, 1}
	if match := partOfMention.FindStringSubmatch(id); match != nil {
		this.entity = match[1]
		this.part, _ = strconv.Atoi(match[2]) // nine digits at most
		this.total, _ = strconv.Atoi(match[3])
	}
	m := &partialMention{nodeMention{entity: this.entity, opening: content}, this.total}
	if stack := r.awaiting[this]; len(stack) > 0 {
		m, r.awaiting[this] = stack[len(stack)-1], stack[:len(stack)-1]
	} else {
		if r.entities[this.entity] == nil {
			r.ids = append(r.ids, this.entity)
		}
		r.entities[this.entity] = append(r.entities[this.entity], m)
	}
	if this.part < this.total {
		this.part++
		r.awaiting[this] = append(r.awaiting[this], m)
	}
	r.open[id] = append(r.open[id], openPart{m, len(m.parts)})
	m.parts, m.head = append(m.parts, Span{node, node}), cmp.Or(head, m.head)
}

func (r *mentionReader) closing(id string, node int) {
	stack := r.open[id]
	part := stack[len(stack)-1]
	part.mention.parts[part.index][1], r.open[id] = node, stack[:len(stack)-1]
}

// finish returns the mentions of each entity, in the order that clusters have.
func (r *mentionReader) finish(s *syntax, notes *tally) (entities [][]nodeMention) {
	ends := func(m nodeMention) []int {
		first, last := s.nodes[m.parts[0][0]], s.nodes[m.parts[len(m.parts)-1][1]]
		if last.empty != nil {
			last.word--
		}
		return []int{first.word, last.word}
	}
	for _, id := range r.ids {
		var entity []nodeMention
		for _, m := range r.entities[id] {
			if len(m.parts) == m.total {
				entity = append(entity, m.nodeMention)
			} else {
				notes.add("discontinuous mentions not read, as a part is missing", 1)
			}
		}
		if entity != nil {
			slices.SortStableFunc(entity, func(a, b nodeMention) int { return slices.Compare(ends(a), ends(b)) })
			entities = append(entities, entity)
		}
	}
	return entities
}
