package train

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/coref/train/internal/curves"
	"lingmess/internal/distill"
	"lingmess/internal/setting"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
)

// A checkpoint is a model folder whose one weights file also holds the optimiser's moments and, in its metadata, a
// state. So it is replaced in one rename.
const (
	checkpointFolder  = "checkpoint"
	checkpointVersion = 1
	stateKey          = "lingmess.training"
)

// state is what a run knows beyond its tensors.
type state struct {
	FormatVersion int               `json:"format_version"`
	Step          int               `json:"step"`      // steps taken
	Evaluated     int               `json:"evaluated"` // the last step after which the model was evaluated
	BestStep      int               `json:"best_step"`
	Best          *score.Result     `json:"best,omitempty"`
	Settings      map[string]string `json:"settings"`
	FineTuning    bool              `json:"fine_tuning,omitempty"` // the run began from a coreference model, and scores and recalibrates it
	Start         *score.Result     `json:"start,omitempty"`       // that model's scores
}

// settings lists what a run must keep when it resumes. Its length, its devices and how it saves memory may change.
func (c Config) settings() map[string]string {
	settings := map[string]string{}
	for name, value := range map[string]any{
		"training data": digest(c.Train), "dev data": digest(c.Dev), "batch tokens": c.BatchTokens, "window": c.Window,
		"lr": c.LR, "head lr": c.HeadLR, "warm-up": c.Warmup, "weight decay": c.WeightDecay, "clip": c.Clip,
		"encoder dropout": c.EncoderDropout, "attention dropout": c.AttentionDropout, "head dropout": c.HeadDropout,
		"expert loss": *c.ExpertLoss, "mention loss": *c.MentionLoss, "gold spans": c.GoldSpans, "seed": c.Seed,
		"bilinear lr": c.BilinearLR, "teacher": c.Teacher, "freeze": c.Freeze, "length weight": *c.LengthWeight,
		"separate mentions": *c.SeparateMentions, "soft labels": c.SoftLabels, "lora rank": c.LoRARank, "hold-out": c.HoldOut,
	} {
		settings[name] = fmt.Sprint(value)
	}
	return settings
}

func digest(docs []*corpus.Document) string {
	var chain [sha256.Size]byte
	for _, doc := range docs {
		if doc.Tokens == nil {
			chain = sha256.Sum256(append(chain[:], doc.Text...))
		}
		chain = sha256.Sum256(fmt.Appendf(chain[:], "%q %q %v", doc.Tokens, doc.Speakers, doc.Clusters))
		if isPartial(doc) {
			chain = sha256.Sum256(chain[:])
		}
		if probabilities := doc.Fields[distill.Field]; probabilities != nil {
			chain = sha256.Sum256(append(chain[:], probabilities...))
		}
	}
	return fmt.Sprintf("%d documents (%x)", len(docs), chain[:6])
}

func readState(checkpoint *store.Folder) (s state, err error) {
	err = json.Unmarshal([]byte(checkpoint.Weights.Metadata()[stateKey]), &s)
	if s.FormatVersion > checkpointVersion {
		return s, fmt.Errorf("checkpoint %s has format version %d, newer than this release's, %d: upgrade lingmess",
			checkpoint.Name, s.FormatVersion, checkpointVersion)
	}
	if err != nil {
		return s, fmt.Errorf("checkpoint %s has no readable training state: %w", checkpoint.Name, err)
	}
	return s, nil
}

// requireSettings fails unless the state is that of a run with these settings.
func (s state) requireSettings(settings map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(s.Settings)) {
		if s.Settings[name] != settings[name] {
			return fmt.Errorf("its %s was %s and is now %s", name, s.Settings[name], settings[name])
		}
	}
	return nil
}

func (s state) metadata() (map[string]string, error) {
	s.FormatVersion = checkpointVersion
	text, err := json.Marshal(s)
	return map[string]string{stateKey: string(text)}, err
}

func (c Config) checkpointDir() string { return filepath.Join(c.Out, checkpointFolder) }

// findStart returns the model to open, and whether it is the run's own checkpoint.
func (c Config) findStart() (name string, resuming bool, err error) {
	switch hasCheckpoint := store.HasWeights(c.checkpointDir()); {
	case hasCheckpoint && c.Resume:
		name, err = filepath.Abs(c.checkpointDir())
		return name, true, err
	case c.Overwrite:
	case hasCheckpoint:
		return "", false, setting.Errorf("%s holds an earlier run: resume it (%v), replace it (%v) or name another folder",
			c.Out, setting.Name("Resume"), setting.Name("Overwrite"))
	case store.HasWeights(c.Out):
		return "", false, setting.Errorf("%s holds a model and no checkpoint: replace it (%v) or name another folder", c.Out, setting.Name("Overwrite"))
	default:
		err = errors.Join(store.RequireVacant(c.Out), requireOwnRecipe(c.Out))
	}
	return c.From, false, err
}

// claimOut makes sure of the folder before any work is done. An earlier run's checkpoint goes, so that resuming this
// run can never find it; an earlier model stays until there is one to take its place.
func (c Config) claimOut() error {
	if err := os.MkdirAll(c.checkpointDir(), 0o777); err != nil {
		return err
	}
	return store.RemoveWeights(c.checkpointDir())
}

func (t *trainer) checkpoint() error {
	if t.rank > 0 || !t.unsaved {
		return nil
	}
	metadata, err := t.state.metadata()
	if err != nil {
		return err
	}
	if err := curves.Write(t.Out, t.curves); errors.Is(err, curves.ErrPicture) { // First: a resumed run can drop points, but not make them.
		t.Logger.Warn(err.Error())
	} else if err != nil {
		return err
	}
	variables := slices.Concat(t.weights(), tensor.Variables(t.optimizer.moments))
	err = t.folder.Save(t.checkpointDir(), store.Contents{Variables: variables, Metadata: metadata})
	t.unsaved = err != nil
	return err
}
