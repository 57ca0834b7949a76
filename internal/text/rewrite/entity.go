package rewrite

import (
	"slices"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// An entity is an [Entity] as the planner sees it.
type entity struct {
	index    int
	mentions []Mention
	used     english.Agreement // the classes of its pronouns
	allowed  english.Agreement // those of the third person that its name may replace
	narrator bool
	speaker  string         // who says "I" for it, if that is known
	source   mention.Phrase // its name's words; none if it has no name
	sourceAt *Mention       // the mention that holds them, or nil for a name that was given

	name     string    // as it reads in mid-sentence
	full     *fullName // read on first use
	state    spellingState
	circular bool // its name leads back to itself: "his sister" for "her brother"
}

// newEntity takes mentions that are in the text, and in order.
func (p *planner) newEntity(index int, given Entity) *entity {
	mentions := given.Mentions
	e := &entity{index: index, mentions: mentions, narrator: given.Narrator, used: pronounsUsed(p.text, mentions)}
	for _, m := range slices.Backward(mentions) {
		if pro, _ := english.LookUpPronoun(p.text[m.Start:m.End]); pro.IsSpeaker() && m.Speaker != "" && p.quotations.At(m.Start) == 0 {
			e.speaker = m.Speaker
		}
	}

	agreement := english.Anything
	name := english.OneLine(given.Name)
	if tokens := mention.Tokenize(name, 0, len(name)); len(tokens) > 0 {
		e.source, e.name, e.state = mention.Phrase{Words: tokens}, name, spelled
		if plain := e.source.Agreement(); !plain.Has(english.Neuter) { // Short of that, the caller knows better.
			agreement = plain
		}
	} else if at, ph := p.bestName(mentions, e.used); len(ph.Words) > 0 {
		e.source, e.sourceAt = shortened(ph, e.used), &mentions[at]
		agreement = fullestForm(p.text, e.source, mentions).Agreement()
	}
	e.allowed = prevailing(p.text, mentions, agreement)
	return e
}

// fullestForm returns "Mrs. James" for "James", if the entity is also called that.
func fullestForm(text string, name mention.Phrase, mentions []Mention) mention.Phrase {
	if len(name.Words) == 1 && name.IsProper() {
		for _, m := range mentions {
			if ph := mention.Read(text, m.Start, m.End, 0); len(ph.Words) > 1 && ph.IsProper() && ph.Has(name.Words[0].Folded) {
				return ph
			}
		}
	}
	return name
}

func pronounsUsed(text string, mentions []Mention) (used english.Agreement) {
	for _, m := range mentions {
		if m.within(text) {
			pro, _ := english.LookUpPronoun(text[m.Start:m.End])
			used |= pro.Class
		}
	}
	return used
}

// prevailing narrows the classes that a name allows to the one that the entity's pronouns use most, or on a tie first.
// "It" and "they" go together, as they do for a company.
func prevailing(text string, mentions []Mention, allowed english.Agreement) english.Agreement {
	const impersonal = english.Neuter | english.Plural
	votes, best := map[english.Agreement]int{}, allowed
	for _, m := range mentions {
		pro, _ := english.LookUpPronoun(text[m.Start:m.End])
		if class := pro.Class; pro.Person == 3 && allowed.Has(class) {
			if class.Has(impersonal) {
				class = impersonal
			}
			if votes[class]++; votes[class] > votes[best] || len(votes) == 1 {
				best = class
			}
		}
	}
	return allowed & best
}

// agrees reports whether the entity's name has a pronoun's number and gender.
func (e *entity) agrees(pro english.Pronoun) bool { return pro.Person < 3 || e.allowed.Has(pro.Class) }
