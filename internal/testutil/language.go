package testutil

import (
	"testing"

	"github.com/stretchr/testify/require"

	"lingmess/internal/text/lexicon"
)

// Lexicon is the one that ships for a language.
func Lexicon(t *testing.T, code string) *lexicon.Lexicon {
	t.Helper()
	l, err := lexicon.Load(code, "")
	require.NoError(t, err)
	return l
}

// GoldenIn copies the golden model, and tells the copy that it is for another language.
func GoldenIn(t *testing.T, code string) string {
	t.Helper()
	l := Lexicon(t, code)
	return EditedGolden(t, func(config map[string]any) {
		config["lingmess"] = map[string]any{"lexicon": l.File().Lexicon, "language": l.File().Rules, "entity_linking": true}
	})
}
