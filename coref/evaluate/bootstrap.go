package evaluate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	resamples = 10_000
	tail      = resamples * 25 / 1000 // on each side of the 95% interval
	// noise is what sums of the same counts in another order may differ by.
	noise = 1e-12
)

// bootstrap draws as many documents as there are, with replacement, and scores each such sample in both ways.
// A sample is the indices of its documents.
func bootstrap(ctx context.Context, documents int, own, other func(sample []int) float64) (*Comparison, error) {
	sample := make([]int, documents)
	difference := func() float64 {
		if d := own(sample) - other(sample); math.Abs(d) > noise {
			return d
		}
		return 0
	}
	for i := range sample {
		sample[i] = i
	}
	c := &Comparison{Other: other(sample), Difference: difference()}

	random, differences := rand.New(rand.NewPCG(1, 1)), make([]float64, resamples)
	notAbove, notBelow := 1, 1 // Counting one more on each side keeps p above 0.
	for i := range differences {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j := range sample {
			sample[j] = random.IntN(documents)
		}
		if differences[i] = difference(); differences[i] <= 0 {
			notAbove++
		}
		if differences[i] >= 0 {
			notBelow++
		}
	}
	slices.Sort(differences)
	c.Low, c.High = differences[tail], differences[resamples-1-tail]
	// Of two equal systems, one wins all of n documents with a chance of 2/2ⁿ. No resampling of few can show less.
	c.P = min(1, max(2*share(min(notAbove, notBelow), resamples+1), math.Ldexp(2, -documents)))
	return c, nil
}
