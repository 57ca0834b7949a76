package main

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"lingmess/coref/corpus"
)

type gender int

const (
	unknown gender = iota
	feminine
	masculine
)

func (g gender) opposite() gender { return [...]gender{unknown, masculine, feminine}[g] }

var pronounGenders = map[string]gender{
	"she": feminine, "her": feminine, "hers": feminine, "herself": feminine,
	"he": masculine, "him": masculine, "his": masculine, "himself": masculine,
}

type pronounForms struct{ subject, object, possessive string }

var pronounsOf = map[gender]pronounForms{feminine: {"she", "her", "her"}, masculine: {"he", "him", "his"}}

// people are the ways to name a person that labelled documents show.
type people struct {
	names     firstNames
	fullNames map[gender][][]string
	nouns     []string // of no gender, sorted
}

func learnPeople(docs []*corpus.Document) people {
	return people{learnFirstNames(docs), learnFullNames(docs), slices.Sorted(maps.Keys(learnPersonNouns(docs)))}
}

// genderOf is that of an entity's pronouns, if they agree.
func genderOf(doc *corpus.Document, entity []corpus.Span) (found gender) {
	for _, mention := range entity {
		g := pronounGenders[strings.ToLower(doc.Tokens[mention[0]])]
		if mention[0] != mention[1] || g == unknown {
			continue
		}
		if found == g.opposite() {
			return unknown
		}
		found = g
	}
	return found
}

var afterNames = strings.Fields(", ( 's ’s")

// firstNamesIn lists the first words of the full names, such as "Ada Byrne", that a document calls "she" or "he".
func firstNamesIn(doc *corpus.Document) map[string]gender {
	names := map[string]gender{}
	for _, entity := range doc.Clusters {
		g := genderOf(doc, entity)
		for _, mention := range entity {
			words := doc.Tokens[mention[0] : mention[1]+1]
			if end := slices.IndexFunc(words, func(word string) bool { return slices.Contains(afterNames, word) }); end >= 0 {
				words = words[:end]
			}
			if g != unknown && (len(words) == 2 || len(words) == 3) && isNameWord(words[0]) && isNameWord(words[len(words)-1]) {
				names[words[0]] = g
			}
		}
	}
	return names
}

// surnamesIn lists the words that end a run of capitalised words in some mention.
func surnamesIn(doc *corpus.Document, names firstNames) map[string]bool {
	surnames := map[string]bool{}
	for _, mention := range slices.Concat(doc.Clusters...) {
		words := doc.Tokens[mention[0] : mention[1]+1]
		for i := 1; i < len(words); i++ {
			before := words[i-1]
			isTitle := names.plain[before] || counterparts[strings.ToLower(before)] != ""
			if isNameWord(before) && !isTitle && (i+1 == len(words) || !isNameWord(words[i+1])) {
				surnames[words[i]] = true
			}
		}
	}
	return surnames
}

func isNameWord(word string) bool {
	return len(word) > 2 && unicode.IsUpper(rune(word[0])) && !strings.ContainsFunc(word[1:], func(r rune) bool { return r < 'a' || r > 'z' })
}

// firstNames are learned from labelled documents.
type firstNames struct {
	genders  map[string]gender
	byGender map[gender][]string
	plain    map[string]bool // words that only look like first names, as "Judge" and "Brazilian" do
}

// learnFirstNames keeps the names that have one gender nine times in ten.
func learnFirstNames(docs []*corpus.Document) firstNames {
	names := firstNames{map[string]gender{}, map[gender][]string{}, map[string]bool{}}
	counts, words := map[string][3]int{}, map[string]int{} // both in documents
	for _, doc := range docs {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(doc.Tokens))) {
			words[word]++
		}
		for name, g := range firstNamesIn(doc) {
			count := counts[name]
			count[g]++
			counts[name] = count
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		lower := strings.ToLower(name)
		seldomFirst := 15*(counts[name][feminine]+counts[name][masculine]) < words[name]
		names.plain[name] = 10*words[lower] > words[name] || counterparts[lower] != "" || seldomFirst && words[name] > 100
		for _, g := range []gender{feminine, masculine} {
			if !names.plain[name] && !seldomFirst && counts[name][g] > 9*counts[name][g.opposite()] {
				names.genders[name], names.byGender[g] = g, append(names.byGender[g], name)
			}
		}
	}
	return names
}
