package train

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path/filepath"

	"github.com/sugarme/gotch/nn"

	"lingmess/coref/score"
	"lingmess/internal/model"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/parallel"
)

// A few dev documents would choose by chance, so a change needs this much evidence.
const (
	leastGain  = 0.001 // CoNLL F1, from 0 to 1, for each step of the link bias
	leastLinks = 200   // to change anything
)

// recalibrate chooses, on the dev documents, the link bias and the temperature of the best model, and saves them with it.
// It starts from those that the run began with, so doing it twice changes nothing.
func (t *trainer) recalibrate(ctx context.Context) (tuning store.Tuning, dev *score.Result, err error) {
	dir, err := filepath.Abs(t.Out) // It may have a shipped model's name.
	if err != nil {
		return tuning, nil, err
	}
	best, err := store.Open(ctx, dir, store.Watcher{})
	if err != nil {
		return tuning, nil, err
	}
	defer func() { err = errors.Join(err, best.Close()) }()
	build := func(vars *nn.VarStore) (*model.Model, error) { return model.ForTraining(best.Source(), vars, 0) }
	replicas, err := parallel.NewReplicas(t.devices, build, parallel.WithThreads(t.Threads))
	if err != nil {
		return tuning, nil, err
	}
	defer closeReplicas(replicas)

	tuning, result, err := chooseTuning(t.original.Config.Extensions.Tuning, func(tuning store.Tuning) (evaluation, error) {
		for i := range replicas.Len() {
			replicas.Model(i).Tune(tuning.LinkBias, tuning.Temperature)
		}
		return t.evaluate(ctx, replicas, best.Config.Extensions.Singletons)
	})
	if err == nil && tuning != best.Config.Extensions.Tuning {
		best.Config.Extensions.Tuning = tuning
		err = best.Save(t.Out, store.Contents{Variables: tensor.Variables(replicas.Store(0))})
	}
	return tuning, &result.Result, err
}

// chooseTuning fits the temperature, and then moves the link bias while CoNLL F1 rises. The result never scores below the start.
func chooseTuning(tuning store.Tuning, evaluate func(store.Tuning) (evaluation, error)) (store.Tuning, evaluation, error) {
	best, err := evaluate(tuning)
	start, first := tuning, best
	try := func(other store.Tuning, least float64) (taken bool) {
		if err != nil || other == tuning || other.Check() != nil {
			return false
		}
		var result evaluation
		if result, err = evaluate(other); err == nil && result.CoNLL >= least {
			tuning, best = other, result
		}
		return tuning == other
	}
	if len(best.links) < leastLinks {
		return start, first, err
	}
	temperature := math.Round(20*cmp.Or(tuning.Temperature, 1)*overconfidence(best.links)) / 20
	try(store.Tuning{LinkBias: tuning.LinkBias, Temperature: temperature}, 0)
	for _, step := range []float64{0.5, -0.5} {
		for rising := tuning.LinkBias == start.LinkBias; rising; {
			rising = try(store.Tuning{LinkBias: tuning.LinkBias + step, Temperature: tuning.Temperature}, best.CoNLL+leastGain)
		}
	}
	if best.CoNLL < first.CoNLL { // Where links go to whole entities, the temperature changes them.
		return start, first, err
	}
	return tuning, best, err
}

// overconfidence is the divisor of the confidences' log-odds that best predicts which links are right.
func overconfidence(links []judgedLink) (best float64) {
	least := math.Inf(1)
	for step := -30; step <= 30; step++ {
		divisor, squaredError := math.Pow(2, float64(step)/15), 0.0
		for _, link := range links {
			p := 1 / (1 + math.Pow(1/link.confidence-1, 1/divisor))
			if link.right {
				p = 1 - p
			}
			squaredError += p * p
		}
		if squaredError < least {
			least, best = squaredError, divisor
		}
	}
	return best
}
