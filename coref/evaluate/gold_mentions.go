package evaluate

import (
	"strings"

	"lingmess/coref/corpus"
	"lingmess/internal/text/words"
)

// withGoldMentions copies a labelled document, and gives it its labelled spans as the only mentions.
func withGoldMentions(doc *corpus.Document, dropSingletons bool) *corpus.Document {
	given := *doc
	places, ok := words.Align(doc.Text, doc.Tokens)
	if !ok && doc.Tokens != nil { // It has only words, or its text has markup.
		given.Text = strings.Join(doc.Tokens, " ")
		places, _ = words.Align(given.Text, doc.Tokens)
	}
	given.Mentions = []corpus.Range{}
	for _, span := range goldMentions(doc, dropSingletons) {
		if place := (corpus.Range{Start: places[span[0]].Start, End: places[span[1]].End}); place.Start < place.End {
			given.Mentions = append(given.Mentions, place)
		}
	}
	return &given
}

// goldMentions are the spans that are scored.
func goldMentions(doc *corpus.Document, dropSingletons bool) (spans []corpus.Span) {
	for _, entity := range doc.Clusters {
		if len(entity) > 1 || !dropSingletons {
			spans = append(spans, entity...)
		}
	}
	return spans
}

// withUnlinked makes an entity of each given mention that the response lacks.
func withUnlinked(response [][]corpus.Span, given []corpus.Span) [][]corpus.Span {
	linked := newAnswerKey(response)
	for _, span := range given {
		if _, ok := linked[span]; !ok {
			linked[span], response = len(response), append(response, []corpus.Span{span})
		}
	}
	return response
}
