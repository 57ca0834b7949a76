package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/internal/text/words"
)

// A schema is a row of WinoGrande: a sentence with a blank, "_", that stands for one of two options.
type schema struct {
	ID       string `json:"qID"`
	Sentence string `json:"sentence"`
	Option1  string `json:"option1"`
	Option2  string `json:"option2"`
	Answer   string `json:"answer"`
}

func readSchemas(path string) (schemas []schema, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var s schema
		if err := decoder.Decode(&s); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(schemas)+1, err)
		}
		schemas = append(schemas, s)
	}
	return schemas, nil
}

// withPronouns puts a pronoun in each blank that can take one. The two people of a sentence are women as often as men, and
// get new names or nouns such as "the clerk", so that neither a name nor a stereotype gives the answer away.
func withPronouns(schemas []schema, people people, random *rand.Rand) (docs []*corpus.Document) {
	for _, s := range schemas {
		doc, g := s.document(people.names)
		if doc == nil {
			continue
		}
		if g != unknown {
			if random.IntN(2) == 0 {
				doc, g = swapGenders(doc, people.names, random), g.opposite()
			}
			choices, article := people.names.byGender[g], []string(nil)
			if random.IntN(2) == 0 {
				choices, article = people.nouns, []string{"the"}
			}
			order := random.Perm(len(choices))
			doc = renamed(doc, func(entity int) []string { return append(slices.Clip(article), choices[order[entity]]) })
		}
		docs = append(docs, doc)
	}
	return docs
}

var (
	beforeSubjects = strings.Fields(", ; . ! - and as although because but if since so that then though thought until when whereas while yet now later")
	articles       = strings.Fields("the a an")
	determiners    = append(strings.Fields("my his her their our your some"), articles...)
	pluralVerbs    = strings.Fields("are were have do")
	singularVerbs  = strings.Fields("is was has does")
)

// document returns nil unless both options stand before the blank, and the pronoun's form is certain. The gender is
// unknown for things.
func (s schema) document(names firstNames) (doc *corpus.Document, g gender) {
	split := func(text string) []string { return words.Texts(text, words.Split(text)) }
	options := []string{s.Option1, s.Option2}
	if s.Answer == "2" {
		slices.Reverse(options)
	}
	left, right, _ := strings.Cut(s.Sentence, "_")
	before, after := split(left), split(strings.Replace(right, "’", "'", 1))
	if len(before) < 2 || len(after) == 0 {
		return nil, unknown
	}
	ofPeople := !strings.EqualFold(before[len(before)-1], "the")
	pronoun := ""
	if ofPeople {
		g = max(names.genders[options[0]], names.genders[options[1]]) // They have the same one.
		pronoun, after = personalPronoun(g, before[len(before)-1], after)
	} else if before = before[:len(before)-1]; slices.Contains(beforeSubjects, strings.ToLower(before[len(before)-1])) {
		pronoun = thingPronoun(options[0], after[0])
	}
	if pronoun == "" {
		return nil, unknown
	}
	if strings.Contains(".!?", before[len(before)-1]) {
		pronoun = capitalised(pronoun)
	}

	doc = &corpus.Document{Key: "winogrande " + s.ID, Tokens: slices.Concat(before, []string{pronoun}, after)}
	for _, option := range options {
		mentions := mentionsOf(split(option), doc.Tokens)
		if len(mentions) == 0 || mentions[0][1] >= len(before) || !ofPeople && len(mentions) > 1 || ofPeople && mentions[0][0] != mentions[0][1] {
			return nil, unknown
		}
		doc.Clusters = append(doc.Clusters, mentions)
	}
	if a, b := doc.Clusters[0][0], doc.Clusters[1][0]; a[0] <= b[1] && b[0] <= a[1] {
		return nil, unknown
	}
	doc.Clusters[0] = append(doc.Clusters[0], corpus.Span{len(before), len(before)})
	takeInPossessives(doc)
	markPartial(doc)
	return doc, g
}

// personalPronoun returns the pronoun, or "", and the words that are left after it.
func personalPronoun(g gender, previous string, after []string) (string, []string) {
	forms := pronounsOf[g]
	switch {
	case after[0] == "'s":
		return forms.possessive, after[1:]
	case slices.Contains(beforeSubjects, strings.ToLower(previous)):
		return forms.subject, after
	case after[0] == ".":
		return forms.object, after
	default:
		return "", after
	}
}

// thingPronoun is for a subject. It is "" before a word that may be part of the noun phrase, as in "the _ one".
func thingPronoun(option, next string) string {
	isVerb := strings.HasSuffix(next, "ed") || slices.Contains([]string{"had", "did", "would", "could", "will", "can", "made", "took", "felt"}, next)
	switch {
	case slices.Contains(pluralVerbs, next), isVerb && looksPlural(option):
		return "they"
	case slices.Contains(singularVerbs, next), isVerb:
		return "it"
	default:
		return ""
	}
}

func looksPlural(noun string) bool {
	return strings.HasSuffix(noun, "s") && !endsIn(noun, "ss", "us", "is", "ics")
}

// mentionsOf finds a phrase among words, each time with the determiner before it.
func mentionsOf(phrase, words []string) (mentions []corpus.Span) {
	for i := 0; len(phrase) > 0 && i+len(phrase) <= len(words); i++ {
		if slices.EqualFunc(words[i:i+len(phrase)], phrase, strings.EqualFold) {
			mention := corpus.Span{i, i + len(phrase) - 1}
			if i > 0 && slices.Contains(determiners, strings.ToLower(words[i-1])) {
				mention[0]--
			}
			mentions = append(mentions, mention)
		}
	}
	return mentions
}

// renamed returns a copy of a document in which each entity's name, of one word, is replaced.
func renamed(doc *corpus.Document, nameOf func(entity int) []string) *corpus.Document {
	nameAt := map[int][]string{}
	for entity, cluster := range doc.Clusters {
		for _, mention := range cluster {
			if !isThirdPerson(doc.Tokens[mention[0]]) {
				nameAt[mention[0]] = nameOf(entity)
			}
		}
	}
	changed, starts := &corpus.Document{Key: doc.Key, Fields: doc.Fields}, make([]int, len(doc.Tokens)+1)
	for i, word := range doc.Tokens {
		words := nameAt[i]
		if words == nil {
			words = []string{word}
		} else if i == 0 || strings.Contains(".!?", doc.Tokens[i-1]) {
			words[0] = capitalised(words[0])
		}
		changed.Tokens = append(changed.Tokens, words...)
		starts[i+1] = len(changed.Tokens)
	}
	for _, cluster := range doc.Clusters {
		var moved []corpus.Span
		for _, mention := range cluster {
			moved = append(moved, corpus.Span{starts[mention[0]], starts[mention[1]+1] - 1})
		}
		changed.Clusters = append(changed.Clusters, moved)
	}
	return changed
}
