package distill

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
	"lingmess/internal/model/scoring"
	"lingmess/internal/offsets"
	"lingmess/internal/text"
)

func TestScoresBecomeProbabilitiesOfEntities(t *testing.T) {
	no := float32(math.Inf(-1))
	log := func(odds float64) float32 { return float32(2 * math.Log(odds)) }
	w := scores{ // "Ada she ran her", with "her" in two subwords
		window:   text.Window{Words: []int{text.NoWord, 0, 1, 2, 3, 3, text.NoWord}},
		spans:    []offsets.Span{{First: 1, Last: 1}, {First: 2, Last: 2}, {First: 3, Last: 3}, {First: 4, Last: 4}, {First: 4, Last: 5}},
		mentions: []float32{9, 9, -9, 9, 0},
		pairs: []float32{
			no, no, no, no, no,
			log(9), no, no, no, no,
			no, no, no, no, no,
			log(9), no, no, no, no,
			log(0.75), log(0.75), no, no, no, // Neither beats ε alone.
		},
		temperature: 2,
		types:       []scoring.TypeGuess{{Type: "place", Probability: 0.9}, {Type: "person", Probability: 0.6}, {}, {}, {Type: "person", Probability: 0.6}},
	}
	doc, err := w.labels().apply(&corpus.Document{Tokens: []string{"Ada", "she", "ran", "her"}})
	require.NoError(t, err)
	assert.JSONEq(t, `[[0,0,0,100], [1,1,0,100,0,90], [3,3,0,50,0,60]]`, string(doc.Fields[Field]))
	assert.Equal(t, [][]corpus.Span{{{0, 0}, {1, 1}, {3, 3}}}, doc.Clusters)
	assert.Equal(t, []string{"person"}, doc.Types)

	labels, err := Of(doc)
	require.NoError(t, err)
	assert.Equal(t, Label{Words: corpus.Span{3, 3}, Mention: 0.5, Links: []Link{{0, 0.6}}}, labels[2])
	assert.Equal(t, Label{Words: corpus.Span{3, 3}, Entity: 3, Mention: 0.5, Links: []Link{{3, 0.6}}}, labels.join(w.labels()[2:])[3].rounded(t))
}

func (s Label) rounded(t *testing.T) (rounded Label) {
	t.Helper()
	data, err := json.Marshal(s)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &rounded))
	return rounded
}

func TestBadProbabilitiesAreNamed(t *testing.T) {
	for field, want := range map[string]string{
		`[[0,0,0]]`: "is not [first, last", `[[0,0,0,101]]`: "over 100 percent", `[[0,0,0,9,0,70,1,70]]`: "over 100 percent",
		`[[0,2,0,50]]`: "outside the document's 2 words", `"high"`: `the field "probabilities"`,
	} {
		_, err := Of(&corpus.Document{Tokens: []string{"a", "b"}, Fields: map[string]json.RawMessage{Field: json.RawMessage(field)}})
		assert.ErrorContains(t, err, want)
	}
}
