package train

import (
	"math/rand/v2"
	"slices"
)

// defaultEpochs is the length of a run that gives none.
const defaultEpochs = 10

// A batch is the examples of one step.
type batch struct {
	examples  []example
	epoch     int
	endsEpoch bool // or the run
}

// plan lays out every step in advance. It depends on the seed alone, so a run resumes from a step's number.
func plan(examples []example, c Config) (batches []batch) {
	epochs := c.Epochs
	if epochs == 0 && c.MaxSteps == 0 {
		epochs = defaultEpochs
	}
	for epoch := 1; epochs == 0 || epoch <= epochs; epoch++ {
		order := slices.Clone(examples)
		rand.New(rand.NewPCG(c.Seed, uint64(epoch))).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, group := range pack(order, c.BatchTokens) {
			batches = append(batches, batch{examples: group, epoch: epoch})
		}
		done := c.MaxSteps > 0 && len(batches) >= c.MaxSteps
		if done {
			batches = batches[:c.MaxSteps]
		}
		batches[len(batches)-1].endsEpoch = true
		if done {
			break
		}
	}
	return batches
}

// pack cuts examples, in order, into groups of up to limit subwords. A longer example is a group alone.
func pack(examples []example, limit int) (groups [][]example) {
	start, subwords := 0, 0
	for i, e := range examples {
		if i > start && subwords+e.length() > limit {
			groups, start, subwords = append(groups, examples[start:i]), i, 0
		}
		subwords += e.length()
	}
	return append(groups, examples[start:])
}

// schedule is the share of the peak rate at a step, counted from 1: a linear rise, then a linear fall.
func schedule(step, steps int, warmup float64) float64 {
	rising := int(warmup * float64(steps))
	if step <= rising {
		return float64(step) / float64(rising)
	}
	return float64(steps-step+1) / float64(steps-rising)
}
