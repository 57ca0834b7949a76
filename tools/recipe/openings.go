package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"lingmess/coref/corpus"
)

// Users' texts often start with a full name, and labelled ones hardly ever do. A model that has seen none may take
// a rare first name and surname there for two people.

// learnFullNames lists, by gender, the names of two words that labelled documents call "she" or "he".
func learnFullNames(docs []*corpus.Document) map[gender][][]string {
	names := map[gender][][]string{}
	for _, doc := range docs {
		for _, entity := range doc.Clusters {
			words, g := doc.Tokens[entity[0][0]:entity[0][1]+1], genderOf(doc, entity)
			if len(words) == 2 && isNameWord(words[0]) && isNameWord(words[1]) && counterparts[strings.ToLower(words[0])] == "" {
				names[g] = append(names[g], words)
			}
		}
	}
	return names
}

// openings are the documents' passages whose first or second word is "he" or "she", with a full name in its place.
func openings(docs []*corpus.Document, names map[gender][][]string, random *rand.Rand) (passages []*corpus.Document) {
	for _, doc := range docs {
		from := 0
		for i, length := range doc.Sentences {
			to := from + length
			for _, next := range doc.Sentences[i+1:] {
				if to+next-from > mostPassageWords {
					break
				}
				to += next
			}
			if at := slices.IndexFunc(doc.Tokens[from:from+min(length, 2)], isHeOrShe); at >= 0 {
				choices := names[pronounGenders[strings.ToLower(doc.Tokens[from+at])]]
				if passage := opening(doc, from, from+at, to, choices[random.IntN(len(choices))], random.IntN(2) == 0); passage != nil {
					passages = append(passages, passage)
				}
			}
			from += length
		}
	}
	return passages
}

func isHeOrShe(word string) bool {
	return strings.EqualFold(word, "he") || strings.EqualFold(word, "she")
}

// opening is the words [from, to), with a name of two words in the place of the pronoun at at, and perhaps the surname
// in that of its next use. It is nil if the passage has another name for that person, or if the pronoun has no label.
func opening(doc *corpus.Document, from, at, to int, name []string, withSurname bool) *corpus.Document {
	passage := &corpus.Document{Key: fmt.Sprintf("%s %d opening", doc.Key, from), Tokens: slices.Concat(doc.Tokens[from:at], name, doc.Tokens[at+1:to])}
	isLabelled := false
	for entity, cluster := range doc.Clusters {
		var moved []corpus.Span
		isNamed := slices.Contains(cluster, corpus.Span{at, at})
		for _, mention := range cluster {
			if mention[0] < from || mention[1] >= to {
				continue
			}
			span, words := corpus.Span{mention[0] - from, mention[1] - from}, doc.Tokens[mention[0]:mention[1]+1]
			if mention[0] > at {
				span[0]++
			}
			if mention[1] >= at {
				span[1]++
			}
			isPronoun := len(words) == 1 && pronounGenders[strings.ToLower(words[0])] != unknown
			switch {
			case isNamed && !isPronoun && slices.ContainsFunc(words, isNameWord):
				return nil
			case isNamed && isPronoun && withSurname && mention[0] > at && isHeOrShe(words[0]):
				passage.Tokens[span[0]], withSurname = name[1], false
			}
			moved = append(moved, span)
		}
		if isLabelled = isLabelled || isNamed; moved != nil {
			passage.Clusters, passage.Types = append(passage.Clusters, moved), append(passage.Types, doc.Types[entity])
		}
	}
	if !isLabelled {
		return nil
	}
	return passage
}
