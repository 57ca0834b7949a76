package main

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"lingmess/coref/corpus"
)

// Plain text seldom names two people just before a pronoun, so a small model learns to take the first person that it
// sees. Recasting puts new people in the place of some pronouns, for the teacher to label.

// recastTexts has about so many words of sentences with an object, and as many of passages with a newcomer.
func recastTexts(genres map[string][]*corpus.Document, cast people, words int, random *rand.Rand) []*corpus.Document {
	var objects, newcomers []*corpus.Document
	for _, genre := range slices.Sorted(maps.Keys(genres)) {
		for _, doc := range genres[genre] {
			starts := []int{0}
			for i, length := range doc.Sentences {
				starts = append(starts, starts[i]+length)
			}
			for i := 1; i < len(starts) && doc.Speakers == nil; i++ {
				objects = append(objects, cast.beforeAnObject(excerpt(doc, starts[i-1], starts[i]), random))
				if i+3 < len(starts) {
					newcomers = append(newcomers, cast.withNewcomer(excerpt(doc, starts[i-1], starts[i+3]), starts[i+1]-starts[i-1], random))
				}
			}
		}
	}
	sample := func(docs []*corpus.Document) []*corpus.Document {
		docs = slices.DeleteFunc(docs, func(doc *corpus.Document) bool { return doc == nil })
		random.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
		return firstWords(docs, words)
	}
	return slices.Concat(sample(objects), sample(newcomers))
}

// beforeAnObject recasts a sentence that has "him" or "her" as an object: its first subject, and its first object if
// another follows. It is nil for any other sentence, and if nobody is then named before the last object.
func (p people) beforeAnObject(sentence *corpus.Document, random *rand.Rand) *corpus.Document {
	var objects, places []int
	for i, word := range sentence.Tokens {
		if next := sentence.Tokens[min(i+1, len(sentence.Tokens)-1)]; word == "him" || word == "her" && endsObject(next) {
			objects = append(objects, i)
		}
	}
	if len(objects) == 0 || len(sentence.Tokens) > mostPassageWords {
		return nil
	}
	if subject := slices.IndexFunc(sentence.Tokens[:objects[0]], isHeOrShe); subject >= 0 {
		places = append(places, subject)
	}
	if len(objects) > 1 {
		places = append(places, objects[0])
	}
	isPerson := func(word string) bool { return p.names.genders[word] != unknown || slices.Contains(p.nouns, word) }
	if len(objects) == 1 && !slices.ContainsFunc(sentence.Tokens[:objects[0]], isPerson) {
		return nil
	}
	return p.recast(sentence, places, random)
}

func endsObject(next string) bool {
	return strings.Contains(".,;:!?", next) || slices.Contains(afterObjects, next)
}

// recast puts a first name of the pronoun's gender, or a noun such as "the clerk", at each of some rising places.
func (p people) recast(passage *corpus.Document, places []int, random *rand.Rand) *corpus.Document {
	words := slices.Clone(passage.Tokens)
	for _, at := range slices.Backward(places) {
		person := []string{p.nameFor(words[at], random)}
		if random.IntN(2) == 0 {
			person = []string{"the", p.nouns[random.IntN(len(p.nouns))]}
		}
		if words[at] != strings.ToLower(words[at]) {
			person[0] = capitalised(person[0])
		}
		words = slices.Replace(words, at, at+1, person...)
	}
	return &corpus.Document{Key: passage.Key + " recast", Tokens: words}
}

// withNewcomer gives each half of a passage a person of its own, whose name takes the place of the half's opening "he"
// or "she", and is labelled with that pronoun's next use. It is nil unless both halves have these.
func (p people) withNewcomer(passage *corpus.Document, half int, random *rand.Rand) *corpus.Document {
	const opening = 5
	doc := &corpus.Document{Key: passage.Key + " newcomer", Tokens: slices.Clone(passage.Tokens)}
	for _, part := range [][2]int{{0, half}, {half, len(doc.Tokens)}} {
		from, words := part[0], doc.Tokens[part[0]:part[1]]
		at := slices.IndexFunc(words, isThirdPerson)
		if at < 0 || at >= opening || !isHeOrShe(words[at]) || len(words) > mostPassageWords {
			return nil
		}
		next := at + 1 + slices.IndexFunc(words[at+1:], func(word string) bool { return strings.EqualFold(word, words[at]) })
		name := p.nameFor(words[at], random)
		if next == at || slices.Contains(doc.Tokens, name) {
			return nil
		}
		words[at] = name
		doc.Clusters = append(doc.Clusters, []corpus.Span{{from + at, from + at}, {from + next, from + next}})
	}
	takeInPossessives(doc)
	markPartial(doc)
	return doc
}

func (p people) nameFor(pronoun string, random *rand.Rand) string {
	names := p.names.byGender[pronounGenders[strings.ToLower(pronoun)]]
	return names[random.IntN(len(names))]
}
