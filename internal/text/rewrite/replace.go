package rewrite

import (
	"slices"
	"strings"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// replace returns the edit for one mention, without a sentence's capital.
func (p *planner) replace(s site, annotate bool) (Edit, bool) {
	pro, ok := english.LookUpPronoun(p.text[s.Start:s.End])
	if !ok {
		return p.replacePhrase(s, annotate)
	}
	name, ok := p.nameAt(s)
	if !ok {
		return Edit{}, false
	}
	return p.replacePronoun(s, pro, name, annotate)
}

func (p *planner) replacePronoun(s site, pro english.Pronoun, name string, annotate bool) (Edit, bool) {
	e := s.entity
	verb, verbEnd := "", s.End
	if pro.Role != english.Possessive && pro.Role != english.Object {
		verb, verbEnd = contractedVerb(p.text, s.End)
	}
	role := pro.Role
	if role == english.ObjectOrPossessive {
		role = p.roleOfHer(s)
	}
	if isBound(p.text, s.Start, verbEnd) || !e.agrees(pro) || !p.fitsSpeaker(s, pro) ||
		pro.Word == "it" && english.IsEmptyIt(p.text, s.Start, verbEnd, verb) ||
		role != english.Possessive && (p.wouldBeReflexive(s, pro) || introduces(p.text, verbEnd, verb, name)) {
		return Edit{}, false
	}

	edit := s.edit(s.Start, s.End, name)
	switch {
	case annotate:
		return p.annotation(s, verbEnd, name), true
	case role == english.ObjectOrPossessive:
		return edit, false
	case role == english.Possessive:
		var ok bool
		edit.Text, ok = p.possessiveOf(e, name)
		return edit, ok
	case verb != "":
		edit.Text, edit.End = name+" "+verb, verbEnd
	}
	switch {
	case role != english.Subject || pro.Class.Has(english.Singular):
		return edit, true
	case pro.Person == 1 && hasOwnReflexive(p.text, verbEnd):
		return edit, false
	case e.narrator && pro.Person == 1:
		return e.agreeAsNarrator(p.text, edit, pro, verb)
	case e.source.IsPlural() && (pro.Class == english.Plural || pro.Person == 2 && !e.source.IsProper()):
		return edit, true
	}
	return agree(p.text, edit, pro, verb)
}

func (s site) edit(start, end int, text string) Edit {
	return Edit{Start: start, End: end, Text: text, Entity: s.entity.index, Confidence: s.Confidence}
}

// annotation keeps a mention up to the byte end, and adds the name.
func (p *planner) annotation(s site, end int, name string) Edit {
	return s.edit(s.Start, end, p.text[s.Start:end]+" ["+name+"]")
}

// introduces reports whether the name itself follows a pronoun and "be": "I am Ada" must not become "Ada is Ada".
// contracted is the verb that ends at the byte offset, if any.
func introduces(text string, at int, contracted, name string) bool {
	verb := contracted
	if verb == "" {
		verb, at = english.WordAfter(text, at)
	}
	next, end := english.WordAfterAdverbs(text, at)
	if next == "a" || next == "an" || next == "the" {
		next, end = english.WordAfter(text, end)
	}
	after, _ := english.WordAfter(text, end)
	words := strings.Fields(english.Fold(name))
	return english.Copulas[verb] && english.IsContentWord(next) && slices.Contains(words, next) &&
		(!english.IsContentWord(after) || slices.Contains(words, after))
}

// possessiveOf drops what follows a common noun, since "the eyes of bees' colour" would be the bees'. It reports false
// if what is left names nothing in particular.
func (p *planner) possessiveOf(e *entity, name string) (string, bool) {
	ph := mention.Phrase{Words: mention.Tokenize(name, 0, len(name))}
	if len(ph.Words) == 0 {
		return "", false
	}
	if head := ph.Head(); e.sourceAt != nil && !ph.Words[head].Capital && !ph.Words[len(ph.Words)-1].Capital && head < len(ph.Words)-1 {
		if ph.Words = ph.Words[:head+1]; !ph.Words[head].IsNominal() {
			return "", false
		}
		if name = name[:ph.End()]; !english.Determiners[ph.Words[0].Folded] && !ph.Has("'s") && !ph.Has("'") {
			name = "the " + name
		}
	}
	last := ph.Words[len(ph.Words)-1]
	switch {
	case last.Folded == "'s":
		return name, true
	case e.used.Has(english.Gendered) || !english.HasPluralEnding(last.Folded):
	case !last.Capital, ph.Words[0].Folded == "the", (e.used.Has(english.Plural) || len(ph.Words) > 1) && !ph.Has("and"):
		return name + p.apostrophe, true
	}
	return name + p.apostrophe + "s", true
}
