package score

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"lingmess/coref/corpus"
)

// A Match is a rule for when a mention of the response is one of the key's. Under every rule a mention has
// one partner at most, and zero mentions are first paired by their dependencies.
type Match string

// The rules of the CorefUD scorer.
const (
	MatchExact   Match = "exact"   // the two have the same words
	MatchPartial Match = "partial" // the response's lies within the key's, and has its head
	MatchHead    Match = "head"    // the two have the same head
)

// An Alignment holds the entities of one document as they are scored, and says which mentions match.
// A mention that one side repeats is there once, and singletons are gone if the options drop them.
type Alignment struct {
	Key, Response [][]Mention
}

// A Mention is a mention in an [Alignment].
type Mention struct {
	corpus.Mention
	// Span runs from its first word to its last. For a mention of empty nodes alone, it is a word next to them.
	Span corpus.Span
	// ID is shared with the mention on the other side that it matches, and with no other.
	ID int
}

// Align matches the mentions of a response with those of its key, as the CorefUD scorer does.
// A nil response has no mentions.
//
// A response without heads, such as a model's clusters, gets them from the key: the head of the key's mention
// of the same words, or else the one in the key's dependency tree. A head that is needed and cannot be had is
// an error. So that a key can be checked first, its own are needed even with no response.
func Align(key, response *corpus.Document, opts Options) (Alignment, error) {
	rule := cmp.Or(opts.Match, MatchExact)
	switch {
	case rule != MatchExact && rule != MatchPartial && rule != MatchHead:
		return Alignment{}, fmt.Errorf("unknown match %q: expected exact, partial or head", rule)
	case key == nil:
		return Alignment{}, errors.New("the key is nil")
	case response == nil:
		response = &corpus.Document{Tokens: key.Tokens}
	}
	if err := checkWords(key, response); err != nil {
		return Alignment{}, err
	}

	keyEntities, responseEntities := key.Entities(), response.Entities()
	if rule != MatchExact {
		if err := checkHeads(keyEntities, key, "key", rule); err != nil {
			return Alignment{}, err
		}
	}
	complete(responseEntities, key, keyEntities)
	complete(keyEntities, response, nil) // for the empty nodes that only the response knows of
	if rule == MatchHead {
		if err := checkHeads(responseEntities, response, "response", rule); err != nil {
			return Alignment{}, err
		}
	}

	scored := func(entities [][]corpus.Mention) [][]*candidate {
		all := mapMentions(entities, func(m corpus.Mention) *candidate { return newCandidate(m, rule) })
		return partition(all, func(c *candidate) identity { return c.identity }, opts.DropSingletons)
	}
	keySide, responseSide := scored(keyEntities), scored(responseEntities)
	match(slices.Concat(keySide...), slices.Concat(responseSide...), rule)
	mention := func(c *candidate) Mention { return c.Mention }
	return Alignment{Key: mapMentions(keySide, mention), Response: mapMentions(responseSide, mention)}, nil
}

func mapMentions[From, To any](entities [][]From, f func(From) To) [][]To {
	mapped := make([][]To, len(entities))
	for i, entity := range entities {
		mapped[i] = make([]To, len(entity))
		for j, m := range entity {
			mapped[i][j] = f(m)
		}
	}
	return mapped
}
