package main

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/words"
)

// genreShares weigh the files of plain text, by words. The rest of the words go to short passages from all of them.
var genreShares = map[string]float64{
	"wikipedia-short": 0.17, "wikipedia-long": 0.06, "wikinews": 0.12, "fiction": 0.13, "masc": 0.09,
	"textbook": 0.05, "government": 0.04, "science": 0.03, "policies": 0.03, "meetings": 0.03,
}

// The shares of the two kinds of passage.
const (
	nounPassageShare  = 0.17 // "he" or "she" after a noun for a person
	otherPassageShare = 0.08
)

const mostPassageWords = 50

// readTexts reads the plain texts in words, by genre.
func readTexts(data string) (map[string][]*corpus.Document, error) {
	genres := map[string][]*corpus.Document{}
	for genre := range genreShares {
		docs, err := corpus.ReadAll(filepath.Join(data, "text", genre+".jsonl.gz"))
		if err != nil {
			return nil, err
		}
		for _, doc := range docs {
			if !strings.Contains(doc.Text, "</") { // Some are XML.
				genres[genre] = append(genres[genre], inWords(doc, genre == "meetings"))
			}
		}
	}
	return genres, nil
}

func inWords(doc *corpus.Document, hasTurns bool) *corpus.Document {
	split := &corpus.Document{Key: doc.Key}
	for line := range strings.Lines(doc.Text) {
		speaker, said, isTurn := strings.Cut(line, ": ")
		if !hasTurns || !isTurn {
			speaker, said = "", line
		}
		places := words.Split(said)
		split.Tokens, split.Sentences = append(split.Tokens, words.Texts(said, places)...), append(split.Sentences, words.Sentences(said, places)...)
		if hasTurns {
			split.Speakers = append(split.Speakers, slices.Repeat([]string{speaker}, len(places))...)
		}
	}
	return split
}

// excerpt is a document's words from one to before another, under a key that says so.
func excerpt(doc *corpus.Document, from, to int) *corpus.Document {
	part := &corpus.Document{Key: fmt.Sprintf("%s %d %d", doc.Key, from, to), Tokens: doc.Tokens[from:to]}
	if doc.Speakers != nil {
		part.Speakers = doc.Speakers[from:to]
	}
	return part
}

// chooseTexts orders documents and passages so that any beginning of the list has each kind in its share.
func chooseTexts(genres map[string][]*corpus.Document, personNouns []string) []*corpus.Document {
	random, places := rand.New(rand.NewPCG(2, 2)), map[*corpus.Document]float64{}
	var all, withNouns, others []*corpus.Document
	spread := func(docs []*corpus.Document, share float64) {
		random.Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
		count := 0
		for _, doc := range docs {
			places[doc], count, all = float64(count)/share, count+len(doc.Tokens), append(all, doc)
		}
	}
	for _, genre := range slices.Sorted(maps.Keys(genres)) {
		var whole []*corpus.Document
		rates := map[string]float64{}
		for _, doc := range genres[genre] {
			whole = append(whole, excerpt(doc, 0, len(doc.Tokens)))
			rates[whole[len(whole)-1].Key] = pronounRate(doc)
			for _, passage := range passagesOf(doc) {
				if hasNounThenPronoun(passage.Tokens, personNouns) {
					withNouns = append(withNouns, passage)
				} else {
					others = append(others, passage)
				}
			}
		}
		slices.SortStableFunc(whole, func(a, b *corpus.Document) int { return cmp.Compare(rates[b.Key], rates[a.Key]) })
		spread(whole[:len(whole)*2/3], genreShares[genre])
	}
	spread(withNouns, nounPassageShare)
	spread(others, otherPassageShare)
	slices.SortStableFunc(all, func(a, b *corpus.Document) int { return cmp.Compare(places[a], places[b]) })
	return all
}

var otherThirdPersons = strings.Fields("it its they them their")

func isThirdPerson(word string) bool {
	word = strings.ToLower(word)
	return pronounGenders[word] != unknown || slices.Contains(otherThirdPersons, word)
}

func pronounRate(doc *corpus.Document) float64 {
	count := 0
	for _, word := range doc.Tokens {
		if isThirdPerson(word) {
			count++
		}
	}
	return float64(count) / float64(max(1, len(doc.Tokens)))
}

// passagesOf lists the runs of one or two sentences that stand alone: they have a pronoun, but do not open with one.
// Users' texts are often that short, and the corpora's never.
func passagesOf(doc *corpus.Document) (passages []*corpus.Document) {
	const opening = 4
	for i, from := 0, 0; i < len(doc.Sentences) && doc.Speakers == nil; i++ {
		to := from + doc.Sentences[i]
		if !slices.ContainsFunc(doc.Tokens[from:to], isThirdPerson) && i+1 < len(doc.Sentences) && doc.Tokens[to-1] == "." {
			if next := doc.Tokens[to : to+doc.Sentences[i+1]]; slices.ContainsFunc(next, isThirdPerson) {
				i, to = i+1, to+len(next)
			}
		}
		if to-from <= mostPassageWords && slices.IndexFunc(doc.Tokens[from:to], isThirdPerson) >= min(opening, (to-from)/3) {
			passages = append(passages, excerpt(doc, from, to))
		}
		from = to
	}
	return passages
}

func hasNounThenPronoun(words []string, personNouns []string) bool {
	pronoun := slices.IndexFunc(words, func(word string) bool { return pronounGenders[strings.ToLower(word)] != unknown })
	return pronoun > 0 && slices.ContainsFunc(words[:pronoun], func(word string) bool { return slices.Contains(personNouns, word) })
}

// learnPersonNouns collects the common nouns of no gender that labelled documents mostly use for a "he" or a "she".
func learnPersonNouns(docs []*corpus.Document) map[string]bool {
	people, things := map[string]int{}, map[string]int{}
	for _, doc := range docs {
		for _, entity := range doc.Clusters {
			counts := people
			if genderOf(doc, entity) == unknown {
				counts = things
				if !slices.ContainsFunc(entity, func(m corpus.Span) bool { return strings.EqualFold(doc.Tokens[m[0]], "it") }) {
					continue
				}
			}
			for _, mention := range entity {
				if words := doc.Tokens[mention[0] : mention[1]+1]; len(words) > 1 && slices.Contains(articles, strings.ToLower(words[0])) {
					counts[words[lexicon.English().Head(words)]]++
				}
			}
		}
	}
	nouns := map[string]bool{}
	for noun, count := range people {
		gendered := counterparts[noun] != "" || endsIn(noun, "man", "boy", "girl", "ess")
		if count >= 4 && count > 4*things[noun] && len(noun) > 3 && noun == strings.ToLower(noun) && !gendered {
			nouns[noun] = true
		}
	}
	return nouns
}

func endsIn(word string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}
