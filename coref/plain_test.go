package coref_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
)

var markedMention = regexp.MustCompile(`\[([^]]+)\](\d)`)

// unmark returns a case's text, and the digit of each marked mention.
func unmark(line string) (text string, labels map[coref.Range]string) {
	labels = map[coref.Range]string{}
	for {
		at := markedMention.FindStringSubmatchIndex(line)
		if at == nil {
			return line, labels
		}
		words := line[at[2]:at[3]]
		labels[coref.Range{Start: at[0], End: at[0] + len(words)}] = line[at[4]:at[5]]
		line = line[:at[0]] + words + line[at[1]:]
	}
}

// agrees reports whether doc has the marked mentions, to the byte, and groups them as the labels do.
func agrees(doc *coref.Document, labels map[coref.Range]string) bool {
	entityOf := map[coref.Range]int{} // from 1
	for i, entity := range doc.Entities {
		for _, m := range entity.Mentions {
			entityOf[m.Range()] = i + 1
		}
	}
	for a, label := range labels {
		if (label == "0") != (entityOf[a] == 0) {
			return false
		}
		for b, other := range labels {
			if (label == other) != (entityOf[a] == entityOf[b]) {
				return false
			}
		}
	}
	return true
}

// The floors are what the built-in model has reached. Rounding to int8 can tip a near tie.
func TestBuiltinGetsPlainCasesRight(t *testing.T) {
	file, err := os.ReadFile(filepath.Join("testdata", "plain.txt"))
	require.NoError(t, err)
	cases := slices.DeleteFunc(strings.Split(string(file), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	require.Len(t, cases, 50)
	for precision, floor := range map[coref.Precision]int{coref.Float32: 47, coref.Int8: 46} {
		r, right := load(t, "builtin", coref.WithPrecision(precision)), 0
		for _, line := range cases {
			if text, labels := unmark(line); agrees(resolve(t, r, text), labels) {
				right++
			} else {
				t.Logf("wrong in %s: %s", precision, line)
			}
		}
		t.Logf("%s: %d of %d", precision, right, len(cases))
		assert.GreaterOrEqual(t, right, floor, precision)
	}
}
