package categorize

import "slices"

// wordSet is what the rules need to know of a span.
type wordSet struct {
	content []int32 // the content words' numbers, sorted, without repeats
	sketch  uint64  // bit n%64 for each number n in content; 0 for a pronoun
	group   int     // the pronoun group, or 0
}

// entry is what the lexicon says of a word, with a number that stands for its lower-cased form.
type entry struct {
	number int32
	group  int
	stop   bool
}

// wordSets reads each span once, so that comparing two of them touches no string.
func (cat *Categorizer) wordSets(spans [][]string) []wordSet {
	total := 0
	for _, span := range spans {
		total += len(span)
	}
	entries := make(map[string]entry, len(spans))
	numbers := make([]int32, 0, total)
	sets := make([]wordSet, len(spans))
	for i, span := range spans {
		set, start := &sets[i], len(numbers)
		var first entry
		for j, word := range span {
			e := cat.lookUp(entries, word)
			if j == 0 {
				first, set.group = e, e.group
			} else if e != first {
				set.group = 0
			}
			if !e.stop {
				numbers = append(numbers, e.number)
				set.sketch |= 1 << (e.number % 64)
			}
		}
		slices.Sort(numbers[start:])
		set.content = slices.Compact(numbers[start:])
		if set.group != 0 {
			set.sketch = 0
		}
	}
	return sets
}

// lookUp returns a word's entry, and keeps it in entries under both of its spellings.
func (cat *Categorizer) lookUp(entries map[string]entry, word string) entry {
	if e, ok := entries[word]; ok {
		return e
	}
	lowered := lower(word)
	e, ok := entries[lowered]
	if !ok {
		e = entry{number: int32(len(entries)), group: cat.groups[lowered], stop: cat.stopwords[lowered]}
		entries[lowered] = e
	}
	entries[word] = e
	return e
}

// unrelated is a quick test that settles most pairs as [Other]: neither span is a pronoun, and
// each has a content word that the other lacks. A false result says nothing.
func unrelated(c, q *wordSet) bool {
	return c.sketch&^q.sketch != 0 && q.sketch&^c.sketch != 0
}

// includes reports whether every content word of other is one of s.
func (s *wordSet) includes(other *wordSet) bool {
	wanted := other.content
	for _, number := range s.content {
		if len(wanted) == 0 || number > wanted[0] {
			break
		}
		if number == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}
