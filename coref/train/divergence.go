package train

import (
	"errors"

	"lingmess/internal/setting"
)

// diverged is the error for a loss or a gradient that is no longer a number.
func (t *trainer) diverged(cause error) error {
	name, rate := t.boldestRate(t.folder.Config)
	return setting.Errorf("training has diverged (%w): lower %v from %g, to %g for a start", cause, name, rate, rate/10)
}

var errGradient = errors.New("the gradient is not finite")

// warnOfRisingLoss warns, once, when the latest steps are far worse than the first ones.
func (t *trainer) warnOfRisingLoss() {
	const steps, factor = 3, 5
	if t.warned || len(t.curves) < 2*steps {
		return
	}
	first, latest := t.curves[0].Loss, t.curves[len(t.curves)-1].Loss
	for i := range steps {
		first, latest = max(first, t.curves[i].Loss), min(latest, t.curves[len(t.curves)-1-i].Loss)
	}
	if t.warned = latest > factor*max(first, 1); t.warned {
		name, rate := t.boldestRate(t.folder.Config)
		setting.Warn(t.Logger, "the loss has risen from %.3g to over %.3g, so training may have diverged: lower %v from %g",
			first, latest, name, rate)
	}
}
