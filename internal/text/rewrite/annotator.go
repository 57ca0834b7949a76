package rewrite

import (
	"slices"
	"strings"

	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/mention"
	"lingmess/internal/text/words"
)

// An annotator is the [Namer] for a language of which only the lexicon is known. Replacing a pronoun would need its
// cases and its word order, so it keeps the pronoun and adds the name.
type annotator struct {
	language  *lexicon.Lexicon
	text      string
	lowerCase map[string]bool // the words that the text writes without a capital; read on first use
}

// A nounPhrase is a mention up to any apposition or clause. It is empty for one that can name nothing, such as a pronoun.
type nounPhrase struct {
	start, end int
	words      []string
	head       string       // folded
	name       mention.Name // or nil
}

func (a *annotator) read(m Mention) nounPhrase {
	if !m.within(a.text) || a.IsPronoun(a.text[m.Start:m.End]) {
		return nounPhrase{}
	}
	written := a.text[m.Start:m.End]
	places := words.ByLexicon(a.language).Split(written)
	phrase := words.Texts(written, places)
	if phrase = a.language.WithoutPossessive(phrase[:a.language.Core(phrase)]); !slices.ContainsFunc(phrase, a.language.IsContentWord) {
		return nounPhrase{}
	}
	ph := nounPhrase{
		start: m.Start + places[0].Start, end: m.Start + places[len(phrase)-1].End,
		words: phrase, head: english.Fold(phrase[a.language.Head(phrase)]), name: a.language.Name(phrase),
	}
	if len(phrase) == 1 && ph.name != nil && opensSentence(a.text, ph.start) && a.writesInLowerCase(phrase[0]) {
		ph.name = nil
	}
	return ph
}

func (a *annotator) writesInLowerCase(word string) bool {
	if a.lowerCase == nil {
		a.lowerCase = map[string]bool{}
		for _, place := range words.ByLexicon(a.language).Split(a.text) {
			if written := a.text[place.Start:place.End]; !startsUpper(written) {
				a.lowerCase[written] = true
			}
		}
	}
	return a.lowerCase[strings.ToLower(word)]
}

// says reports whether a phrase calls its entity what another does.
func (ph nounPhrase) says(other nounPhrase) bool {
	return ph.name.Matches(other.name) || ph.name == nil && other.name == nil && ph.head != "" && ph.head == other.head
}

func (a *annotator) label(ph nounPhrase) string { return english.OneLine(a.text[ph.start:ph.end]) }

func (a *annotator) IsPronoun(written string) bool {
	_, ok := a.language.Pronoun(strings.TrimSpace(written))
	return ok
}

// bestName prefers the most frequent proper name, and then the first short phrase that means the same whoever says it.
func (a *annotator) bestName(mentions []Mention) (index int, best nounPhrase) {
	const (
		proper = iota
		common
		pointing
		long

		mostWords = 7
	)
	phrases, uses := make([]nounPhrase, len(mentions)), map[string]int{}
	for i, m := range mentions {
		phrases[i] = a.read(m)
		uses[a.label(phrases[i])]++
	}
	var least []int
	for i, ph := range phrases {
		if ph.words == nil {
			continue
		}
		cost := []int{common}
		switch first, _ := a.language.Pronoun(ph.words[0]); {
		case len(ph.words) > mostWords:
			cost = []int{long, len(ph.words)}
		case ph.name != nil:
			cost = []int{proper, -uses[a.label(ph)], -len(ph.name)}
		case first.Person != lexicon.Third:
			cost = []int{pointing}
		}
		if least == nil || slices.Compare(cost, least) < 0 {
			index, best, least = i, ph, cost
		}
	}
	return index, best
}

func (a *annotator) Label(mentions []Mention) (string, bool) {
	_, ph := a.bestName(mentions)
	return a.label(ph), ph.words != nil
}

func (a *annotator) Kinds(mentions []Mention) []string {
	kinds := make([]string, len(mentions))
	for i, m := range mentions {
		switch {
		case a.IsPronoun(a.text[m.Start:m.End]):
			kinds[i] = "pronoun"
		case a.read(m).name != nil:
			kinds[i] = "name"
		default:
			kinds[i] = "noun"
		}
	}
	return kinds
}

func (a *annotator) NameConfidences(mentions []Mention, links [][]Link, certain []bool) []float64 {
	if slices.Contains(certain, true) {
		chances, persons := followLinks(links, certain, nil), make([]person, len(mentions))
		for i, m := range mentions {
			pro, _ := a.language.Pronoun(a.text[m.Start:m.End])
			persons[i] = person{speaks: pro.Person == lexicon.FirstSingular, takesPart: pro.Person != lexicon.Third, name: a.read(m).name}
		}
		if byName := spokenOf(mentions, persons, certain); byName != nil {
			doubtThirdPerson(chances, persons, links, byName)
		}
		return chances
	}
	index, name := a.bestName(mentions)
	named := make([]bool, len(mentions))
	for i, m := range mentions {
		named[i] = i == index || a.read(m).says(name)
	}
	return followLinks(links, named, nil)
}

func (a *annotator) Plan(entities []Entity, opts Options) (edits []Edit) {
	var all []Edit
	for index, e := range entities {
		mentions := slices.DeleteFunc(slices.Clone(e.Mentions), func(m Mention) bool { return !m.within(a.text) })
		slices.SortFunc(mentions, byPlace)
		name, source := a.nameOf(e.Name, mentions)
		for _, m := range mentions {
			if end, ok := a.annotatedUpTo(m, source, opts); ok && name != "" {
				all = append(all, Edit{Start: m.Start, End: end, Text: a.annotation(m.Start, end, name), Entity: index, Confidence: m.Confidence})
			}
		}
	}
	slices.SortStableFunc(all, func(x, y Edit) int {
		return byPlace(Mention{Start: x.Start, End: x.End}, Mention{Start: y.Start, End: y.End})
	})
	done := 0
	for _, edit := range all { // An outer mention goes before those inside it.
		if edit.Start >= done {
			edits, done = append(edits, edit), edit.End
		}
	}
	return edits
}

// nameOf returns the name that was given, or else the mentions' own as it reads in mid-sentence, and its phrase.
func (a *annotator) nameOf(given string, mentions []Mention) (string, nounPhrase) {
	if given = english.OneLine(given); given != "" {
		ph := (&annotator{language: a.language, text: given}).read(Mention{End: len(given)})
		return given, nounPhrase{head: ph.head, name: ph.name}
	}
	_, ph := a.bestName(mentions)
	name := a.label(ph)
	if ph.words != nil && ph.name == nil && !a.language.IsContentWord(ph.words[0]) && opensSentence(a.text, ph.start) {
		name = strings.ToLower(ph.words[0]) + strings.TrimPrefix(name, ph.words[0])
	}
	return name, ph
}

// annotatedUpTo reports whether the options ask for a mention to get the name that source gives, and after which byte.
func (a *annotator) annotatedUpTo(m Mention, source nounPhrase, opts Options) (end int, ok bool) {
	if m.Confidence < opts.MinConfidence || source.start <= m.Start && m.Start < source.end {
		return 0, false
	}
	switch pro, isPronoun := a.language.Pronoun(a.text[m.Start:m.End]); {
	case !isPronoun:
		ph := a.read(m)
		return ph.end, opts.AllMentions && ph.words != nil && ph.name == nil && source.name != nil
	case pro.Reflexive:
		return 0, false
	case pro.Demonstrative:
		return m.End, opts.AllMentions && source.name != nil
	default:
		return m.End, pro.Person == lexicon.Third || opts.FirstAndSecondPerson
	}
}

// annotation keeps the name apart from a word that an elided pronoun is written onto: "l' [Marie] a vue".
func (a *annotator) annotation(start, end int, name string) string {
	text := a.text[start:end] + " [" + name + "]"
	if english.IsWordRune(firstRune(a.text[end:])) {
		text += " "
	}
	return text
}
