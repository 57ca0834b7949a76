package concurrent

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMapKeepsTheOrderOfResultsAndOfErrors(t *testing.T) {
	parse := func(_ int, word string) (int, error) { return strconv.Atoi(word) }
	for _, cores := range []int{0, 1, 7} {
		numbers, err := Map(cores, strings.Fields("3 1 4 1 5"), parse)
		require.NoError(t, err)
		assert.Equal(t, []int{3, 1, 4, 1, 5}, numbers)

		_, err = Map(cores, strings.Fields("3 1 first"+strings.Repeat(" later", 100)), parse)
		assert.ErrorContains(t, err, "first")
	}
}
