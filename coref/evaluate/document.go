package evaluate

import (
	"cmp"
	"slices"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
)

// none is the index of no entity, and of no mention.
const none = -1

// A document is a key and a response side by side.
type document struct {
	key, place string
	passage
	counts   score.Scorer
	mentions []mention // in the order of the text
	faults   []fault
	links    modelLinks // empty for a response that no model here made
}

// A mention is one that the key has, or the response, or both.
type mention struct{ key, response reading }

// A reading is a mention as one side has it. Where that side lacks it, its entity is none.
type reading struct {
	score.Mention
	entity int
}

func (r reading) exists() bool { return r.entity != none }

// shared reports whether both sides have the mention, though perhaps with other boundaries.
func (m mention) shared() bool { return m.key.exists() && m.response.exists() }

// matched reports whether the metrics count the mention as found.
func (m mention) matched() bool { return m.shared() && m.key.ID == m.response.ID }

// A part is what one entity of the key and one of the response have in common.
type part struct{ key, response int }

func (m mention) part() part { return part{m.key.entity, m.response.entity} }

// asLabelled is the key's reading, if there is one.
func (m mention) asLabelled() reading {
	if m.key.exists() {
		return m.key
	}
	return m.response
}

// asPredicted is the response's reading, if there is one.
func (m mention) asPredicted() reading {
	if m.response.exists() {
		return m.response
	}
	return m.key
}

func newDocument(key *corpus.Document, alignment score.Alignment, categorizer *categorize.Categorizer) *document {
	d := &document{key: key.Key, place: key.Place, passage: newPassage(key, categorizer)}
	d.counts.AddAlignment(alignment)

	places := map[int]int{} // in d.mentions, by ID
	for entity, mentions := range alignment.Key {
		for _, m := range mentions {
			places[m.ID] = len(d.mentions)
			d.mentions = append(d.mentions, mention{reading{m, entity}, reading{entity: none}})
		}
	}
	for entity, mentions := range alignment.Response {
		for _, m := range mentions {
			if at, ok := places[m.ID]; ok {
				d.mentions[at].response = reading{m, entity}
			} else {
				d.mentions = append(d.mentions, mention{reading{entity: none}, reading{m, entity}})
			}
		}
	}
	slices.SortStableFunc(d.mentions, func(a, b mention) int { return byPlace(a.asLabelled().Span, b.asLabelled().Span) })
	d.joinNearMisses()
	d.faults = d.findFaults()
	return d
}

func byPlace(a, b corpus.Span) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) }

// largestParts gives, for each entity of the key, the response's entity that has most of its mentions, and the reverse.
// A tie goes to the part that starts first.
func (d *document) largestParts() (ofKey, ofResponse map[int]int) {
	sizes := map[part]int{}
	for _, m := range d.mentions {
		sizes[m.part()]++
	}
	ofKey, ofResponse = map[int]int{}, map[int]int{}
	for _, m := range d.mentions {
		if !m.shared() {
			continue
		}
		p := m.part()
		if r, ok := ofKey[p.key]; !ok || sizes[p] > sizes[part{p.key, r}] {
			ofKey[p.key] = p.response
		}
		if k, ok := ofResponse[p.response]; !ok || sizes[p] > sizes[part{k, p.response}] {
			ofResponse[p.response] = p.key
		}
	}
	return ofKey, ofResponse
}
