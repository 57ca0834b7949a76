package link

import (
	"cmp"
	"slices"
	"strings"

	"lingmess/internal/text/english"
	"lingmess/internal/text/rewrite"
)

// A Bearer is what tells whether an entity is the same as another of its name.
type Bearer struct {
	rewrite.Names
	Type     string
	Identity int // of a known entity or a speaker, or 0
}

// A model links a name where its training corpus did, and so leaves many a repeated one alone, as in "a Mozilla
// engineer". A graph needs one node for all of them.

// JoinNamesakes groups the entities that have the same proper name and type, unless the text tells them apart. Each
// group lists indices in rising order, and the groups are in the order of their first.
func JoinNamesakes(entities []Bearer) [][]int {
	var groups []*namesakes
	byName, owners := map[nameKey][]*namesakes{}, fullerNames(entities)
	// Those with a fuller name go first, so that "Smith" finds "Jane Smith" wherever she stands.
	for _, short := range []bool{false, true} {
		for i, e := range entities {
			key := e.key(e.Full)
			fuller := owners[key]
			if short != (len(fuller) > 0) {
				continue
			}
			if len(fuller) == 1 && len(owners[fuller[0]]) == 0 {
				key = fuller[0]
			}
			group := &namesakes{}
			isDoubtful := e.Full == "" || e.Another || len(fuller) > 1 && e.isPerson()
			if !isDoubtful {
				group = fittingGroup(byName[key], e, group)
			}
			if group.members == nil {
				if groups = append(groups, group); e.Full != "" && (!isDoubtful || e.Another) && len(byName[key]) < mostNamesakes {
					byName[key] = append(byName[key], group)
				}
			}
			group.add(i, e)
		}
	}
	joined := make([][]int, len(groups))
	for i, group := range groups {
		joined[i] = slices.Sorted(slices.Values(group.members))
	}
	slices.SortFunc(joined, func(a, b []int) int { return a[0] - b[0] })
	return joined
}

// mostNamesakes bounds the work for one name.
const mostNamesakes = 16

type nameKey struct{ name, entityType string }

func (b Bearer) key(name string) nameKey {
	return nameKey{strings.TrimPrefix(english.Fold(name), "the "), b.Type}
}

func (b Bearer) isPerson() bool { return b.Type == "person" || b.Type == "" && b.Gender != 0 }

// region is where a place lies. What follows the name of a person or a firm is a role, of which it may have several.
func (b Bearer) region() string {
	if b.Type == "place" || b.Type == "" && !b.isPerson() {
		return b.Qualifier
	}
	return ""
}

// fullerNames lists, for each short name, up to two full ones that it may stand for: those of the entities that are
// also called by it, and of the people whose first or last name it is.
func fullerNames(entities []Bearer) map[nameKey][]nameKey {
	owners := map[nameKey][]nameKey{}
	for _, e := range entities {
		full, short := e.key(e.Full), e.All
		if words := strings.Fields(e.Full); e.isPerson() && len(words) > 1 && !slices.ContainsFunc(words, joinsNames) {
			short = append(slices.Clip(short), words[0], words[len(words)-1])
		}
		for _, name := range short {
			if key := e.key(name); len(key.name) < len(full.name) && len(owners[key]) < 2 && !slices.Contains(owners[key], full) {
				owners[key] = append(owners[key], full)
			}
		}
	}
	return owners
}

// joinsNames finds the word that makes a group of "Anna and Luke", which neither name stands for.
func joinsNames(word string) bool {
	return slices.Contains([]string{"and", "&", "or", "nor"}, english.Fold(word))
}

// namesakes are entities that are taken for one, with all that any of them shows.
type namesakes struct {
	members   []int
	gender    english.Agreement
	qualifier string
	identity  int
}

func (n *namesakes) add(index int, e Bearer) {
	n.members = append(n.members, index)
	n.gender, n.qualifier, n.identity = cmp.Or(n.gender, e.Gender), cmp.Or(n.qualifier, e.region()), cmp.Or(n.identity, e.Identity)
}

// fittingGroup returns the one group that an entity fits. If it fits none or several, it gets the fresh one.
func fittingGroup(groups []*namesakes, e Bearer, fresh *namesakes) *namesakes {
	fitting := slices.DeleteFunc(slices.Clone(groups), func(n *namesakes) bool {
		return clash(n.gender, e.Gender) || clash(n.qualifier, e.region()) || clash(n.identity, e.Identity)
	})
	if len(fitting) != 1 {
		return fresh
	}
	return fitting[0]
}

// clash reports whether two facts are both known, and differ.
func clash[T comparable](a, b T) bool {
	var unknown T
	return a != unknown && b != unknown && a != b
}
