package categorize

import (
	"fmt"
	"slices"
)

// Categorizer gives the types of pairs of spans. It is safe for concurrent use.
type Categorizer struct {
	groups    map[string]int // a pronoun's group, counted from 1
	stopwords map[string]bool
}

// New returns a Categorizer with its own copy of the lexicon.
// It is an error for a word to be empty, or for a pronoun to be in two groups.
func New(lexicon Lexicon) (*Categorizer, error) {
	cat := &Categorizer{groups: map[string]int{}, stopwords: map[string]bool{}}
	for i, pronouns := range lexicon.Pronouns {
		group := i + 1
		for _, word := range pronouns {
			word = lower(word)
			if word == "" {
				return nil, fmt.Errorf("categorize: pronoun group %d holds an empty word", group)
			}
			if earlier, ok := cat.groups[word]; ok && earlier != group {
				return nil, fmt.Errorf("categorize: pronoun %q is in groups %d and %d", word, earlier, group)
			}
			cat.groups[word] = group
		}
	}
	for i, word := range lexicon.Stopwords {
		if word == "" {
			return nil, fmt.Errorf("categorize: stopword %d is empty", i+1)
		}
		cat.stopwords[lower(word)] = true
	}
	return cat, nil
}

// Pair returns T(c,q) for the words of a candidate c and of a later span q.
func (cat *Categorizer) Pair(c, q []string) Type {
	const row, column, k = 1, 0, 2
	return cat.Pairs([][]string{c, q})[row*k+column]
}

// Pairs returns the types of all pairs of k spans, as a k×k matrix in row-major order.
// Element [q*k+c] is T(c,q) where c < q, and [None] elsewhere.
func (cat *Categorizer) Pairs(spans [][]string) []Type {
	k := len(spans)
	sets, vocabulary := cat.wordSets(spans)
	types := slices.Repeat([]Type{None}, k*k)

	// Most pairs share no content word. Their type depends on q only if q is a pronoun or has no
	// content word, so most rows start as a copy of this one.
	usual := make([]Type, k)
	for c := range sets {
		usual[c] = pairType(&sets[c], &wordSet{content: []int32{0}}, 0)
	}
	holders := make([][]int32, vocabulary) // for each word, the spans so far that hold it
	shared := make([]int, k)               // for each c, the number of content words that q has too
	var sharers []int32                    // the c where that is not 0

	for q := range sets {
		row, set := types[q*k:][:q], &sets[q]
		if set.group == 0 && len(set.content) > 0 {
			copy(row, usual)
		} else {
			for c := range row {
				row[c] = pairType(&sets[c], set, 0)
			}
		}
		sharers = sharers[:0]
		for _, word := range set.content {
			for _, c := range holders[word] {
				if shared[c]++; shared[c] == 1 {
					sharers = append(sharers, c)
				}
			}
			holders[word] = append(holders[word], int32(q))
		}
		for _, c := range sharers {
			row[c], shared[c] = pairType(&sets[c], set, shared[c]), 0
		}
	}
	return types
}

// pairType is T(c,q), given the number of content words that the two spans share.
func pairType(c, q *wordSet, shared int) Type {
	switch {
	case c.group != 0 && c.group == q.group:
		return PronounsCompatible
	case c.group != 0 && q.group != 0:
		return PronounsIncompatible
	case c.group != 0 || q.group != 0:
		return EntityPronoun
	case shared == len(c.content) && shared == len(q.content):
		return Match
	case shared == len(c.content) || shared == len(q.content):
		return Contains
	default:
		return Other
	}
}
