package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"lingmess/coref/corpus"
	"lingmess/internal/text/mention"
)

// No corpus has a run of questions whose topic changes, as a chatbot meets them. These are made from patterns, which are
// model-written, and from the entities of labelled documents. In a pattern X is the topic and Y something else; {be} and
// {do} agree with the topic, and {it}, {it.} and {its} are its pronoun as subject, object and possessive.
var (
	openers = patterns(`Tell me about X . | What do you know about X ? | I 'd like to learn about X . | Describe X . | What about X ? |
		Now tell me more about X . | Why {be} X important ? | What is the history of X ? | How about X ? | Can you give me an overview of X ? |
		I have a question about X . | What is known about X ? | Let 's talk about X . | What {be} X known for ? | Okay , and X ? |
		What are some facts about X ? | Thanks . I am also interested in X . | Where {do} X come from ? | What is special about X ?`)
	thingOpeners = patterns(`What {be} X ? | What {be} X ? | What {be} X ? | How {do} X work ? | What causes X ? | What {be} X used for ? |
		What are the benefits of X ? | What are the different kinds of X ? | Explain X . | How much {do} X cost ? | Where can I find X ?`)
	personOpeners = patterns(`Who {be} X ? | Who {be} X ? | What did X do ? | When was X born ?`)

	followUps = patterns(`Why {be} {it} famous ? | Where {be} {it} from ? | What is {its} background ? | Tell me more about {it.} . |
		How old {be} {it} ? | What do critics say about {it.} ? | What was {its} impact on society ? | How did {it} change over time ? |
		What about {its} reputation ? | Where can I read about {it.} ? | What is {its} role in the economy ? | {Be} {it} still popular ? |
		What are {its} strengths and weaknesses ? | Why do people like {it.} ? | What problems did {it} face ? | Describe {its} early history .`)
	thingFollowUps = patterns(`{Be} {it} safe ? | How {do} {it} work ? | What are {its} main features ? | Who invented {it.} ? | How {be} {it} made ? |
		Can {it} be prevented ? | What causes {it.} ? | {Be} {it} expensive ? | When did {it} begin ? | How {do} {it} affect the environment ? |
		What are {its} effects on health ? | How common {be} {it} ? | {Do} {it} have any drawbacks ? | How {be} {it} measured ? | How big {be} {it} ? |
		Who uses {it.} ? | What {be} {it} good for ? | Why did {it} fail ? | How do I get started with {it.} ? | What are the risks of using {it.} ? |
		Can {it} be dangerous for children ? | What are some alternatives to {it.} ? | How long {do} {it} last ? | Where {be} {it} found ?`)
	personFollowUps = patterns(`Where did {it} grow up ? | Who were {its} parents ? | What did {it} study ? | Who influenced {it.} ? | Did {it} win any awards ?`)

	// After these the topic is in doubt, so a new one follows.
	comparisons = patterns(`How {do} {it} compare with Y ? | How {be} {it} different from Y ? | What is {its} relationship to Y ? |
		{Be} {it} related to Y ? | What {do} {it} have in common with Y ? | How did {it} influence Y ?`)
	asides = patterns(`What are the main types ? | What happened next ? | Are there any examples ? | What does the research say ? | Interesting . |
		What are the pros and cons ? | What is the evidence ? | Is it hard to learn more ? | How long does it take to find out ?`)
	answers = patterns(`X {be} a subject of much debate . | There is a lot of information on X . | Many people ask about X . | Sure . | That depends on the source . |
		Experts disagree about the details . | X {be} described in an article in our library . | Here is a short summary . | A recent report covers X in depth .`)
)

func patterns(list string) (all [][]string) {
	for pattern := range strings.SplitSeq(list, "|") {
		all = append(all, strings.Fields(pattern))
	}
	return all
}

// A topic is something to ask about.
type topic struct {
	words      []string
	entityType string
	pronouns   pronounForms
}

// topicsOf lists the entities whose first mention needs no context: a name, or a few nouns with no determiner.
func topicsOf(docs []*corpus.Document) (topics []topic) {
	const mostWords = 4
	for _, doc := range docs {
		for entity, cluster := range doc.Clusters {
			t := topic{doc.Tokens[cluster[0][0] : cluster[0][1]+1], doc.Types[entity], pronounsOf[genderOf(doc, cluster)]}
			bare, last := t.words, t.words[len(t.words)-1]
			if strings.EqualFold(bare[0], "the") && isNameWord(last) {
				t.words, bare = slices.Concat([]string{"the"}, bare[1:]), bare[1:]
			}
			isPerson := t.entityType == "person"
			mayBeVerb := len(bare) == 1 && (t.entityType == "event" || t.entityType == "abstract" && !endsIn(last, "s", "y", "ion", "ism", "ment"))
			switch {
			case len(cluster) < 2, len(bare) > mostWords, slices.ContainsFunc(bare, isFunctionWord), strings.HasSuffix(last, "ed"):
			case t.entityType == "" || t.entityType == "time" || mayBeVerb:
			case isPerson && t.pronouns.subject != "" && isNameWord(bare[0]):
				topics = append(topics, t)
			case looksPlural(last) && (!isNameWord(last) || len(bare) < len(t.words)):
				t.pronouns = pronounForms{"they", "them", "their"}
				topics = append(topics, t)
			case !isPerson:
				t.pronouns = pronounForms{"it", "it", "its"}
				topics = append(topics, t)
			}
		}
	}
	return topics
}

var otherFunctionWords = strings.Fields("this that these those such other another each every all any no many both one two three several there here and something others")

func isFunctionWord(word string) bool {
	word = strings.ToLower(word)
	return len(word) < 3 || mention.IsPronoun(word) || slices.Contains(determiners, word) || slices.Contains(otherFunctionWords, word) ||
		strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
}

// askAbout makes conversations. Some have no speakers, some only the one who asks, and some an answer to each question.
func askAbout(topics []topic, count int, random *rand.Rand) (docs []*corpus.Document) {
	for i := range count {
		c := conversation{Document: &corpus.Document{Key: fmt.Sprintf("questions %d", i+1)}, random: random}
		c.voices = [][]string{nil, {"user"}, {"User"}, {"User", "Assistant"}, {"Customer", "Agent"}}[random.IntN(5)]
		order := random.Perm(len(topics))
		for turn := range 1 + random.IntN(4) {
			c.discuss(topics[order[2*turn]], topics[order[2*turn+1]])
		}
		markPartial(c.Document)
		docs = append(docs, c.Document)
	}
	return docs
}

type conversation struct {
	*corpus.Document
	voices []string
	random *rand.Rand
}

// discuss asks about a new topic.
func (c conversation) discuss(t, other topic) {
	c.Clusters, c.Types = append(c.Clusters, nil), append(c.Types, t.entityType)
	first, later := slices.Concat(openers, thingOpeners), slices.Concat(followUps, thingFollowUps)
	if t.entityType == "person" && t.pronouns.subject != "they" {
		first, later = slices.Concat(openers, personOpeners), slices.Concat(followUps, personFollowUps)
	}
	c.ask(first, t, other)
	for range c.random.IntN(4) {
		if c.random.IntN(5) == 0 {
			c.ask(asides, t, other)
		}
		c.ask(later, t, other)
	}
	if c.random.IntN(4) == 0 {
		c.ask(comparisons, t, other)
	}
}

// ask adds a question, and its answer if anyone gives one.
func (c conversation) ask(choices [][]string, t, other topic) {
	c.say(0, choices[c.random.IntN(len(choices))], t, other)
	if len(c.voices) > 1 {
		c.say(1, answers[c.random.IntN(len(answers))], t, other)
	}
}

func (c conversation) say(voice int, pattern []string, t, other topic) {
	slots := map[string][]string{
		"x": t.words, "y": other.words, "{be}": {"is"}, "{do}": {"does"},
		"{it}": {t.pronouns.subject}, "{it.}": {t.pronouns.object}, "{its}": {t.pronouns.possessive},
	}
	if t.pronouns.subject == "they" {
		slots["{be}"], slots["{do}"] = []string{"are"}, []string{"do"}
	}
	start, cluster := len(c.Tokens), &c.Clusters[len(c.Clusters)-1]
	for _, word := range pattern {
		words := slots[strings.ToLower(word)]
		if words == nil {
			words = []string{word}
		} else if word == "X" || strings.HasPrefix(word, "{it") {
			*cluster = append(*cluster, corpus.Span{len(c.Tokens), len(c.Tokens) + len(words) - 1})
		}
		c.Tokens = append(c.Tokens, words...)
	}
	c.Tokens[start] = capitalised(c.Tokens[start])
	if c.voices != nil {
		c.Speakers = append(c.Speakers, slices.Repeat(c.voices[voice:voice+1], len(c.Tokens)-start)...)
	}
}
