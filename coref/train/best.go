package train

import (
	"context"

	"lingmess/coref/score"
	"lingmess/internal/setting"
	"lingmess/internal/store"
)

// evaluateStart scores the model that is to be fine-tuned, as step 0, and makes it the one to beat.
func (t *trainer) evaluateStart(ctx context.Context) error {
	if !t.state.FineTuning || t.state.Step > 0 || t.state.Start != nil || t.rank > 0 {
		return nil
	}
	if len(t.dev) == 0 {
		setting.Warn(t.Logger, "without %v, and with no documents held out, nothing checks that fine-tuning makes the model better", setting.Name("Dev"))
		return nil
	}
	dev, err := t.evaluate(ctx, t.replicas, t.original.Config.Extensions.Singletons)
	if err != nil {
		return err
	}
	if err := t.keepBest(&dev.Result); err != nil {
		return err
	}
	t.state.Start, t.unsaved = &dev.Result, true
	t.report(Progress{Dev: &dev.Result, Best: true})
	return nil
}

// endEpoch evaluates, and keeps the model if it is the best. With nothing to evaluate on, it keeps the last.
func (t *trainer) endEpoch(ctx context.Context, loss float64) error {
	if t.rank > 0 {
		return nil
	}
	var dev *score.Result
	if len(t.dev) > 0 {
		evaluation, err := t.evaluate(ctx, t.replicas, t.folder.Config.Extensions.Singletons)
		if err != nil {
			return err
		}
		dev = &evaluation.Result
		if last := len(t.curves) - 1; last >= 0 {
			t.curves[last].Dev = dev
		}
	}
	best := dev == nil || t.state.Best == nil || dev.CoNLL >= t.state.Best.CoNLL
	if best {
		if err := t.keepBest(dev); err != nil {
			return err
		}
	}
	t.state.Evaluated, t.unsaved = t.state.Step, true
	if dev != nil {
		t.report(Progress{Loss: loss, Dev: dev, Best: best})
	}
	return t.checkpoint()
}

// keepBest saves the present weights in Out.
func (t *trainer) keepBest(dev *score.Result) error {
	if !store.HasWeights(t.checkpointDir()) { // A model alone in Out would look like somebody else's to a resumed run.
		t.unsaved = true
		if err := t.checkpoint(); err != nil {
			return err
		}
	}
	folder := *t.folder
	if t.state.Step == 0 { // It has learned nothing yet.
		learning, original := &folder.Config.Extensions, t.original.Config.Extensions
		learning.Singletons, learning.Loss, learning.EntityTypes = original.Singletons, original.Loss, original.EntityTypes
	}
	if err := folder.Save(t.Out, store.Contents{Variables: t.weights()}); err != nil {
		return err
	}
	t.state.Best, t.state.BestStep = dev, t.state.Step
	return nil
}

// recoverBest makes up for a best model that has gone from Out since the checkpoint was saved.
func (t *trainer) recoverBest() error {
	if store.HasWeights(t.Out) || t.state.BestStep == 0 && t.state.Best == nil {
		return nil
	}
	if t.state.BestStep != t.state.Step {
		return setting.Errorf("%s has lost the run's best model, that of step %d, and the checkpoint holds step %d: "+
			"put the model back, start again (%v), or use the checkpoint as a model", t.Out, t.state.BestStep, t.state.Step, setting.Name("Overwrite"))
	}
	setting.Warn(t.Logger, "%s had lost its model, which is now restored from the checkpoint", t.Out)
	return t.keepBest(t.state.Best)
}
