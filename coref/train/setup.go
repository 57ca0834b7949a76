package train

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/sugarme/gotch/nn"

	"lingmess/coref/corpus"
	"lingmess/coref/train/internal/curves"
	"lingmess/internal/model"
	"lingmess/internal/setting"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/parallel"
)

// start does all that can fail before the first step. The caller closes t, whatever the result.
func (t *trainer) start(ctx context.Context) error {
	if err := t.check(); err != nil {
		return err
	}
	t.ranks, t.labelled = 1, map[string][]*corpus.Document{}
	if t.Group != nil {
		t.rank, t.ranks = t.Group.Rank(), t.Group.Size()
	}
	if t.Logger == nil || t.rank > 0 {
		t.Logger = slog.New(slog.DiscardHandler)
	}
	err := t.gatherDocuments()
	if err != nil {
		return err
	}
	if t.Threads, err = setting.Threads("Threads", t.Threads, t.Logger); err != nil {
		return err
	}
	if t.devices, err = parallel.ParseDevices(t.Devices); err != nil {
		return err
	}
	if t.rank == 0 {
		if t.unlock, err = store.Lock(t.Out); err != nil {
			return err
		}
	}
	resuming, err := t.open(ctx)
	if err != nil {
		return err
	}
	if err := t.prepareData(ctx, resuming); err != nil {
		return err
	}
	if err := t.compareRanks(); err != nil {
		return err
	}
	t.warnOfIdleDevices()
	if err := t.build(ctx, resuming); err != nil || t.rank > 0 {
		return err
	}
	if err := t.saveRecipe(resuming); err != nil {
		return err
	}
	if resuming {
		return t.recoverBest()
	}
	if err := t.claimOut(); err != nil {
		return err
	}
	return t.saveLabelled()
}

// open reads the starting model or the run's own checkpoint, and fills in the settings that depend on it.
func (t *trainer) open(ctx context.Context) (resuming bool, err error) {
	name, resuming, err := t.findStart()
	if err != nil {
		return false, err
	}
	if t.folder, err = store.OpenToTrain(ctx, name, t.watcher()); err != nil {
		return false, err
	}
	if err := t.chooseLanguage(resuming); err != nil {
		return false, err
	}
	t.original = *t.folder
	if err := t.shapeModel(); err != nil {
		return false, err
	}
	if err := t.shapeAdapters(resuming); err != nil {
		return false, err
	}
	if !resuming {
		t.complete(t.defaultsFor(t.folder.Config), t.folder.Config.Head)
		t.state = state{Settings: t.settings(), FineTuning: t.folder.Config.HasHead}
		return false, nil
	}
	if t.state, err = readState(t.folder); err != nil {
		return false, err
	}
	if t.state.Settings["hold-out"] == "" { // The run began without.
		t.HoldOut = 0
	}
	began, err := t.state.defaults()
	if err == nil {
		t.complete(began, t.folder.Config.Head)
		err = t.state.requireSettings(t.settings())
	}
	if err != nil {
		return false, fmt.Errorf("cannot resume from %s: %w", name, err)
	}
	t.curves, err = curves.Read(t.Out, t.state.Step)
	return true, err
}

// shapeModel gives a bare encoder its head, and checks the settings against the model.
func (t *trainer) shapeModel() (err error) {
	c := &t.folder.Config
	if t.Layers > c.Encoder.Layers {
		return fmt.Errorf("%w: cannot keep %d layers, as %s has %d", ErrConfig, t.Layers, t.folder.Name, c.Encoder.Layers)
	}
	if t.Layers > 0 {
		if err := c.KeepLayers(t.Layers); err != nil {
			return err
		}
	}
	if !c.HasHead {
		c.Head.FFNN = cmp.Or(t.FFNNSize, defaultFFNNSize(c.Encoder.Hidden))
		c.Experts = t.Experts == nil || *t.Experts
		c.Extensions.StraightQuotes, c.Extensions.TidySpans = true, true
		if c.Extensions.EntityLinking = t.Cues; t.Cues {
			c.UseCues()
		}
	}
	if t.Cues && !c.Extensions.Cues {
		return fmt.Errorf("%w: the head of %s is fixed, and has no cues; start from an encoder for them", ErrConfig, t.folder.Name)
	}
	if t.Freeze > c.Encoder.Layers {
		return fmt.Errorf("%w: cannot freeze %d layers, as %s has %d", ErrConfig, t.Freeze, t.folder.Name, c.Encoder.Layers)
	}
	if cmp.Or(t.FFNNSize, c.Head.FFNN) != c.Head.FFNN || t.Experts != nil && *t.Experts != c.Experts {
		return fmt.Errorf("%w: the head of %s is fixed, with ffnn size %d and experts %v; start from an encoder for another",
			ErrConfig, t.folder.Name, c.Head.FFNN, c.Experts)
	}
	c.Head.Dropout, c.Extensions.MentionFloor = t.HeadDropout, 0 // A floor is safe only for the weights that it was measured on.
	if t.Window, err = c.Window(t.Window); err != nil {
		return fmt.Errorf("%w: %w", ErrConfig, err)
	}
	return nil
}

func (t *trainer) prepareData(ctx context.Context, resuming bool) (err error) {
	t.holdOut()
	for _, doc := range t.Dev {
		windows, err := prepare(ctx, t.folder, doc, t.Window)
		if err != nil {
			return err
		}
		t.dev = append(t.dev, devDocument{windows, doc.Clusters})
	}
	if err := t.teach(ctx, resuming); err != nil {
		return err
	}
	if err := t.fillIn(ctx, resuming); err != nil {
		return err
	}
	saved, marked := &t.folder.Config.Extensions, corpus.MarksSingletons(t.Train)
	if !resuming {
		if saved.EntityTypes, err = withTypesOf(t.Train, saved.EntityTypes); err != nil {
			return err
		}
	}
	examples, err := t.makeExamples(ctx)
	if err != nil {
		return err
	}
	for i := range examples {
		examples[i].sparesSingletons = saved.Singletons && !marked
	}
	saved.Singletons = saved.Singletons || *t.MentionLoss > 0 && marked
	saved.Loss = &store.Loss{Experts: *t.ExpertLoss, Mentions: *t.MentionLoss, SeparateMentions: *t.SeparateMentions, LengthWeight: *t.LengthWeight}
	t.plan, err = newPlan(examples, t.Config)
	return err
}

// build makes a replica on each device, and the optimiser.
func (t *trainer) build(ctx context.Context, resuming bool) (err error) {
	build := func(vars *nn.VarStore) (*model.Model, error) {
		return model.ForTraining(t.folder.Source(), vars, t.Seed)
	}
	if t.replicas, err = parallel.NewReplicas(t.devices, build, parallel.WithThreads(t.Threads), parallel.WithGroup(t.Group)); err != nil {
		return err
	}
	if fixed := t.Freeze; t.FrozenInt8 {
		if t.LoRARank > 0 {
			fixed = t.folder.Config.Encoder.Layers
		}
		err = t.replicas.Run(ctx, func(_ context.Context, _ int, m *model.Model) error {
			return tensor.Run(func(*tensor.Scope) { m.PackInt8(fixed) })
		})
		if err != nil {
			return err
		}
	}
	var moments tensor.Weights
	if resuming {
		moments = t.folder.Source().Head
	}
	learning := slices.DeleteFunc(t.weights(), func(p tensor.Variable) bool { return t.folder.Network().Below(t.Freeze, p.Name) })
	return t.onLead(func(s *tensor.Scope) { t.optimizer.load(s, learning, t.replicas.Store(0).Device(), moments) })
}

// warnOfIdleDevices goes by the first epoch.
func (t *trainer) warnOfIdleDevices() {
	devices, small, steps := len(t.devices)*t.ranks, 0, 0
	for done := false; !done; {
		steps++
		b := t.plan.batch(steps)
		if done = b.endsEpoch; len(b.examples) < devices {
			small++
		}
	}
	if 4*small > steps {
		setting.Warn(t.Logger, "%d of %d batches hold fewer documents than there are devices (%d), which leaves some idle: "+
			"raise %v, which counts over all devices", small, steps, devices, setting.Name("BatchTokens"))
	}
}

func (t *trainer) watcher() store.Watcher {
	return store.Watcher{Download: t.Download, Logger: t.Logger}
}
