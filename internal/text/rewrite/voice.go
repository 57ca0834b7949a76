package rewrite

import (
	"strings"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// fitsSpeaker reports whether a pronoun can be its entity, given who says it.
func (p *planner) fitsSpeaker(s site, pro english.Pronoun) bool {
	if s.entity.speaker == "" || s.entity.narrator && pro.Person == 1 {
		return true
	}
	if pro.Person == 3 { // Nobody calls herself "she", outside a quotation.
		return s.Speaker != s.entity.speaker || p.quotations.At(s.Start) > 0
	}
	if s.Speaker == "" { // a note between the turns
		return false
	}
	isOwn, isQuoted := s.Speaker == s.entity.speaker, p.quotations.At(s.Start) > 0
	if pro.IsSpeaker() { // Speakers mostly quote others.
		return isOwn != isQuoted
	}
	return pro.Person != 2 || !isOwn || isQuoted
}

// nameAt returns the name to write for a mention. A name such as "my router" holds only in the voice that said it.
// In another's turn it is "Ana's router", and where its speaker is not known there is no name.
func (p *planner) nameAt(s site) (string, bool) {
	e := s.entity
	if e.sourceAt == nil {
		return e.name, true
	}
	quotation := p.quotations.At(e.sourceAt.Start)
	if s.Speaker == e.sourceAt.Speaker && p.quotations.At(s.Start) == quotation {
		return e.name, true
	}
	name := e.name
	if rest, ok := strings.CutPrefix(name, "my "); ok && e.sourceAt.Speaker != "" && quotation == 0 {
		name = english.OneLine(e.sourceAt.Speaker) + p.apostrophe + "s " + rest
	}
	for _, word := range mention.Tokenize(name, 0, len(name)) {
		if pro, ok := english.Pronouns[word.Folded]; ok && pro.Person < 3 && pro.Role != english.Fixed && !word.Capital {
			return "", false
		}
	}
	return name, true
}
