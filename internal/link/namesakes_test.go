package link_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/link"
	"lingmess/internal/text/english"
	"lingmess/internal/text/rewrite"
)

func TestJoinNamesakes(t *testing.T) {
	type all = []link.Bearer
	bearer := func(entityType string, names ...string) link.Bearer {
		return link.Bearer{Names: rewrite.Names{Full: names[0], All: names}, Type: entityType}
	}
	firm := func(names ...string) link.Bearer { return bearer("organization", names...) }
	person := func(names ...string) link.Bearer { return bearer("person", names...) }
	smith := func(change func(*link.Bearer)) link.Bearer {
		b := person("Smith")
		change(&b)
		return b
	}
	she, he := smith(func(b *link.Bearer) { b.Gender = english.Feminine }), smith(func(b *link.Bearer) { b.Gender = english.Masculine })
	known := func(identity int) link.Bearer { return smith(func(b *link.Bearer) { b.Identity = identity }) }
	of := func(place string) link.Bearer {
		return smith(func(b *link.Bearer) { b.Type, b.Qualifier = "place", place })
	}
	as := func(role string) link.Bearer { return smith(func(b *link.Bearer) { b.Qualifier = role }) }

	for name, c := range map[string]struct {
		entities all
		want     [][]int
	}{
		"one name and type":     {all{firm("Norvik"), bearer("place", "Norvik"), firm("NORVIK")}, [][]int{{0, 2}, {1}}},
		"no names":              {all{{}, {}}, [][]int{{0}, {1}}},
		"an alias":              {all{firm("Norvik"), firm("Norvik Air", "Norvik")}, [][]int{{0, 1}}},
		"only a part of a name": {all{firm("Norvik"), firm("Norvik Air"), firm("Norvik")}, [][]int{{0, 2}, {1}}},
		"an alias of two firms": {all{firm("Norvik Air", "Norvik"), firm("Norvik Bank", "Norvik"), firm("Norvik"), firm("Norvik")}, [][]int{{0}, {1}, {2, 3}}},
		"a surname":             {all{person("Smith"), person("Jane Smith")}, [][]int{{0, 1}}},
		"the surname of two":    {all{person("Jane Smith"), person("John Smith"), person("Smith"), person("Smith")}, [][]int{{0}, {1}, {2}, {3}}},
		"two genders":           {all{she, he, she, person("Smith")}, [][]int{{0, 2}, {1}, {3}}},
		"two known entities":    {all{known(-1), known(-2)}, [][]int{{0}, {1}}},
		"two qualifiers":        {all{of("Oslo"), of("Bergen"), of("Oslo")}, [][]int{{0, 2}, {1}}},
		"two roles":             {all{as("Chair"), as("Treasurer")}, [][]int{{0, 1}}},
		"another of that name":  {all{person("Smith"), smith(func(b *link.Bearer) { b.Another = true })}, [][]int{{0}, {1}}},
	} {
		assert.Equal(t, c.want, link.JoinNamesakes(c.entities), name)
	}
}

func TestNobodyIsTheNamesakeOfAGroupThatTheyAreIn(t *testing.T) {
	for _, group := range []string{"Anna and Luke", "Anna & Luke", "Anna or Luke", "Anna, Tom and Luke"} {
		bearers := make([]link.Bearer, 3)
		for i, name := range []string{"Anna", group, "Luke"} {
			bearers[i].Full, bearers[i].Type = name, "person"
		}
		assert.Equal(t, [][]int{{0}, {1}, {2}}, link.JoinNamesakes(bearers), group)
	}
}
