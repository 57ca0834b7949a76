package evaluate

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/categorize"
	"lingmess/coref"
)

func meanOf(values []float64) func([]int) float64 {
	return func(sample []int) (mean float64) {
		for _, i := range sample {
			mean += values[i] / float64(len(sample))
		}
		return mean
	}
}

// For a mean of many, the bootstrap must agree with the normal distribution.
func TestBootstrapOfAMean(t *testing.T) {
	const documents, difference, standardError = 100, 0.15, 0.1 // Each differs by that, give or take 1.
	own, other := make([]float64, documents), make([]float64, documents)
	for i := range own {
		other[i] = float64(10 * i) // Only pairing removes this spread.
		own[i] = other[i] + difference + math.Sqrt2*math.Sin(2*math.Pi*float64(i)/documents)
	}
	c, err := bootstrap(t.Context(), documents, meanOf(own), meanOf(other))
	require.NoError(t, err)
	assert.InDelta(t, difference, c.Difference, 1e-9)
	assert.InDelta(t, difference-1.96*standardError, c.Low, 0.01)
	assert.InDelta(t, difference+1.96*standardError, c.High, 0.01)
	assert.InDelta(t, math.Erfc(difference/standardError/math.Sqrt2), c.P, 0.015)

	again, err := bootstrap(t.Context(), documents, meanOf(own), meanOf(other))
	require.NoError(t, err)
	assert.Equal(t, c, again)
}

func TestFewDocumentsProveNothing(t *testing.T) {
	for documents, p := range map[int]float64{1: 1, 3: 0.25, 40: 2.0 / 10_001} {
		c, err := bootstrap(t.Context(), documents, func([]int) float64 { return 1 }, func([]int) float64 { return 0 })
		require.NoError(t, err)
		assert.InDelta(t, p, c.P, 1e-12)
	}
}

func TestAgainstShowsTheLinksThatDiffer(t *testing.T) {
	const key, easy = "[ Ida ]1 met [ Omar ]2 . [ She ]1 thanked [ him ]2 .", "[ Eva ]1 said [ she ]1 left"
	a := analyze(t, key, "[ Ida ]1 met Omar . [ She ]1 thanked him .", easy, easy)
	b := analyze(t, key, "[ Ida ]1 met [ Omar ]2 . [ She ]2 thanked [ him ]2 .", easy, "Eva said she left")
	c, err := a.Against(t.Context(), b)
	require.NoError(t, err)
	assert.Equal(t, b.Report().CoNLL, c.Other)
	assert.Equal(t, a.Report().CoNLL-b.Report().CoNLL, c.Difference)
	require.Len(t, c.Gained, 2)
	assert.Equal(t, Link{
		"0", Phrase{"She", [2]int{4, 4}, "She thanked him ."}, Partner{Phrase{"Ida", [2]int{0, 0}, "Ida met Omar ."}, categorize.EntityPronoun, nil},
	}, c.Gained[0])
	require.Len(t, c.Lost, 1)
	assert.Equal(t, []string{"him", "Omar"}, []string{c.Lost[0].Text, c.Lost[0].Antecedent.Text})

	reverse, err := b.Against(t.Context(), a)
	require.NoError(t, err)
	assert.Equal(t, &Comparison{a.Report().CoNLL, -c.Difference, -c.High, -c.Low, c.P, c.Lost, c.Gained}, reverse)
	same, err := a.Against(t.Context(), a)
	require.NoError(t, err)
	assert.Equal(t, &Comparison{Other: a.Report().CoNLL, P: 1, Gained: []Link{}, Lost: []Link{}}, same)
}

func TestAgainstNeedsTheSameKey(t *testing.T) {
	a := analyze(t, "[ a ]1 b", "a b")
	for _, other := range []*Analysis{nil, {}, analyze(t, "a [ b ]1", "a b"), analyze(t, "[ a ]1 c", "a c")} {
		_, err := a.Against(t.Context(), other)
		assert.ErrorIs(t, err, errOtherKey)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := a.Against(ctx, a)
	assert.ErrorIs(t, err, context.Canceled)
}

// answered links each text's pronouns to its true candidate if right says so, and otherwise to nothing.
func answered(t *testing.T, set *Probe, right ...bool) *ProbeReport {
	t.Helper()
	predictions := make([][][]coref.Range, len(right))
	for i, q := range set.questions {
		if right[i] {
			predictions[i] = [][]coref.Range{append(slices.Clone(q.pronouns), q.candidates[len(q.candidates)-1].Range)}
		}
	}
	report := set.score(predictions)
	var err error
	report.answers, err = set.judge(predictions, categorize.DefaultLexicon())
	require.NoError(t, err)
	return &report
}

func TestProbesAreComparedByTheirOwnMeasure(t *testing.T) {
	var reports []*ProbeReport
	for content, want := range map[string]struct {
		other float64
		link  []string
	}{gap: {2.0 / 3, []string{"2", "he", "Raj Rao"}}, winoBias: {0.5, []string{"2", "him", "the pilot"}}} {
		set, err := open(t, content)
		require.NoError(t, err)
		reports = append(reports, answered(t, set, true, false))
		c, err := answered(t, set, true, true).Against(t.Context(), answered(t, set, true, false))
		require.NoError(t, err)
		assert.InDeltaSlice(t, []float64{want.other, 1 - want.other, 0, 1}, []float64{c.Other, c.Difference, c.Low, c.High}, 1e-12)
		require.Len(t, c.Gained, 1)
		assert.Equal(t, want.link, []string{c.Gained[0].Key, c.Gained[0].Text, c.Gained[0].Antecedent.Text})
		assert.Empty(t, c.Lost)
	}
	_, err := reports[0].Against(t.Context(), reports[1])
	assert.ErrorIs(t, err, errOtherKey)
}
