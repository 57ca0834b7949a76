// Package rewrite names entities, and replaces their pronouns by those names in grammatical English.
//
// It has no parser: it decides from word lists and from the few words around a mention. Where a
// replacement could not be made grammatical, the pronoun stays. docs/rewriting.md gives the rules. In any other language
// it only adds the name after the pronoun, which needs no grammar.
package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"lingmess/internal/text/english"
)

// An Entity is the mentions of one thing, in any order.
type Entity struct {
	Name     string // written as it is; if it is "", the mentions give one
	Mentions []Mention
	Narrator bool // each "I" and "we" of it is certain, and its name is that of one body unless it is plainly plural
}

// Mention is the bytes text[Start:End].
type Mention struct {
	Start, End int
	Confidence float64 // that the entity's name is right for it
	Speaker    string  // "" if unknown
}

// Options choose the mentions to replace. The zero value replaces third-person pronouns, however doubtful.
type Options struct {
	FirstAndSecondPerson bool    // also "I", "we" and "you"
	AllMentions          bool    // also descriptions and short names of what has a full name
	MinConfidence        float64 // only mentions whose name is at least this sure
	Annotate             bool    // keep the mention, and add the name: "She [Maria] left."
}

// Edit puts Text in the place of the bytes from Start to End. An annotation's Text starts with those bytes.
type Edit struct {
	Start, End int
	Text       string
	Entity     int     // an index into what [Plan] was given
	Confidence float64 // the mention's
	// AfterSubject is 0, unless this only makes a further verb agree. It then counts the bytes since its subject's edit starts.
	AfterSubject int
}

// Plan returns the replacements for a text, sorted and disjoint. A mention that is empty or not inside the text is ignored.
func Plan(text string, entities []Entity, opts Options) []Edit {
	p := newPlanner(text, entities, opts)
	for _, site := range p.sites {
		p.spell(site.entity)
	}
	return p.edits(p.sites, opts.Annotate, -1, len(text))
}

type planner struct {
	reader
	opts       Options
	apostrophe string    // the kind that the text mostly uses
	sites      []site    // all mentions, by start, the longer first
	spelling   []*entity // the entities whose names are being spelled, each inside the one before
	casing     casing
	sentences  []int                      // where each starts; read on first use
	namesakes  map[string]english.WordSet // the capitalised words beside each other one; read on first use
}

// site is a mention that might be replaced.
type site struct {
	Mention
	entity *entity
	frozen bool // part of a circular name
}

func newPlanner(text string, entities []Entity, opts Options) *planner {
	p := &planner{reader: newReader(text), opts: opts, apostrophe: "'", casing: casing{text: text}}
	if strings.Count(text, "’") > strings.Count(text, "'") {
		p.apostrophe = "’"
	}
	for index, given := range entities {
		given.Mentions = slices.DeleteFunc(slices.Clone(given.Mentions), func(m Mention) bool { return !m.within(text) })
		slices.SortFunc(given.Mentions, byPlace)
		e := p.newEntity(index, given)
		for _, m := range given.Mentions {
			p.sites = append(p.sites, site{Mention: m, entity: e})
		}
	}
	slices.SortStableFunc(p.sites, func(a, b site) int { return byPlace(a.Mention, b.Mention) })
	return p
}

func (m Mention) within(text string) bool {
	return 0 <= m.Start && m.Start < m.End && m.End <= len(text)
}

func byPlace(a, b Mention) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
}

// sitesFrom returns the mentions that start in [start, end).
func (p *planner) sitesFrom(start, end int) []site {
	search := func(at int) int {
		i, _ := slices.BinarySearchFunc(p.sites, at, func(s site, at int) int { return cmp.Compare(s.Start, at) })
		return i
	}
	return p.sites[search(start):search(end)]
}

// edits replaces what it can of sites, an outer mention before those inside it, up to the byte limit.
// A replacement at the byte lowerAt gets no capital.
func (p *planner) edits(sites []site, annotate bool, lowerAt, limit int) []Edit {
	var edits, verbs []Edit
	done := 0
	for _, s := range sites {
		if s.Start < done || s.frozen || s.entity.name == "" || !p.wanted(s) {
			continue
		}
		edit, ok := p.replace(s, annotate)
		if !ok || edit.End > limit {
			continue
		}
		if !annotate && edit.Start != lowerAt && takesCapital(p.text, edit.Start) {
			edit.Text = capitalize(edit.Text)
		}
		if edit.Text != p.text[edit.Start:edit.End] {
			edits, done = append(edits, edit), edit.End
			if !annotate {
				verbs = append(verbs, p.furtherVerbs(s, edit, limit)...)
			}
		}
	}
	return withVerbs(edits, verbs)
}

// wanted reports whether the options ask for a mention to be replaced.
func (p *planner) wanted(s site) bool {
	if s.Confidence < p.opts.MinConfidence {
		return false
	}
	pro, ok := english.LookUpPronoun(p.text[s.Start:s.End])
	switch {
	case !ok:
		return p.opts.AllMentions
	case pro.Role == english.Fixed, pro.Role == english.Demonstrative: // "That" is as often a whole statement.
		return false
	default:
		return pro.Person == 3 || p.opts.FirstAndSecondPerson
	}
}
