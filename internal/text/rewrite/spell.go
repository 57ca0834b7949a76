package rewrite

import (
	"slices"
	"strings"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

type spellingState int

const (
	unspelled spellingState = iota
	beingSpelled
	spelled
)

// Names nest only this far, so that a long chain of "his father" cannot grow without bound.
const (
	deepestName      = 16
	longestNameBytes = 200
)

// spell sets an entity's name, replacing the mentions inside it first: "his sister" is "Tom's sister".
func (p *planner) spell(e *entity) {
	if e.state == beingSpelled {
		for _, member := range p.spelling[slices.Index(p.spelling, e):] {
			member.circular = true
		}
	}
	if e.state != unspelled || len(e.source.Words) == 0 || len(p.spelling) == deepestName {
		return
	}
	start, end := e.source.Start(), e.source.End()
	sites := p.sitesFrom(start, end)
	isInner := func(s site) bool { return s.End <= end && s.End-s.Start < end-start && p.wanted(s) }

	e.state, p.spelling = beingSpelled, append(p.spelling, e)
	for _, s := range sites {
		if isInner(s) {
			p.spell(s.entity)
		}
	}
	e.state, p.spelling = spelled, p.spelling[:len(p.spelling)-1]

	var inner []site
	for i, s := range sites {
		if isInner(s) {
			sites[i].frozen = s.frozen || e.circular && s.entity.circular
			inner = append(inner, sites[i])
		}
	}
	edits := p.edits(inner, false, start, end)
	name := Apply(p.text, edits, start, end).Text
	if len(name) > longestNameBytes {
		name, edits = p.text[start:end], nil
	}
	if len(edits) == 0 || edits[0].Start > start {
		opening, replaced := p.opening(e, e.source)
		name = opening + strings.TrimPrefix(name, p.text[start:e.source.Words[replaced-1].End])
	}
	e.name = english.OneLine(name)
}

var (
	vagueAmounts = english.SetOf("some many several few")
	pointers     = english.SetOf("following above below aforementioned")
	numbers      = english.SetOf("two three four five six seven eight nine ten eleven twelve twenty")
)

// opening returns how a name starts in mid-sentence once its entity is known, and how many of its words that replaces.
// "A man" becomes "the man", and "some cooks" "the cooks".
func (p *planner) opening(e *entity, ph mention.Phrase) (opening string, replaced int) {
	first := ph.Words[0]
	word := p.text[first.Start:first.End]
	if first.Capital && (opensSentence(p.text, first.Start) || english.Determiners[first.Folded] && !ph.IsProper()) && p.casing.isCommonWord(ph, e.used) {
		word = strings.ToLower(word)
	}
	var second, third string
	if len(ph.Words) > 2 {
		third = ph.Words[2].Folded
	}
	if len(ph.Words) > 1 {
		second = ph.Words[1].Folded
	}
	switch isArticle := word == "a" || word == "an"; {
	case second == "" || second == "-" || second == "of":
	case isArticle && second == "few" && third != "" && third != "of", word == "the" && pointers[second] && third != "" && third != "of":
		return "the", 2
	case isArticle && (!english.Quantities[second] || second == "little" && third != "bit" || numbers[second]), vagueAmounts[word], word == "one":
		return "the", 1
	case word == "both" && ph.Has("and"):
		return p.text[ph.Words[1].Start:ph.Words[1].End], 2
	case word == "another" && !english.Quantities[second]:
		return "the other", 1
	case numbers[word]:
		return "the " + word, 1
	}
	if word == "the" && len(ph.Words) > 1 && ph.IsProper() && p.isModifier(ph) && p.goesBare(e, ph) { // "[the Zentek] board"
		return p.text[ph.Words[1].Start:ph.Words[1].End], 2
	}
	if p.lostArticle(e, ph, word) {
		return "the " + word, 1
	}
	return word, 1
}

// lostArticle reports whether a phrase, whose first word is given, needs a "the": its span left one out, or what
// narrowed it down is gone, as from "people who smoke".
func (p *planner) lostArticle(e *entity, ph mention.Phrase, first string) bool {
	if !ph.Words[0].IsNominal() || ph.Has("'s") || ph.Has("'") {
		return false
	}
	if ph.Restricted && !startsUpper(first) && (ph.Head() == 0 || !ph.Words[ph.Head()].Capital) {
		return true
	}
	before, at := english.WordBefore(p.text, ph.Start())
	if ph.Words[ph.Head()].Capital { // "the Hague", but not "the Boeing factory"
		return before == "the" && !p.isModifier(ph) && ph.PossessiveEnd == 0 && !p.goesBare(e, ph)
	}
	if english.IsContentWord(before) && !english.IsPast(before) && english.IsPersonNoun(ph.Words[ph.Head()].Folded) { // "the old cook"
		before, _ = english.WordBefore(p.text, at)
	}
	return before == "the" || before == "a" || before == "an"
}

// isModifier reports whether a name may go on into a longer noun phrase, whose article the one before it would be: "the
// Zentek plant", "the Zentek-led group", "the Zentek and Norvik merger".
func (p *planner) isModifier(name mention.Phrase) bool {
	after, end := english.WordAfterAdverbs(p.text, name.End())
	next, end := english.WordAfter(p.text, end)
	switch {
	case after == "and", after == "or", after == ",":
		return english.IsContentWord(next) && startsUpper(p.text[max(0, end-len(next)):])
	case english.IsPast(after): // "the Zentek integrated circuit"
		return english.IsContentWord(next) && english.IsParticiple(after) && after != "said"
	case !english.IsWord(after):
		return !strings.Contains(".;:!?)”—", after)
	}
	return english.IsContentWord(after)
}

// goesBare reports whether the text also has a proper name as a whole noun phrase with no article.
func (p *planner) goesBare(e *entity, name mention.Phrase) bool {
	own := name.Name()
	return slices.ContainsFunc(e.mentions, func(m Mention) bool {
		ph := p.read(m, e.used)
		if len(ph.Words) == 0 || !ph.Words[0].IsNominal() || !ph.IsProper() || !slices.Equal(ph.Name(), own) {
			return false
		}
		before, _ := english.WordBefore(p.text, ph.Start())
		after, end := english.WordAfter(p.text, ph.End())
		next, _ := english.WordAfter(p.text, end)
		return !english.Determiners[before] && !english.IsContentWord(before) && (!p.isModifier(ph) || english.IsWord(after) && english.StartsObject(next))
	})
}
