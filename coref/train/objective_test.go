package train

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/distill"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/offsets"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
	"lingmess/internal/text/lexicon"
)

func TestEachLossOptionAddsItsOwnTerm(t *testing.T) {
	c := unevenBatch(t)
	trainer := startTrainer(t, c)
	type terms struct{ length, coref, all, mentions, unforced float64 }
	var documents []terms
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		m := trainer.replicas.Model(0)
		for _, e := range trainer.plan.examples {
			encoded := model.Encoded{Window: e.window, Hidden: m.Encode(t.Context(), s, []text.Window{e.window}, encoder.Pass{})[0]}
			unforced := e.lossTerms(s, m.Score(s, model.Mode{Training: true}, encoded)[0])
			encoded.Forced = e.mentions()
			scored := m.Score(s, model.Mode{Training: true}, encoded)[0]
			forced := e.lossTerms(s, scored)
			documents = append(documents, terms{
				float64(e.length()), s.Item(s.Borrow(forced.Coref, "")), s.Item(s.Borrow(forced.Total, "")),
				s.Item(e.mentionLoss(s, scored)), s.Item(s.Borrow(unforced.Total, "")),
			})
		}
	}))
	for name, option := range map[string]struct {
		change func(*Config)
		want   func(terms) float64
	}{
		"defaults":       {func(*Config) {}, func(d terms) float64 { return d.all + d.mentions }},
		"no expert loss": {func(c *Config) { c.ExpertLoss = new(false) }, func(d terms) float64 { return d.coref + d.mentions }},
		"mention loss":   {func(c *Config) { c.MentionLoss = new(3.0) }, func(d terms) float64 { return d.all + 3*d.mentions }},
		"no gold spans":  {func(c *Config) { c.GoldSpans = false }, func(d terms) float64 { return d.unforced + d.mentions }},
		"length weight":  {func(c *Config) { c.LengthWeight = new(1.0) }, func(d terms) float64 { return d.all + d.mentions }},
	} {
		changed := c
		option.change(&changed)
		var sum, weights float64
		for _, d := range documents {
			weight := math.Pow(d.length, valueOr(changed.LengthWeight, 0))
			sum, weights = sum+weight*option.want(d), weights+weight
		}
		got, err := startTrainer(t, changed).gradients(t.Context())
		require.NoError(t, err)
		assert.InEpsilon(t, sum/weights, got, 1e-5, name)
	}
}

// threeSpans are one subword each. F is 1 from the second to the first, and 2 and −1 from the third.
func threeSpans(s *tensor.Scope, mentions ...float32) model.Scored {
	return model.Scored{
		Spans:         []offsets.Span{{First: 0, Last: 0}, {First: 1, Last: 1}, {First: 2, Last: 2}},
		Band:          tensor.Of(s, tensor.CPU, mentions, 3, 1),
		MentionValues: mentions,
		Mentions:      tensor.Of(s, tensor.CPU, mentions),
		Shared:        tensor.Of(s, tensor.CPU, []float32{9, 9, 9, 1, 9, 9, 2, -1, 9}, 3, 3),
	}
}

func TestSoftLabelsGiveTheCrossEntropyOverEntities(t *testing.T) {
	labels := softLabels{
		{First: 0, Last: 0}: {Entity: 0, Mention: 1},
		{First: 1, Last: 1}: {Entity: 0, Mention: 0.5, Links: []distill.Link{{Entity: 0, Probability: 0.75}}},
		{First: 2, Last: 2}: {Entity: 1, Links: []distill.Link{{Entity: 0, Probability: 0.25}, {Entity: 7, Probability: 0.5}}},
	}
	second, third := math.E/(math.E+1), (math.Exp(2)+math.Exp(-1))/(math.Exp(2)+math.Exp(-1)+1)
	crossEntropy := func(p, q float64) float64 { return -p*math.Log(q) - (1-p)*math.Log(1-q) }
	sigmoid := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		assert.InDelta(t, (crossEntropy(0.75, second)+crossEntropy(0.25, third))/3, s.Item(example{soft: labels}.softCorefLoss(s, threeSpans(s, 0, 0, 0))), 1e-6)
		partial := example{soft: labels, partial: true, entities: map[offsets.Span]int{{First: 2, Last: 2}: 0}}
		assert.InDelta(t, crossEntropy(0.75, second)/3, s.Item(partial.softCorefLoss(s, threeSpans(s, 0, 0, 0))), 1e-6, "the label decides the third")
		assert.InDelta(t, (crossEntropy(1, sigmoid(2))+crossEntropy(0.5, sigmoid(1))+crossEntropy(0, sigmoid(-3)))/3,
			s.Item(labels.mentionLoss(s, threeSpans(s, 2, 1, -3))), 1e-6)
	}))
}

func TestACorpusWithoutSingletonsDoesNotUnteachThem(t *testing.T) {
	e := example{window: text.Window{Lexicon: lexicon.English(), Text: []string{"Ada", "tea", "ran"}, Words: []int{0, 1, 2}}, entities: map[offsets.Span]int{{First: 0, Last: 0}: 0}}
	softplus := func(x float64) float64 { return math.Log1p(math.Exp(x)) }
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		assert.InDelta(t, (softplus(-2)+softplus(1)+softplus(-3))/3, s.Item(e.mentionLoss(s, threeSpans(s, 2, 1, -3))), 1e-6)
		e.sparesSingletons = true
		assert.InDelta(t, (softplus(-2)+softplus(-3))/3, s.Item(e.mentionLoss(s, threeSpans(s, 2, 1, -3))), 1e-6)
	}))
}
