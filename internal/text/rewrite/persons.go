package rewrite

import (
	"slices"
	"strings"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// A model is surer than it should be of links between whoever speaks and whoever is spoken of. These rules hold for
// any model, also where linking knew nothing of speakers.

// A person is how a mention stands to the conversation.
type person struct {
	speaks    bool         // it is a form of "I"
	labels    bool         // it opens a line, before a colon, as a speaker's name does
	takesPart bool         // it is one of those, "we", "you" or a call by name
	name      mention.Name // that it says, or nil
}

func (r reader) persons(mentions []Mention) []person {
	used, persons := pronounsUsed(r.text, mentions), make([]person, len(mentions))
	for i, m := range mentions {
		if pro, ok := english.LookUpPronoun(r.text[m.Start:m.End]); ok {
			persons[i] = person{speaks: pro.IsSpeaker(), takesPart: pro.Person < 3}
		} else {
			name := r.read(m, used).Name()
			labels := name != nil && isLabel(r.text, m)
			persons[i] = person{labels: labels, takesPart: labels || isVocative(r.text, m), name: name}
		}
	}
	return persons
}

// spokenOf returns which mentions speak by name of an entity that is a speaker. It returns nil for any other entity.
func spokenOf(mentions []Mention, persons []person, certain []bool) (named []bool) {
	var label mention.Name
	for i, p := range persons {
		if p.takesPart && p.name == nil && certain != nil && certain[i] && mentions[i].Speaker != "" {
			if named == nil {
				named = make([]bool, len(mentions))
			}
			if p.speaks && label == nil {
				label = mention.NameOfLabel(mentions[i].Speaker)
			}
		}
	}
	for i := range named {
		named[i] = certain[i] || persons[i].name.Matches(label)
	}
	return named
}

// doubtThirdPerson lowers the chances of a speaker's mentions in the third person. That "I" is Ana does not make "she"
// Ana: only a chain to a mention which speaks of her by name does.
func doubtThirdPerson(chances []float64, persons []person, links [][]Link, named []bool) {
	barred := make([]bool, len(persons))
	for i, p := range persons {
		barred[i] = p.takesPart
	}
	for i, chance := range followLinks(links, named, barred) {
		if !barred[i] {
			chances[i] = chance
		}
	}
}

// doubtNarrator gives no chance to an "I" of whom the text does not say who it is: by a speaker, a quotation, a label
// that opens its line, or an introduction. Whoever else is named near it, as in a mail that quotes another, is a guess.
func (r reader) doubtNarrator(chances []float64, mentions []Mention, persons []person, named []bool) {
	if slices.ContainsFunc(mentions, func(m Mention) bool { return isIntroduction(r.text, m) }) {
		return
	}
	labelledUpTo := 0
	for i, m := range mentions {
		if persons[i].labels && named[i] {
			line, _, _ := strings.Cut(r.text[m.End:], "\n")
			labelledUpTo = m.End + len(line)
		}
		if persons[i].speaks && !named[i] && m.Start >= labelledUpTo && r.quotations.At(m.Start) == 0 {
			chances[i] = 0
		}
	}
}

// isLabel allows a time before the name.
func isLabel(text string, m Mention) bool {
	const longestTime = 32 // bytes
	from := max(0, m.Start-longestTime)
	lineBreak := strings.LastIndexByte(text[from:m.Start], '\n')
	before := text[from+lineBreak+1 : m.Start]
	return strings.HasPrefix(text[m.End:], ":") && (lineBreak >= 0 || from == 0) && strings.Trim(before, "0123456789 \t:/.,-[]()apmAPM") == ""
}

func isIntroduction(text string, m Mention) bool {
	before, at := english.WordBefore(text, m.Start)
	earlier, _ := english.WordBefore(text, at)
	return english.IsIntroduction(earlier, before) && !mention.IsPronoun(text[m.Start:m.End])
}

func isVocative(text string, m Mention) bool {
	before, at := english.WordBefore(text, m.Start)
	earlier, _ := english.WordBefore(text, at)
	after, _ := english.WordAfter(text, m.End)
	return english.IsVocative(earlier, before, after)
}
