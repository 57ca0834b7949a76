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

// head returns the head that the content of an opening bracket declares, or 0.
func (l entityLayout) head(content string) int {
	values, i := strings.Split(content, "-"), slices.Index(cmp.Or(l, corefUDLayout).attributes(), "head")
	if i < 0 || i >= len(values) {
		return 0
	}
	head, _ := strconv.Atoi(values[i]) // what is no number declares nothing
	return head
}

// opening returns the content of an opening bracket. The head is counted from 1 within the mention.
func (l entityLayout) opening(id string, head int) string {
	names := l.attributes()
	values := make([]string, len(names))
	if i := slices.Index(names, "head"); i >= 0 {
		values[i] = strconv.Itoa(head)
	}
	values[l.idIndex()] = id
	return strings.TrimRight(strings.Join(values, "-"), "-")
}

// isEntityLink reports whether a MISC attribute relates entities by their ids.
func isEntityLink(name string) bool {
	return name == "Bridge" || name == "SplitAnte" || name == "Split"
}
