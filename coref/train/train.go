package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/coref/corpus"
	"lingmess/coref/train/internal/curves"
	"lingmess/internal/model"
	"lingmess/internal/setting"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/parallel"
)

// Run trains a model. If ctx ends, or a step fails, it saves a checkpoint of the last whole step and returns the cause.
// With a Group, every rank calls Run with the same data and settings, and the first one evaluates and saves.
func Run(ctx context.Context, config Config) (Result, error) {
	t := &trainer{Config: config}
	defer t.close()
	err := t.start(ctx)
	if err == nil {
		if err = t.loop(ctx); !t.torn {
			err = errors.Join(err, t.checkpoint())
		}
	}
	if errors.Is(err, tensor.ErrOutOfMemory) {
		err = setting.Errorf("%w\nTo need less, set %v or %v, or lower %v or %v. Any checkpoint is kept, and %v allows each change but the last", err,
			setting.Name("Recompute"), setting.Name("BFloat16"), setting.Name("MicroBatchTokens"), setting.Name("Window"), setting.Name("Resume"))
	}
	if err != nil {
		return Result{}, err
	}
	result := Result{Steps: t.state.Step, BestStep: t.state.BestStep, Dev: t.state.Best, Start: t.state.Start}
	tuning := t.folder.Config.Extensions.Tuning
	if t.state.FineTuning && len(t.dev) > 0 && t.rank == 0 {
		if tuning, result.Dev, err = t.recalibrate(ctx); err != nil {
			return Result{}, err
		}
	}
	result.LinkBias, result.Temperature = tuning.LinkBias, cmp.Or(tuning.Temperature, 1)
	return result, nil
}

type trainer struct {
	Config
	rank, ranks int
	devices     []gotch.Device
	unlock      func() // frees Out for other runs
	folder      *store.Folder
	original    store.Folder // as it was before the run gave it a shape
	replicas    *parallel.Replicas[*model.Model]
	optimizer   adamW
	plan        *plan
	dev         []devDocument
	labelled    map[string][]*corpus.Document // by models, under the file that keeps them

	state   state
	curves  []curves.Point
	unsaved bool // state is ahead of the checkpoint
	warned  bool // of a rising loss
	torn    bool // an update failed half way, so the weights must not be saved
}

func (t *trainer) close() {
	t.optimizer.close()
	closeReplicas(t.replicas)
	if t.folder != nil {
		_ = t.folder.Close() // It was only read.
	}
	if t.unlock != nil {
		t.unlock()
	}
	tensor.TrimMemory()
}

func closeReplicas(replicas *parallel.Replicas[*model.Model]) {
	if replicas == nil {
		return
	}
	for i := range replicas.Len() {
		replicas.Model(i).Close()
	}
	replicas.Close()
}

func (t *trainer) loop(ctx context.Context) error {
	if err := t.evaluateStart(ctx); err != nil {
		return err
	}
	saved, loss := time.Now(), 0.0
	for {
		step := t.state.Step
		if step > t.state.Evaluated && (step >= t.plan.steps || t.plan.batch(step).endsEpoch) {
			if err := t.endEpoch(ctx, loss); err != nil {
				return err
			}
		}
		if step >= t.plan.steps {
			return nil
		}
		if time.Since(saved) >= t.CheckpointEvery {
			if err := t.checkpoint(); err != nil {
				return err
			}
			saved = time.Now()
		}
		var err error
		if loss, err = t.step(ctx); err != nil {
			return fmt.Errorf("step %d: %w", step+1, err)
		}
		t.warnOfRisingLoss()
		t.report(Progress{Loss: loss})
	}
}

// step trains on the next batch, and returns its mean loss.
func (t *trainer) step(ctx context.Context) (float64, error) {
	loss, err := t.gradients(ctx)
	if errors.Is(err, tensor.ErrNotANumber) && t.state.Step > 0 {
		return 0, t.diverged(err)
	} else if err != nil {
		return 0, err
	}
	step := t.state.Step + 1
	err = t.onLead(func(s *tensor.Scope) {
		norm, divisor := t.optimizer.gradientNorm(s), 1.0
		if math.IsNaN(norm) || math.IsInf(norm, 0) {
			tensor.Check(t.diverged(errGradient))
		}
		if t.Clip > 0 {
			divisor = max(1, norm/t.Clip)
		}
		t.torn = true
		share := schedule(step, t.plan.steps, t.Warmup)
		t.optimizer.update(s, step, divisor, t.WeightDecay, func(parameter string) float64 { return share * t.peakRate(parameter) })
		t.curves = append(t.curves, curves.Point{Step: step, Epoch: t.plan.batch(step).epoch, Loss: loss, Rate: share})
		t.state.Step, t.unsaved, t.torn = step, true, false
	})
	return loss, err
}

func (t *trainer) peakRate(parameter string) float64 {
	switch {
	case t.folder.Network().InEncoder(parameter):
		return t.LR
	case model.IsBilinear(parameter):
		return t.BilinearLR
	default:
		return t.HeadLR
	}
}

// gradients leaves the gradient of the next batch in the first replica, and returns the batch's mean loss.
func (t *trainer) gradients(ctx context.Context) (float64, error) {
	examples := t.plan.batch(t.state.Step + 1).examples
	cost := func(e example) float64 { return float64(e.length()) }
	byRank, err := parallel.ScatterCost(examples, t.ranks, cost)
	if err != nil {
		return 0, err
	}
	shares, err := parallel.ScatterCost(byRank[t.rank], t.replicas.Len(), cost)
	if err != nil {
		return 0, err
	}
	sizes, sums := make([]float64, len(shares)), make([]float64, len(shares))
	for i, share := range shares {
		sizes[i] = t.weigh(share...)
	}
	err = t.replicas.Gradients(ctx, sizes, func(ctx context.Context, i int, m *model.Model) (err error) {
		sums[i], err = t.backward(ctx, m, shares[i], t.state.Step)
		return err
	})
	total := []float32{0}
	for _, sum := range sums {
		total[0] += float32(sum)
	}
	if err == nil && t.Group != nil {
		err = t.Group.Sum(total)
	}
	return float64(total[0]) / t.weigh(examples...), err
}

// weights are the first replica's.
func (t *trainer) weights() []tensor.Variable { return tensor.Variables(t.replicas.Store(0)) }

// onLead runs f on the first replica's thread, and then gives the others its weights. Nothing interrupts it.
func (t *trainer) onLead(f func(s *tensor.Scope)) error {
	return t.replicas.Update(context.Background(), func(*model.Model, *nn.VarStore) error { return tensor.Run(f) })
}

func (t *trainer) report(p Progress) {
	if t.Progress != nil {
		p.Step, p.Steps = t.state.Step, t.plan.steps
		p.Epoch = t.plan.batch(max(1, min(p.Step, p.Steps))).epoch
		t.Progress(p)
	}
}
