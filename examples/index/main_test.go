package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChunksStandAlone(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), "notes", &out))
	var texts []string
	for line := range strings.Lines(out.String()) {
		var e entry
		require.NoError(t, json.Unmarshal([]byte(line), &e))
		texts = append(texts, e.Text)
	}
	require.Len(t, texts, 4)
	assert.Contains(t, texts[1], "The ferry > In winter\n- Thomas sails only at noon.")
	assert.Contains(t, texts[3], "The lighthouse > The keeper > The log\nMaria wrote down the weather")
	assert.Contains(t, texts[3], "```text\n# she: calm, it: lit\n```")
}
