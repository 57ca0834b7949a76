package evaluate

import (
	"cmp"
	"encoding/json"
	"io"
	"iter"

	"lingmess/categorize"
	"lingmess/coref/score"
)

// An ErrorKind is a way in which a response differs from its key.
type ErrorKind string

// The kinds of error. A mention of the first two kinds is of no other. One with a wrong boundary may also start a part
// of a split or a merged entity.
const (
	MissedMention ErrorKind = "missed"   // only the key has it
	ExtraMention  ErrorKind = "extra"    // only the response has it
	WrongBoundary ErrorKind = "boundary" // both have it, with words that do not match
	// SplitEntity is at the first mention of each further entity that the response makes of one in the key.
	SplitEntity ErrorKind = "split"
	// MergedEntities is at the first mention of each further entity of the key that the response puts into one.
	MergedEntities ErrorKind = "merged"
)

var errorKinds = []ErrorKind{MissedMention, ExtraMention, WrongBoundary, SplitEntity, MergedEntities}

// An Error is one difference between a response and its key.
type Error struct {
	Key  string    `json:"doc_key"`
	Kind ErrorKind `json:"kind"`
	// Phrase is the mention as the response has it, or else as the key does.
	Phrase
	// Expected is the key's mention, for a wrong boundary.
	Expected *Phrase `json:"expected,omitempty"`
	// PairType is that of the link at fault: to Chosen for an extra mention or merged entities, and otherwise to True.
	// Failing that it is of any partner that there is, and [categorize.None] for a singleton.
	PairType categorize.Type `json:"pair_type"`
	// Chosen is the antecedent that the model chose. Where there is no model, it is the nearest in the response's entity.
	// It is nil if the response has none.
	Chosen *Partner `json:"chosen"`
	// True is the antecedent in the key that the model scored best, or else the nearest. It is nil if the key has none.
	True *Partner `json:"true"`
	// Anaphor is the next mention of the entity, for a mention that has neither antecedent.
	Anaphor *Partner `json:"anaphor,omitempty"`
}

// A Partner is the other end of a mention's link.
type Partner struct {
	Phrase
	PairType categorize.Type `json:"pair_type"`
	// Score is the model's for the link, where "no antecedent" scores 0. It is nil if there is no model, if the model
	// never compared the two, or for a link that it did not choose unless [Options.TrueScores] was set.
	Score *float64 `json:"score"`
}

// Errors yields every error, in the order of the documents and of their text.
func (a *Analysis) Errors() iter.Seq[Error] {
	return func(yield func(Error) bool) {
		for _, d := range a.documents {
			for e := range d.errors() {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// WriteErrors writes a line of JSON for each of [Analysis.Errors].
func (a *Analysis) WriteErrors(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for e := range a.Errors() {
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	return nil
}

// A fault is an error at one of a document's mentions.
type fault struct {
	kind    ErrorKind
	mention int
}

func (d *document) findFaults() (faults []fault) {
	seen := map[part]bool{} // with none for the entities themselves
	for i, m := range d.mentions {
		p := m.part()
		inKey, inResponse, starts := part{p.key, none}, part{none, p.response}, m.shared() && !seen[p]
		for kind, applies := range []bool{ // in the order of errorKinds
			!m.response.exists(), !m.key.exists(), m.shared() && !m.matched(), starts && seen[inKey], starts && seen[inResponse],
		} {
			if applies {
				faults = append(faults, fault{errorKinds[kind], i})
			}
		}
		if starts {
			seen[p], seen[inKey], seen[inResponse] = true, true, true
		}
	}
	return faults
}

func (d *document) errors() iter.Seq[Error] {
	return func(yield func(Error) bool) {
		key, response := d.chains(func(m mention) reading { return m.key }), d.chains(func(m mention) reading { return m.response })
		for _, f := range d.faults {
			if !yield(d.describe(f, key, response)) {
				return
			}
		}
	}
}

func (d *document) describe(f fault, key, response chains) Error {
	m := d.mentions[f.mention]
	own := m.asPredicted().Mention
	e := Error{Key: d.key, Kind: f.kind, Phrase: d.phrase(own), PairType: categorize.None}
	if f.kind == WrongBoundary {
		e.Expected = new(d.phrase(m.key.Mention))
	}

	antecedent := func(other *score.Mention) *Partner {
		if other == nil {
			return nil
		}
		return d.partner(*other, own, d.links.score(*other, own))
	}
	e.Chosen = antecedent(cmp.Or(d.links.choice(m.response), response.previous[f.mention]))
	e.True = antecedent(cmp.Or(d.links.best(own, m.key, key.entityOf), key.previous[f.mention]))
	if next := cmp.Or(response.next[f.mention], key.next[f.mention]); next != nil && e.Chosen == nil && e.True == nil {
		e.Anaphor = d.partner(*next, own, d.links.score(own, *next))
	}

	atFault := e.True
	if f.kind == ExtraMention || f.kind == MergedEntities {
		atFault = e.Chosen
	}
	if p := cmp.Or(atFault, e.Chosen, e.True, e.Anaphor); p != nil {
		e.PairType = p.PairType
	}
	return e
}

func (p passage) partner(other, of score.Mention, linkScore *float64) *Partner {
	return &Partner{p.phrase(other), p.pairType(other, of), linkScore}
}
