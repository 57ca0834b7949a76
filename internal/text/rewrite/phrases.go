package rewrite

import (
	"regexp"
	"slices"
	"strings"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
	"lingmess/internal/text/words"
)

// A pronoun says nothing that its replacement could falsify, but a noun phrase does. So one is only ever given its
// entity's full name, and only where it is a plain description or a short form of that name.

// replacePhrase replaces a noun phrase. A clause or an apposition at its end stays, and so does a title before a name.
func (p *planner) replacePhrase(s site, annotate bool) (Edit, bool) {
	e, ph := s.entity, p.read(s.Mention, s.entity.used)
	full := p.fullNameOf(e)
	if full.written == "" || !canName(p.text, ph, e.used) || !p.refersBack(s, ph, full) {
		return Edit{}, false
	}
	start, name := ph.Start(), full.written
	switch {
	case !ph.IsProper() || p.isCapitalisedNoun(ph):
		if !isPlainDescription(ph) || !describes(ph, e, full) {
			return Edit{}, false
		}
	case !p.isShortFor(s, ph, full):
		return Edit{}, false
	case english.IsTitle(ph.Words[0].Folded) && !english.IsTitle(full.phrase.Words[0].Folded):
		start = withoutTitles(ph).Start()
	case ph.Acronym(p.text) != "":
		name = p.withArticleOf(ph, name)
	}
	switch {
	case annotate:
		return p.annotation(s, max(ph.End(), ph.PossessiveEnd), name), true
	case ph.PossessiveEnd > 0:
		name, ok := p.possessiveOf(e, name)
		return s.edit(start, ph.PossessiveEnd, name), ok
	}
	return s.edit(start, ph.End(), name), true
}

// citation matches what follows an author's name: "et al.", "(2019)", ", 2019" or "and Li, 2019".
var citation = regexp.MustCompile(`^(?:['’]s)?(?:\s+(?:et\.?\s+al|and\s+colleagues)\b|,\s+(?:1[5-9]|20)\d\d|(?:,?\s+(?:and|&)\s+\p{Lu}[\pL-]*|,\s+\p{Lu}[\pL.-]*){0,4}(?:,?\s*[(\[]|,?\s+)(?:1[5-9]|20)\d\d[a-z]?\s*[,;:)\]]|\s*\[\d)`)

// naming words come before a word that is spoken of, and not used: "known as the Bard", "or AST for short".
var naming = english.SetOf(`as called call calls named name nicknamed nickname surname dubbed termed term word acronym abbreviation
	abbreviated aka hereafter hereinafter titled entitled spelled spelt means`)

// refersBack reports whether a phrase is simply used for its entity. It is not where it defines, cites or is said of
// the entity, nor where it is part of a longer phrase.
func (p *planner) refersBack(s site, ph mention.Phrase, full *fullName) bool {
	before, at := english.WordBefore(p.text, ph.Start())
	earlier, _ := english.WordBefore(p.text, at)
	after, end := english.WordAfter(p.text, ph.End())
	later, _ := english.WordAfter(p.text, end)
	isEnclosed := before != "" && after != "" && strings.Contains(`(["“‘'`, before) && strings.Contains(`)]"”’',.`, after)
	switch {
	case english.Copulas[before], naming[before], before == "the" && naming[earlier], before == "of" && naming[earlier], isEnclosed,
		after == "(" && startsUpper(p.text[end:]), after == "stands" && later == "for", after == "means", after == "for" && later == "short",
		citation.MatchString(p.text[ph.End():min(len(p.text), ph.End()+120)]):
		return false
	case before == "a", before == "an", english.Determiners[before] && before != "that" && ph.Acronym(p.text) == "",
		strings.HasPrefix(p.text[ph.End():], "-"), strings.HasSuffix(p.text[:ph.Start()], "-"):
		return false
	case strings.HasSuffix(p.text[:ph.End()], ".") && (after == "" || startsUpper(p.text[max(0, end-len(after)):])): // Its stop may be the sentence's.
		return false
	}
	return p.standsApart(s, ph, full)
}

// standsApart reports whether the full name is not so near that the phrase may be there to explain it: later in the
// sentence, or just before. A description must also come after the name, in another sentence.
func (p *planner) standsApart(s site, ph mention.Phrase, full *fullName) bool {
	const near = 20 // bytes
	from, to := p.sentenceAt(s.Start)
	next, _ := slices.BinarySearchFunc(full.places, s.Start, func(m Mention, at int) int { return m.Start - at })
	switch {
	case next < len(full.places) && full.places[next].Start < to:
		return false
	case next == 0:
		return s.entity.sourceAt == nil || ph.IsProper()
	}
	last := full.places[next-1]
	return last.Start < from || s.Start-last.End > near && ph.IsProper() && ph.Acronym(p.text) == ""
}

// withArticleOf gives a name the article that its acronym has: "the UK", but "UK law".
func (p *planner) withArticleOf(acronym mention.Phrase, name string) string {
	bare := strings.TrimPrefix(strings.TrimPrefix(name, "the "), "The ")
	before, _ := english.WordBefore(p.text, acronym.Start())
	switch {
	case acronym.Words[0].Folded == "the":
		return "the " + bare
	case english.Determiners[before] && before != "that", acronym.PossessiveEnd == 0 && p.isModifier(acronym):
		return bare
	}
	return name
}

// isPlainDescription knows "the airline" and "her son". Any more words say something that the name would lose.
func isPlainDescription(ph mention.Phrase) bool {
	first := ph.Words[0].Folded
	return len(ph.Words) == 2 && !ph.Restricted && (first == "the" || first == "this" || first == "these" || english.Pronouns[first].Role == english.Possessive || first == "her")
}

// describes reports whether a description has the number and gender of a name, and is not that name already.
func describes(ph mention.Phrase, e *entity, full *fullName) bool {
	noun := ph.Words[1].Folded
	if len(full.words) <= 1 && full.phrase.Has(noun) {
		return false
	}
	if english.IsPluralNoun(noun) {
		return full.phrase.IsPlural() && !full.phrase.Has("and") && !namesPerson(e, full.phrase)
	}
	return english.NounAgreement(noun).Has(e.allowed & english.Singular)
}

// isShortFor reports whether a name is short for a full name, and for no other. Any name that is certain to be a known
// entity's counts.
func (p *planner) isShortFor(s site, ph mention.Phrase, full *fullName) bool {
	switch short := ph.Name(); {
	case isPartOf(full.words, short):
		return false
	case s.entity.sourceAt == nil && s.Confidence == 1:
		return true
	default:
		return p.abridges(s.entity, ph, full.phrase) && !p.hasNamesake(short, full)
	}
}

// sentenceAt returns the bytes of the sentence that holds a byte offset.
func (p *planner) sentenceAt(at int) (start, end int) {
	if p.sentences == nil {
		places, first := words.Split(p.text), 0
		p.sentences = []int{0}
		for _, length := range words.Sentences(p.text, places) {
			if first += length; first < len(places) {
				p.sentences = append(p.sentences, places[first].Start)
			}
		}
		p.sentences = append(p.sentences, len(p.text))
	}
	next, _ := slices.BinarySearch(p.sentences, at+1)
	return p.sentences[next-1], p.sentences[next]
}
