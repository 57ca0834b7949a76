package server

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

func (s site) chunks(query, body string) answer {
	s.t.Helper()
	return s.do(s.request(http.MethodPost, "/v1/chunk"+query, strings.NewReader(body)))
}

func TestTheChunksAreTheWritersLines(t *testing.T) {
	s := newSite(t, Options{})
	for query, options := range map[string]coref.ChunkOptions{
		"": {}, "?max-sentences=1": {MaxSentences: 1}, "?max-words=4": {MaxWords: 4}, "?max-sentences=1&min-confidence=1": {MaxSentences: 1, MinConfidence: 1},
	} {
		for _, body := range []string{bodyOf(story), bodyOf(""), `{"id": 7, "title": "Keepers", "text": "# Mara\n\n` + story + `", "mine": [1]}`} {
			var lines strings.Builder
			for result, err := range s.resolver.ResolveCorpus(t.Context(), corpus.ReadFrom(strings.NewReader(body), "text.jsonl"), coref.CorpusOptions{}) {
				require.NoError(t, err)
				require.NoError(t, coref.NewWriter(&lines, corpus.JSONL).WriteChunks(result, options))
			}
			assert.JSONEq(t, `{"chunks": [`+strings.ReplaceAll(strings.TrimSpace(lines.String()), "\n", ",")+"]}", s.chunks(query, body).body, query)
		}
	}
	assert.Len(t, s.chunks("?max-sentences=1", bodyOf(story)).field("chunks"), 2)
}

func TestTheDescriptionHasExactlyTheFieldsOfAChunk(t *testing.T) {
	spanish := strings.Repeat("La guardiana del faro pintaba la torre todas las primaveras, y su hermano venía a verla con dos cabras. ", 3)
	chunks, _ := newSite(t, Options{}).chunks("", bodyOf(spanish)).field("chunks").([]any)
	require.Len(t, chunks, 1)
	fields := described(t).Components.Schemas["Chunk"].Value.Properties
	assert.Len(t, chunks[0], len(fields))
	for name := range fields {
		assert.Contains(t, chunks[0], name)
	}
}

func TestABadRequestForChunksNamesItsCause(t *testing.T) {
	s := newSite(t, Options{})
	for query, cause := range map[string]string{"?max-words=0": "above 0", "?max-sentences=many": "whole number", "?rewrite=true": `no parameter "rewrite"`} {
		s.assertRefused(s.chunks(query, bodyOf(story)), http.StatusBadRequest, cause)
	}
	repeated := `{"text": "` + strings.Repeat("Go. ", 1000) + `", "mine": "` + strings.Repeat("x", 20_000) + `"}`
	s.assertRefused(s.chunks("?max-sentences=1", repeated), http.StatusRequestEntityTooLarge, "200 times")
}
