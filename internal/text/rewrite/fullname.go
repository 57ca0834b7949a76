package rewrite

import (
	"slices"
	"strings"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// A fullName is the longest form of an entity's proper name: "Jane Smith", where the text mostly says "Smith".
type fullName struct {
	written string // as it reads in mid-sentence; "" if there is none
	phrase  mention.Phrase
	words   mention.Name
	places  []Mention // those that say it, in order
}

func (p *planner) fullNameOf(e *entity) *fullName {
	if e.full != nil {
		return e.full
	}
	full := &fullName{}
	if e.full = full; e.sourceAt == nil {
		full.written, full.phrase = e.name, e.source
	} else if full.phrase = p.longestForm(e); len(full.phrase.Words) > 0 {
		opening, replaced := p.opening(e, full.phrase)
		full.written = english.OneLine(opening + p.text[full.phrase.Words[replaced-1].End:full.phrase.End()])
	} else {
		return full
	}
	full.words = full.phrase.Name()
	for _, m := range e.mentions {
		if len(full.words) > 0 && isPartOf(full.words, p.properName(e, m).Name()) {
			full.places = append(full.places, m)
		}
	}
	return full
}

// longestForm returns no words if the entity has no proper name, or two that cannot both be its own.
func (p *planner) longestForm(e *entity) (longest mention.Phrase) {
	if !p.isProperName(e, e.source) {
		return mention.Phrase{}
	}
	longest = e.source
	for _, m := range e.mentions {
		switch ph := p.properName(e, m); {
		case !p.abridges(e, e.source, ph):
		case ph.Name().Differs(longest.Name()):
			return mention.Phrase{}
		case len(ph.Name()) > len(longest.Name()):
			longest = ph
		}
	}
	if name := withoutTitles(longest); namesPerson(e, longest) && len(name.Name()) > 1 { // One may not hold at another time.
		return name
	}
	return longest
}

// withoutTitles returns the "Kim Lee" of "Senator Kim Lee".
func withoutTitles(ph mention.Phrase) mention.Phrase {
	for i := len(ph.Words) - 2; i >= 0; i-- {
		if word := ph.Words[i].Folded; english.IsTitle(word) || english.IsPersonNoun(word) {
			ph.Words = ph.Words[i+1:]
			break
		}
	}
	if len(ph.Words) > 1 && ph.Words[0].Folded == "." {
		ph.Words = ph.Words[1:]
	}
	return ph
}

// firms are the words that a company's name can do without.
var firms = english.SetOf(`air airlines airways associates bank brothers capital communications electronics energy enterprises
	foods foundation group holdings industries international laboratories labs media motors partners pharmaceuticals robotics
	software solutions studios systems technologies`)

var polities = english.SetOf("EU UK UN US")

// abridges reports whether one of an entity's names is short for another: its acronym, a part of a person's, a
// company's first word, or what stands before "of". A part of any other name is as often something else: "New York" and "New York City".
func (p *planner) abridges(e *entity, short, long mention.Phrase) bool {
	if acronym := short.Acronym(p.text); slices.Contains(long.Acronyms(), acronym) { // Two initials often agree by chance.
		return len(acronym) > 2 || polities[acronym] || e.sourceAt != nil && strings.HasPrefix(p.text[long.End():], " ("+acronym)
	}
	part, whole := short.Name(), long.Name()
	if len(part) >= len(whole) || !isPartOf(part, whole) {
		return false
	}
	if namesPerson(e, long) {
		return short.Agreement().Has(long.Agreement() & english.Gendered)
	}
	if part[0] == whole[0] { // "the General Assembly" of the United Nations
		isHead := short.Words[0].Folded == "the" && len(long.Words) > len(short.Words) && long.Words[long.Head()].Folded == part[len(part)-1] && long.Has("of")
		return isHead || len(whole) == len(part)+1 && firms[whole[len(part)]]
	}
	return len(long.Words) == 2 && len(short.Words) == 1 && p.mayBeOwnName(long.Words[0]) && p.mayBeOwnName(long.Words[1])
}

// placeWords make one place's name of another's.
var placeWords = english.SetOf(`cape central east eastern fort french great greater inner lake little lower middle mount new north
	northern old outer port saint san south southern upper west western`)

// mayBeOwnName reports whether a word may be a given name or a surname that no list has.
func (p *planner) mayBeOwnName(t mention.Token) bool {
	return t.IsNominal() && !placeWords[t.Folded] && !p.casing.writes(t.Folded) &&
		!english.HasAnySuffix(t.Folded, "ian", "can", "ish", "ese", "ic", "al")
}

// namesPerson goes by an entity's pronouns, else by the name's title or given name.
func namesPerson(e *entity, name mention.Phrase) bool {
	const mostWords = 4
	if len(name.Name()) > mostWords || name.Has("of") || name.Has("and") || name.Has("'s") || name.Words[0].Folded == "the" {
		return false
	}
	last := name.Words[len(name.Words)-1].Folded
	return e.allowed.Has(english.Gendered) && (e.used.Has(english.Gendered) || !name.Agreement().Has(english.Plural) && !english.IsGroupNoun(last) && !firms[last])
}

// properName returns the proper name that a mention is, or no words.
func (p *planner) properName(e *entity, m Mention) mention.Phrase {
	ph := p.read(m, e.used)
	if mention.IsPronoun(p.text[m.Start:m.End]) || !canName(p.text, ph, e.used) {
		return mention.Phrase{}
	}
	if ph = shortened(ph, e.used); !p.isProperName(e, ph) {
		return mention.Phrase{}
	}
	return ph
}

// isProperName leaves out what only has capitals: "Dogs" at a sentence's start, "the Company", and a heading in capitals.
func (p *planner) isProperName(e *entity, ph mention.Phrase) bool {
	if !ph.IsProper() || len(ph.Name()) == 0 || p.isCapitalisedNoun(ph) {
		return false
	}
	if written := p.text[ph.Start():ph.End()]; len(ph.Words) > 1 {
		return written != strings.ToUpper(written) || e.used.Has(english.Gendered)
	}
	return !opensSentence(p.text, ph.Start()) || !p.casing.isCommonWord(ph, e.used)
}

// isCapitalisedNoun knows "the Company" and "the President".
func (p *planner) isCapitalisedNoun(ph mention.Phrase) bool {
	noun := ph.Words[len(ph.Words)-1].Folded
	return len(ph.Words) == 2 && ph.Words[0].Folded == "the" && (english.IsGroupNoun(noun) || english.IsPersonNoun(noun) || english.IsTitle(noun) || p.casing.writes(noun))
}

// isPartOf reports whether a name's words are all in another, letter for letter and in order.
func isPartOf(short, long mention.Name) bool {
	for _, word := range short {
		at := slices.Index(long, word)
		if at < 0 {
			return false
		}
		long = long[at+1:]
	}
	return len(short) > 0
}
