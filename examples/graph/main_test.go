package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEntitiesAreJoinedAcrossDocumentsAndMeetThroughPronouns(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), "news", &out))
	entities, meetings, _ := strings.Cut(out.String(), "\n\n")
	assert.Regexp(t, `"Harbor Foods" +organization +org-17 `, entities)
	assert.Equal(t, 1, strings.Count(entities, "Smith"), entities)
	assert.Regexp(t, `"Jane Smith" +"Omar Haddad" +"news/founding.md" +"She hired Omar Haddad a year later."`, meetings)
}
