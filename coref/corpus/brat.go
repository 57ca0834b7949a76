package corpus

import (
	"bufio"
	"errors"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// bratSpan is a line of brat's standoff format: an id, a type with offsets, and the text.
	bratSpan = regexp.MustCompile(`^T\d+\t\S+ \d+ \d+[\d; ]*\t`)

	errBrat = errors.New("it holds brat's standoff annotations, which are not read: convert them to CoNLL-U, CoNLL-2012 or JSON Lines")
)

// isBrat knows the labels that would otherwise be taken for prose. It consumes nothing.
func isBrat(r *bufio.Reader, name string) bool {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) == ".ann" || bratSpan.MatchString((&lookahead{r: r}).next())
}
