package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lingmess/coref"
)

// An entity is a [coref.Entity] with what tells it from the others.
type entity struct {
	coref.Entity
	Number int // from 1, in the order of the text
	// rank is 0 for the most mentioned. Colours go round by rank, so that a book's main characters never share one.
	rank int
}

// Title is the name to show. A document that a caller made may lack full names.
func (e *entity) Title() string { return cmp.Or(e.FullName, e.Name) }

// Facts gives the type and the id, as far as the entity has them.
func (e *entity) Facts() string {
	var facts []string
	if e.Type != "" {
		facts = append(facts, e.Type)
	}
	if e.ID != "" {
		facts = append(facts, "id "+e.ID)
	}
	return strings.Join(facts, ", ")
}

// OtherNames lists the aliases that the title leaves unsaid.
func (e *entity) OtherNames() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(e.Aliases), func(alias string) bool { return alias == e.Title() }), " · ")
}

// entitiesOf returns the entities in the order of the text, and again with the most mentioned first.
func entitiesOf(doc *coref.Document) (inOrder, ranked []*entity) {
	for i, e := range doc.Entities {
		inOrder = append(inOrder, &entity{Entity: e, Number: i + 1})
	}
	ranked = slices.Clone(inOrder)
	slices.SortStableFunc(ranked, func(a, b *entity) int { return cmp.Compare(len(b.Mentions), len(a.Mentions)) })
	for rank, e := range ranked {
		e.rank = rank
	}
	return inOrder, ranked
}

// summary counts a document's entities and mentions.
func summary(doc *coref.Document) string {
	if len(doc.Entities) == 0 {
		return "no entities"
	}
	mentions := 0
	for _, e := range doc.Entities {
		mentions += len(e.Mentions)
	}
	return counted(len(doc.Entities), "entity", "entities") + ", " + counted(mentions, "mention", "mentions")
}

func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}
