package evaluate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lingmess/coref/score"
)

// A Comparison says by how much one response scores above another on the same documents, and how far that could be chance.
// The measure is CoNLL F1, GAP's F1 or WinoBias's accuracy, from 0 to 1.
type Comparison struct {
	Other      float64 `json:"other"`      // the other's score
	Difference float64 `json:"difference"` // this one's, less that
	// Low and High bound the 95% interval of the difference, by a paired bootstrap over documents.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// P is the two-sided p-value of there being no difference.
	P float64 `json:"p"`
	// Gained are the true links that only this response has, and Lost those that only the other has.
	Gained []Link `json:"gained"`
	Lost   []Link `json:"lost"`
}

// A Link is a mention of the key that a response has put with an earlier mention of its true entity.
// These are the links that MUC counts.
type Link struct {
	Key string `json:"doc_key"`
	Phrase
	Antecedent Partner `json:"antecedent"` // the nearest such mention, without a score
}

var errOtherKey = errors.New("the two were not scored against the same key")

// Against compares a with another response to the same key. The same two always give the same result.
func (a *Analysis) Against(ctx context.Context, other *Analysis) (*Comparison, error) {
	if other == nil || len(a.documents) == 0 || len(other.documents) != len(a.documents) {
		return nil, errOtherKey
	}
	gained, lost := []Link{}, []Link{}
	for i, d := range a.documents {
		mentions, own := d.trueLinks()
		otherMentions, others := other.documents[i].trueLinks()
		sameSpan := func(a, b score.Mention) bool { return a.Span == b.Span }
		if !slices.Equal(d.words, other.documents[i].words) || !slices.EqualFunc(mentions, otherMentions, sameSpan) {
			return nil, fmt.Errorf("%w: they differ in document %q", errOtherKey, d.key)
		}
		for j, m := range mentions {
			if own[j] != none && others[j] == none {
				gained = append(gained, d.link(d.key, mentions[own[j]], m))
			} else if own[j] == none && others[j] != none {
				lost = append(lost, d.link(d.key, mentions[others[j]], m))
			}
		}
	}
	c, err := bootstrap(ctx, len(a.documents), a.conllOf, other.conllOf)
	if err != nil {
		return nil, err
	}
	c.Gained, c.Lost = gained, lost
	return c, nil
}

func (a *Analysis) conllOf(sample []int) float64 {
	var sum score.Scorer
	for _, i := range sample {
		sum.Merge(&a.documents[i].counts)
	}
	return sum.Result().CoNLL
}

// trueLinks returns the key's mentions, and for each the index of the nearest true antecedent that the response puts
// with it, or none.
func (d *document) trueLinks() (mentions []score.Mention, antecedents []int) {
	latest := map[part]int{}
	for _, m := range d.mentions {
		if !m.key.exists() {
			continue
		}
		antecedent, ok := latest[m.part()]
		if !ok || !m.matched() {
			antecedent = none
		}
		if m.matched() {
			latest[m.part()] = len(mentions)
		}
		mentions, antecedents = append(mentions, m.key.Mention), append(antecedents, antecedent)
	}
	return mentions, antecedents
}

func (p passage) link(key string, antecedent, m score.Mention) Link {
	return Link{key, p.phrase(m), *p.partner(antecedent, m, nil)}
}
