// Package distill labels documents with a teacher's probabilities, for a student to learn from. They say more than the
// teacher's clusters do: which links it doubts, and what else it thought of.
package distill

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/internal/model/scoring"
)

// Field is the JSON field of a document that holds its [Labels].
const Field = "probabilities"

// Labels are a teacher's spans, in the order of the text. Any other span is no mention.
type Labels []Label

// A Label is what a teacher thinks of a run of words.
type Label struct {
	Words   corpus.Span
	Entity  int     // the one that it most likely belongs to
	Mention float64 // the probability that it is a mention
	Links   []Link  // What they leave of 1 is the probability that it has no antecedent.

	entityType scoring.TypeGuess // It is not written: only each cluster's type is.
}

// A Link is the probability that a span's antecedent is some earlier span of an entity.
type Link struct {
	Entity      int
	Probability float64
}

// MarshalJSON writes [first, last, entity, mention, entity, probability, …], with probabilities in percent.
func (s Label) MarshalJSON() ([]byte, error) {
	percent := func(p float64) int { return int(math.Round(100 * p)) }
	numbers := []int{s.Words[0], s.Words[1], s.Entity, percent(s.Mention)}
	for _, link := range s.Links {
		numbers = append(numbers, link.Entity, percent(link.Probability))
	}
	return json.Marshal(numbers)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Label) UnmarshalJSON(data []byte) error {
	var numbers []int
	if err := json.Unmarshal(data, &numbers); err != nil {
		return err
	}
	if len(numbers) < 4 || len(numbers)%2 != 0 || slices.Min(numbers) < 0 {
		return fmt.Errorf("%s is not [first, last, entity, percent] and then pairs of an entity and a percentage", data)
	}
	*s = Label{Words: corpus.Span(numbers[:2]), Entity: numbers[2], Mention: float64(numbers[3]) / 100}
	linked := 0
	for pair := range slices.Chunk(numbers[4:], 2) {
		s.Links, linked = append(s.Links, Link{pair[0], float64(pair[1]) / 100}), linked+min(pair[1], 1000)
	}
	if s.Mention > 1 || linked > 100+len(s.Links) { // Each may have been rounded up.
		return fmt.Errorf("%s has probabilities of over 100 percent", data)
	}
	return nil
}

// Of returns a document's labels, or nil if it has none.
func Of(doc *corpus.Document) (labels Labels, err error) {
	if doc.Fields[Field] == nil {
		return nil, nil
	}
	err = json.Unmarshal(doc.Fields[Field], &labels)
	if slices.ContainsFunc(labels, func(s Label) bool { return s.Words[0] > s.Words[1] || s.Words[1] >= len(doc.Tokens) }) {
		err = errors.Join(err, fmt.Errorf("a span is outside the document's %d words", len(doc.Tokens)))
	}
	if err != nil {
		return nil, fmt.Errorf("the field %q: %w", Field, err)
	}
	return labels, nil
}

// apply returns a copy of a document's words with these labels, and with the likely mentions as its clusters.
func (l Labels) apply(doc *corpus.Document) (*corpus.Document, error) {
	field, err := json.Marshal(append(Labels{}, l...))
	labelled := &corpus.Document{
		Key: doc.Key, Place: doc.Place, Tokens: doc.Tokens, Speakers: doc.Speakers,
		Clusters: [][]corpus.Span{}, Fields: map[string]json.RawMessage{Field: field},
	}
	places, guesses := map[int]int{}, [][]scoring.TypeGuess(nil) // by cluster
	for _, span := range l {
		if span.Mention < 0.5 {
			continue
		}
		place, seen := places[span.Entity]
		if !seen {
			place, labelled.Clusters, guesses = len(labelled.Clusters), append(labelled.Clusters, nil), append(guesses, nil)
		}
		places[span.Entity] = place
		labelled.Clusters[place], guesses[place] = append(labelled.Clusters[place], span.Words), append(guesses[place], span.entityType)
	}
	for _, ofCluster := range guesses {
		if entityType := scoring.EntityType(ofCluster); entityType != "" { // A teacher has a type for all or for none.
			labelled.Types = append(labelled.Types, entityType)
		}
	}
	return labelled, err
}

// join appends the labels of a later window, whose entities are all new.
func (l Labels) join(later Labels) Labels {
	offset := len(l) // No entity has so high a number.
	for _, span := range later {
		span.Entity += offset
		for i := range span.Links {
			span.Links[i].Entity += offset
		}
		l = append(l, span)
	}
	return l
}

// Around returns a copy of a document that keeps its own labels, and has a teacher's probabilities around them.
func Around(doc, taught *corpus.Document) *corpus.Document {
	both := *doc
	both.Fields = maps.Clone(taught.Fields)
	maps.Copy(both.Fields, doc.Fields)
	return &both
}
