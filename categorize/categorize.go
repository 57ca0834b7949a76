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
	sets := cat.wordSets([][]string{c, q})
	return pairType(&sets[0], &sets[1])
}

// Pairs returns the types of all pairs of k spans, as a k×k matrix in row-major order.
// Element [q*k+c] is T(c,q) where c < q, and [None] elsewhere.
func (cat *Categorizer) Pairs(spans [][]string) []Type {
	k := len(spans)
	sets := cat.wordSets(spans)
	types := slices.Repeat([]Type{None}, k*k)
	for q := range sets {
		row := types[q*k:][:q]
		for c := range row {
			if unrelated(&sets[c], &sets[q]) {
				row[c] = Other
			} else {
				row[c] = pairType(&sets[c], &sets[q])
			}
		}
	}
	return types
}

func pairType(c, q *wordSet) Type {
	switch {
	case c.group != 0 && c.group == q.group:
		return PronounsCompatible
	case c.group != 0 && q.group != 0:
		return PronounsIncompatible
	case c.group != 0 || q.group != 0:
		return EntityPronoun
	case slices.Equal(c.content, q.content):
		return Match
	case c.includes(q) || q.includes(c):
		return Contains
	default:
		return Other
	}
}
