package rewrite

import (
	"slices"
	"sort"
	"strings"

	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// Introduce returns the edits that let each part of a text be read alone. In a part that lacks an entity's full name,
// its first mention that can take the name gets it. A pronoun or a short name is replaced. A description says something
// of its own, so it keeps its words and gains the name in brackets, as in an edited quotation.
//
// The parts are in order and apart, and so are the edits.
func (n *englishNamer) Introduce(entities []Entity, minConfidence float64, parts []offsets.Range, canEdit func(Edit) bool) (edits []Edit) {
	p := newPlanner(n.text, entities, Options{MinConfidence: minConfidence})
	for _, s := range p.sites {
		if e := s.entity; p.fullNameOf(e).written != "" && e.state == unspelled {
			e.name, e.state = e.full.written, spelled
		}
	}
	for _, s := range p.sites {
		p.spell(s.entity)
	}
	for _, part := range parts {
		said, settled, done := newSaid(part.In(p.text)), map[*entity]bool{}, part.Start
		for _, s := range p.sitesFrom(part.Start, part.End) {
			e := s.entity
			if settled[e] || s.Start < done || s.frozen || e.name == "" {
				continue
			}
			holdsSource := e.sourceAt != nil && e.full.written == "" && part.Start <= e.sourceAt.Start && e.sourceAt.Start < part.End
			if settled[e] = holdsSource || said.has(e.name); settled[e] {
				continue
			}
			edit, ok := p.introduction(s)
			if ok = ok && edit.End <= part.End && canEdit(edit); ok {
				edits, done = append(edits, edit), edit.End
				said.add(edit.Text)
			}
			// After "Smith", a later "she" must not become "Jane Smith", who would seem to be someone else.
			settled[e] = ok || !mention.IsPronoun(p.text[s.Start:s.End])
		}
	}
	return edits
}

// introduction returns the edit that gives a mention its entity's name.
func (p *planner) introduction(s site) (Edit, bool) {
	if s.Confidence < p.opts.MinConfidence {
		return Edit{}, false
	}
	switch ph := p.read(s.Mention, s.entity.used); {
	case mention.IsPronoun(p.text[s.Start:s.End]):
		return p.namePronoun(s)
	case !canName(p.text, ph, s.entity.used):
	case ph.IsProper() && !p.isCapitalisedNoun(ph):
		return p.replaceInSentence(s)
	default:
		return p.gloss(s, ph)
	}
	return Edit{}, false
}

// namePronoun keeps the narrator's "we", which the later ones must match, and a subject that several verbs agree with.
func (p *planner) namePronoun(s site) (Edit, bool) {
	if pro, _ := english.LookUpPronoun(p.text[s.Start:s.End]); s.entity.narrator && pro.Person == 1 {
		return p.replace(s, true)
	}
	if !p.wanted(s) {
		return Edit{}, false
	}
	edit, ok := p.replaceInSentence(s)
	if ok && len(p.furtherVerbs(s, edit, len(p.text))) > 0 {
		return p.replace(s, true)
	}
	return edit, ok
}

func (p *planner) replaceInSentence(s site) (Edit, bool) {
	edit, ok := p.replace(s, false)
	if ok && takesCapital(p.text, edit.Start) {
		edit.Text = capitalize(edit.Text)
	}
	return edit, ok
}

// gloss adds the name to a description that leans on an earlier mention: "the film [Jaws]". Failing a proper name it
// adds a fuller description with the same noun: "the force [the Coriolis force]".
func (p *planner) gloss(s site, ph mention.Phrase) (Edit, bool) {
	e, full, first := s.entity, p.fullNameOf(s.entity), ph.Words[0].Folded
	name, ok := p.nameAt(s)
	role := english.Pronouns[first].Role
	isDefinite := first == "the" || role == english.Demonstrative || role == english.Possessive || role == english.ObjectOrPossessive
	switch {
	case !ok, !isDefinite, ph.Restricted:
		return Edit{}, false
	case full.written != "", e.sourceAt == nil:
		ok = p.refersBack(s, ph, full)
	default:
		ok = e.sourceAt.Start < s.Start && narrows(e.source, ph)
	}
	if ok && ph.PossessiveEnd > 0 {
		name, ok = p.possessiveOf(e, name)
	}
	return p.annotation(s, max(ph.End(), ph.PossessiveEnd), name), ok
}

// narrows reports whether a description has all the telling words of another, and more.
func narrows(long, short mention.Phrase) bool {
	return addsTo(long, short) && !addsTo(short, long) && !long.Has("various") && !long.Has("different")
}

// Says reports whether a text has a name's words in a row, whatever their case, and with or without its article.
func Says(text, name string) bool { return newSaid(text).has(name) }

// said holds the folded words of a text, with the places of each.
type said struct {
	words  []string
	places map[string][]int
}

func newSaid(text string) *said {
	s := &said{places: map[string][]int{}}
	s.add(text)
	return s
}

func (s *said) add(text string) {
	for _, word := range foldedWords(text) {
		s.places[word], s.words = append(s.places[word], len(s.words)), append(s.words, word)
	}
}

func (s *said) has(name string) bool {
	words := foldedWords(name)
	if len(words) > 1 && (words[0] == "the" || words[0] == "a" || words[0] == "an") {
		words = words[1:]
	}
	return len(words) == 0 || slices.ContainsFunc(s.places[words[0]], func(at int) bool {
		return slices.Equal(s.words[at:min(at+len(words), len(s.words))], words)
	})
}

func foldedWords(text string) []string {
	return strings.FieldsFunc(english.Fold(text), func(r rune) bool { return !english.IsWordRune(r) })
}

func (a *annotator) Introduce(entities []Entity, minConfidence float64, parts []offsets.Range, canEdit func(Edit) bool) (edits []Edit) {
	entities = slices.Clone(entities)
	names := make([]string, len(entities))
	for i, e := range entities {
		if e.Name == "" {
			entities[i].Name = a.Names(e.Mentions).Full
		}
		names[i], _ = a.nameOf(entities[i].Name, e.Mentions)
	}
	all := a.Plan(entities, Options{AllMentions: true, MinConfidence: minConfidence})
	for _, part := range parts {
		said := newSaid(part.In(a.text))
		for _, edit := range all[sort.Search(len(all), func(i int) bool { return all[i].Start >= part.Start }):] {
			if edit.End > part.End {
				break
			}
			if !said.has(names[edit.Entity]) && canEdit(edit) {
				edits = append(edits, edit)
				said.add(edit.Text)
			}
		}
	}
	return edits
}
