package experts_test

import (
	"fmt"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"
	"github.com/sugarme/gotch/ts"

	"lingmess/categorize"
	"lingmess/experts"
)

// A Scorer goes on top of any encoder. Here zeros stand in for the encoder, and each word is one token.
func Example() {
	words := []string{"Ines", "said", "that", "she", "would", "come"}
	hidden := ts.MustZeros([]int64{6, 16}, gotch.Float, gotch.CPU)
	defer hidden.MustDrop()

	store := nn.NewVarStore(gotch.CPU)
	defer store.Destroy()
	scorer := must(experts.New(store.Root(), experts.Config{Hidden: 16, FFNN: 8, MaxSpanLength: 3, LayerNormEps: 1e-5, Experts: true}, 1))

	band := must(scorer.Mentions(hidden, experts.Dropout{}))
	defer band.MustDrop()
	spans := must(experts.Prune(band, 4))
	mentions := must(experts.Select(band, spans))
	defer mentions.MustDrop()

	var spanWords [][]string
	for _, span := range spans {
		spanWords = append(spanWords, words[span.First:span.Last+1])
	}
	types := must(categorize.New(categorize.DefaultLexicon())).Pairs(spanWords)
	scores := must(scorer.Pairs(hidden, experts.Candidates{Spans: spans, Mentions: mentions, Types: types}, experts.Dropout{}))
	defer scores.Drop()

	fmt.Println(band.MustSize(), scores.Total.MustSize())
	// Output: [6 3] [4 4]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
