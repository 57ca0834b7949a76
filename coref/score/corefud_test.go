package score_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/internal/testutil"
)

type corefUDCase struct {
	Key, Response    string
	Match            score.Match
	Singletons       bool
	MUC, BCub, CEAFe float64
}

// These two responses put one mention in two entities, which the CorefUD format forbids. Its scorer warns, and counts
// the mention twice. Here it counts once, as in the CoNLL-2012 scorer, and they are then the same as the response named.
var repeatedAcrossEntities = map[string]string{
	"exact-match/TC-A-8.response": "exact-match/TC-A-7.response",
	"exact-match/TC-A-9.response": "exact-match/TC-A-7.response",
}

func TestAgreesWithTheCorefUDScorer(t *testing.T) {
	data, err := os.ReadFile(testutil.Path(t, "data", "corefud-cases", "expected.jsonl"))
	require.NoError(t, err)
	var cases []corefUDCase
	for line := range bytes.Lines(data) {
		var c corefUDCase
		require.NoError(t, json.Unmarshal(line, &c))
		cases = append(cases, c)
	}
	require.Len(t, cases, 546)

	read := func(name string) []*corpus.Document {
		docs, err := corpus.ReadAll(testutil.Path(t, "data", "corefud-cases", name))
		require.NoError(t, err)
		return docs
	}
	for _, c := range cases {
		want := c
		for _, other := range cases {
			if other.Response == repeatedAcrossEntities[c.Response] && other.Match == c.Match && other.Singletons == c.Singletons {
				want = other
			}
		}
		got, err := score.Documents(read(c.Key), read(c.Response), score.Options{Match: c.Match, DropSingletons: !c.Singletons})
		require.NoError(t, err, "%+v", c)
		assert.InDeltaSlice(t, []float64{want.MUC, want.BCub, want.CEAFe}, []float64{got.MUC.F1, got.BCubed.F1, got.CEAFe.F1}, 1e-6, "%+v", c)
	}
}
