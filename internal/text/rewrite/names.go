package rewrite

import (
	"slices"
	"strings"

	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// An Introducer knows entities' names in full. The English one describes each method.
type Introducer interface {
	Names(mentions []Mention) Names
	Introduce(entities []Entity, minConfidence float64, parts []offsets.Range, canEdit func(Edit) bool) []Edit
}

// Names are the proper names of one entity, with what tells it from a namesake.
type Names struct {
	Full      string            // the fullest, or "" if it has none
	All       []string          // Full, and then the others in the order of the text
	Gender    english.Agreement // that its pronouns or its title show, or 0
	Qualifier string            // the "Texas" of "Paris, Texas"
	Another   bool              // the text brings it in as "another Smith"
}

// likelyAlias is the confidence from which a mention's name counts as its entity's.
const likelyAlias = 0.5

func (n *Names) add(name string) {
	const most = 50 // keeps the search linear
	isSame := func(other string) bool {
		return strings.EqualFold(strings.TrimPrefix(name, "The "), strings.TrimPrefix(other, "The "))
	}
	if name != "" && len(n.All) < most && !slices.ContainsFunc(n.All, isSame) {
		n.All = append(n.All, name)
	}
}

// contrasts set a name against an earlier bearer's.
var contrasts = english.SetOf("another other different unrelated younger elder")

// Names writes each name as an index would: with no possessive ending, and no article.
func (n *englishNamer) Names(mentions []Mention) (names Names) {
	p := &planner{reader: n.reader, casing: n.casing}
	defer func() { n.casing = p.casing }() // It may have read the text.
	e := p.newEntity(0, Entity{Mentions: mentions})
	if !p.isProperName(e, e.source) {
		return Names{}
	}
	full := p.longestForm(e)
	if len(full.Words) == 0 {
		full = e.source
	}
	for _, m := range mentions { // Two initials are too few to rewrite a text by, but enough to list a name.
		if ph := p.properName(e, m); m.Confidence >= likelyAlias && slices.Contains(ph.Acronyms(), full.Acronym(p.text)) {
			full = ph
		}
	}
	names.Full = p.bareName(full)
	names.add(names.Full)
	if names.Gender = full.Agreement(); e.used.Has(english.Gendered) {
		names.Gender = e.allowed
	}
	if names.Gender &= english.Gendered; names.Gender == english.Gendered {
		names.Gender = 0
	}
	for _, m := range mentions {
		before, _ := english.WordBefore(p.text, m.Start)
		first, _ := english.WordAfter(p.text, m.Start)
		ph := p.properName(e, m)
		if len(ph.Words) == 0 || m.Confidence < likelyAlias {
			continue
		}
		names.add(p.bareName(ph))
		names.Another = names.Another || m == mentions[0] && (contrasts[before] && !p.isModifier(ph) || contrasts[first])
		if rest, ok := strings.CutPrefix(p.text[min(ph.End(), m.End):m.End], ", "); ok && !e.used.Has(english.Gendered) && mention.IsName(rest) {
			names.Qualifier = labelOf(rest, mention.Read(rest, 0, len(rest), 0))
		}
	}
	return names
}

// bareName keeps only an article whose capital is the name's own: "The Hague".
func (p *planner) bareName(ph mention.Phrase) string {
	if first := ph.Words[0]; first.Folded == "the" && len(ph.Words) > 1 && (!first.Capital || opensSentence(p.text, first.Start)) {
		ph.Words = ph.Words[1:]
	}
	return labelOf(p.text, ph)
}

func (a *annotator) Names(mentions []Mention) (names Names) {
	_, full := a.bestName(mentions)
	if full.name == nil {
		return Names{}
	}
	var phrases []nounPhrase
	for _, m := range mentions {
		if ph := a.read(m); ph.name != nil && m.Confidence >= likelyAlias {
			if phrases = append(phrases, ph); len(ph.name) > len(full.name) && isPartOf(full.name, ph.name) {
				full = ph
			}
		}
	}
	names.Full = a.label(full)
	names.add(names.Full)
	for _, ph := range phrases {
		names.add(a.label(ph))
	}
	return names
}
