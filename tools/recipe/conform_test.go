package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/coref/corpus"
	"lingmess/internal/distill"
)

func sureOf(spans ...corpus.Span) (labels distill.Labels) {
	for i, span := range spans {
		labels = append(labels, distill.Label{Words: span, Entity: i, Mention: 1})
	}
	return labels
}

func TestConformingTakesTheTeachersBoundaries(t *testing.T) {
	doc := &corpus.Document{
		Tokens:   strings.Fields("The mayor of Lyon spoke . Then the mayor left the hall ."),
		Clusters: [][]corpus.Span{{{7, 8}, {0, 1}}, {{10, 11}}},
	}
	labels := append(sureOf(corpus.Span{0, 3}, corpus.Span{7, 8}), distill.Label{Words: corpus.Span{10, 11}, Mention: 0.2})
	conformed := conform(doc, labels)
	assert.Equal(t, [][]corpus.Span{{{0, 3}, {7, 8}}}, conformed.Clusters)
	assert.JSONEq(t, "true", string(conformed.Fields["partial"]))
}

func TestConformingDropsAppositionsPredicatesAndIndefinitePhrases(t *testing.T) {
	mentions := []corpus.Span{{0, 0}, {2, 3}, {7, 7}, {9, 10}, {12, 13}, {17, 18}}
	doc := &corpus.Document{
		Tokens:   strings.Fields("Ada , the cook , sang . She was the best . A cook rests , and the woman did ."),
		Clusters: [][]corpus.Span{mentions},
	}
	assert.Equal(t, [][]corpus.Span{{{0, 0}, {7, 7}, {17, 18}}}, conform(doc, sureOf(mentions...)).Clusters)
}

func TestConformingAddsOnlyPronounsThatTheTeacherIsSureOf(t *testing.T) {
	doc := &corpus.Document{Tokens: strings.Fields("Ada said she knew her way"), Clusters: [][]corpus.Span{{{0, 0}}}}
	pronoun := func(at int, probability float64) distill.Label {
		return distill.Label{Words: corpus.Span{at, at}, Mention: 1, Links: []distill.Link{{Probability: probability}}}
	}
	labels := append(sureOf(corpus.Span{0, 0}), pronoun(2, 0.9), pronoun(4, 0.6))
	assert.Equal(t, [][]corpus.Span{{{0, 0}, {2, 2}}}, conform(doc, labels).Clusters)
}
