package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestConvertNamesTheDocumentsThatItJoins(t *testing.T) {
	const nameless = "# begin document \n0\tRain\t(1)\n# end document\n"
	a, b := writeFile(t, "a.conll", nameless), writeFile(t, "b.conll", nameless)
	assert.Equal(t, nameless, succeed(t, "", "convert", a, "--format", "conll"))

	joined := succeed(t, "", "convert", a, b, "--format", "conll")
	assert.Contains(t, joined, "#begin document (a); part 0\n")
	assert.Contains(t, joined, "#begin document (b); part 0\n")
}
