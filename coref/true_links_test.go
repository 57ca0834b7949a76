package coref_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/internal/trace"
)

// Explain keeps every score, and so is the reference.
func TestTrueLinksAreTheBestTrueAntecedents(t *testing.T) {
	r := golden(t, coref.WithWindow(64))
	for markup, text := range map[coref.Markup]string{
		coref.PlainText: strings.Repeat(story+" ", 6),
		coref.Markdown:  strings.Repeat("# Mara Voss\n\n"+story+"\n\n", 6),
	} {
		all, err := r.Explain(t.Context(), coref.Input{Text: text, Markup: markup})
		require.NoError(t, err)
		doc := &corpus.Document{Text: text, Markup: markup}
		require.NoError(t, coref.SplitWords(t.Context(), doc))
		doc.Clusters = all.Clusters()

		want := map[coref.Range][]coref.Link{}
		for _, span := range all.Spans() {
			candidates, _ := all.Candidates(span)
			for _, e := range all.Entities {
				overlaps := slices.ContainsFunc(e.Mentions, func(m coref.Mention) bool { return m.Start < span.End && span.Start < m.End })
				best := slices.IndexFunc(candidates, func(l coref.Link) bool {
					return slices.ContainsFunc(e.Mentions, func(m coref.Mention) bool { return m.Range() == l.Antecedent })
				})
				if overlaps && best >= 0 {
					want[span] = append(want[span], candidates[best])
				}
			}
		}
		require.NotEmpty(t, want)

		var got []coref.Result
		var trueLinks map[coref.Range][]coref.Link
		ctx := context.WithValue(t.Context(), trace.TrueLinks{}, &trueLinks)
		for result, err := range r.ResolveCorpus(ctx, documents(doc), coref.CorpusOptions{}) {
			require.NoError(t, err)
			got = append(got, result)
		}
		require.Len(t, got, 1)
		assert.Equal(t, all.Entities, got[0].Entities, markup)
		assert.Len(t, trueLinks, len(want), markup)
		for span, links := range want {
			assert.ElementsMatch(t, links, trueLinks[span], "%s %v", markup, span)
		}
	}
}
