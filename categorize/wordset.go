package categorize

import "slices"

// wordSet is what the rules need to know of a span.
type wordSet struct {
	content []int32 // the content words' numbers, sorted, without repeats
	group   int     // the pronoun group, or 0
}

// entry is what the lexicon says of a word, with a number that stands for its lower-cased form.
type entry struct {
	number int32
	group  int
	stop   bool
}

// wordSets reads each span once, so that comparing two of them touches no string.
// Every word's number is below vocabulary.
func (cat *Categorizer) wordSets(spans [][]string) (sets []wordSet, vocabulary int) {
	total := 0
	for _, span := range spans {
		total += len(span)
	}
	entries := make(map[string]entry, len(spans))
	numbers := make([]int32, 0, total)
	sets = make([]wordSet, len(spans))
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
			}
		}
		slices.Sort(numbers[start:])
		set.content = slices.Compact(numbers[start:])
	}
	return sets, len(entries)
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
