package evaluate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
)

func TestPairsAreCountedByType(t *testing.T) {
	words := strings.Fields("Ada Byrne she her Byrne he")
	categorizer, err := categorize.New(categorize.DefaultLexicon())
	require.NoError(t, err)
	pairs := pairCounts{categorizer: categorizer}
	pairs.add(words, [][]corpus.Span{{{4, 4}, {0, 1}, {2, 2}, {3, 3}, {2, 2}}, {{5, 5}}}, [][]corpus.Span{{{0, 1}, {2, 2}, {3, 3}, {5, 5}}})
	assert.Equal(t, []TypeScore{
		{categorize.PronounsCompatible, score.PRF{Recall: 1, Precision: 1, F1: 1}, 1, 1},
		{categorize.PronounsIncompatible, score.PRF{}, 0, 2},
		{categorize.EntityPronoun, score.PRF{Recall: 0.5, Precision: 2.0 / 3, F1: 4.0 / 7}, 4, 3},
		{categorize.Match, score.PRF{}, 0, 0},
		{categorize.Contains, score.PRF{}, 1, 0},
		{categorize.Other, score.PRF{}, 0, 0},
	}, pairs.scores())
}

func TestCalibration(t *testing.T) {
	var links linkCounts
	assert.Equal(t, Calibration{Bands: []Band{}}, links.calibration())
	for _, right := range []bool{true, true, false} {
		links.add(1, right)
	}
	links.add(0.25, true)
	assert.Equal(t, Calibration{Error: (1 + 0.75) / 4, Bands: []Band{{0.2, 0.3, 1, 0.25, 1}, {0.9, 1, 3, 1, 2.0 / 3}}}, links.calibration())
}
