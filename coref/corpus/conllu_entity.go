package corpus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// An entityLayout is the value of "# global.Entity": the names of the attributes in an opening bracket.
type entityLayout string

const corefUDLayout entityLayout = "eid-etype-head-other"

func (l entityLayout) attributes() []string { return strings.Split(string(l), "-") }

// perDocument reports whether ids are GUM's, which start again in each document. CorefUD's hold for a whole file.
func (l entityLayout) perDocument() bool { return slices.Contains(l.attributes(), "GRP") }

func (l entityLayout) idIndex() int {
	return max(0, slices.IndexFunc(l.attributes(), func(name string) bool { return name == "eid" || name == "GRP" }))
}

// id finds the entity's id in the content of a bracket, which if it closes may hold nothing else.
func (l entityLayout) id(content string) string {
	values := strings.Split(content, "-")
	return values[min(l.idIndex(), len(values)-1)]
}

// values returns the attributes in the content of an opening bracket by name, without the id and those that are empty.
func (l entityLayout) values(content string) map[string]string {
	names, values := cmp.Or(l, corefUDLayout).attributes(), map[string]string{}
	for i, value := range strings.SplitN(content, "-", len(names)) {
		if i != l.idIndex() && value != "" {
			values[names[i]] = value
		}
	}
	return values
}

// head returns the head that the content of an opening bracket declares, or 0.
func (l entityLayout) head(content string) int {
	head, _ := strconv.Atoi(l.values(content)["head"]) // what is no number declares nothing
	return head
}

// lacks counts the values that l has no place for.
func (l entityLayout) lacks(values map[string]string) (count int) {
	for name := range values {
		if !slices.Contains(l.attributes(), name) {
			count++
		}
	}
	return count
}

// opening returns the content of an opening bracket. The head is counted from 1 within the mention, and 0 declares none.
func (l entityLayout) opening(id string, head int, others map[string]string) string {
	names := l.attributes()
	values := make([]string, len(names))
	for i, name := range names {
		if name != "head" {
			values[i] = others[name]
		} else if head > 0 {
			values[i] = strconv.Itoa(head)
		}
	}
	values[l.idIndex()] = id
	return strings.TrimRight(strings.Join(values, "-"), "-")
}

// isEntityLink reports whether a MISC attribute relates entities by their ids.
func isEntityLink(name string) bool {
	return name == "Bridge" || name == "SplitAnte" || name == "Split"
}
