package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChunkWritesALineForEachChunk(t *testing.T) {
	const input = `{"id": "a", "title": "Log", "index": "mine", "known": [{"name": "Zoë", "id": 12345678901234567890, "type": "cook"}],` +
		` "turns": [{"speaker": "Tom", "text": "Café shut."}, {"speaker": "Ida", "text": "Ask Zoë."}]}` + "\n{\"text\": 1}\n{\"text\": \"\"}\n"
	got := lingmess(t, input, withGolden("chunk", "--input", "json", "--max-words", "3")...)
	assert.Equal(t, exitFailure, got.status)
	assert.Contains(t, got.stderr, `stdin:2: "text" must be a string`)
	lines := decodeLines[json.RawMessage](t, got.stdout)
	require.Len(t, lines, 2)
	assert.JSONEq(t, `{"doc_key": "a", "id": "a", "title": "Log", "input_index": "mine", "index": 1, "text": "Ask Zoë.",
		"start": 11, "end": 19, "start_byte": 12, "end_byte": 21, "headings": ["Log"], "standalone": "Log\nIda: Ask Zoë.",
		"entities": [{"entity": 0, "full_name": "Zoë", "type": "cook", "id": 12345678901234567890}]}`, string(lines[1]))
	assert.Contains(t, got.stdout, `"id":12345678901234567890`)
}

func TestChunkRefusesLimitsBelowOne(t *testing.T) {
	for _, flag := range []string{"--max-words=0", "--max-sentences=0", "--max-words=-1", "--threads=-1", "--devices=tpu"} {
		assert.Equal(t, exitUsage, lingmess(t, "", "chunk", "--text", "a", flag).status, flag)
	}
}
