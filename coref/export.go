package coref

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/internal/model"
	"lingmess/internal/setting"
	"lingmess/internal/store"
	"lingmess/internal/store/weights"
	"lingmess/internal/tensor"
)

// ExportOptions adjust [Export]. The zero value writes the model as it is, in float32.
type ExportOptions struct {
	// Int8 stores each large weight in a byte. The folder is a quarter of the size, but fastcoref cannot open it.
	Int8 bool
	// Overwrite allows replacing a model that is already in the folder.
	Overwrite bool
	// LinkBias, if set, is added to the score of every link: above 0 for more recall, below for more precision.
	LinkBias *float64
	// Temperature, if set, divides the scores that make confidences: above 1 for a model that is too sure.
	Temperature *float64
	// MinConfidence, if set, is how sure a name must be for this model to replace a pronoun, where the caller does not say.
	MinConfidence *float64
	// Download, if set, is told the bytes fetched of each file that comes from the hub.
	Download func(file string, done, total int64)
	// Logger, if set, is told what the large model's first use will download.
	Logger *slog.Logger
}

// Exported says how Python's fastcoref treats a folder that [Export] wrote.
type Exported struct {
	// Python holds the lines that load the folder. It is nil if fastcoref cannot run the model.
	Python []string
	// Differences says in sentences what fastcoref does differently, or else why it cannot run the model.
	Differences []string
}

// Export writes a model, named as for [Load], to the folder dir in the Hugging Face layout. Adapters are merged
// into their base, so the folder needs nothing else.
func Export(ctx context.Context, name, dir string, options ExportOptions) (_ Exported, err error) {
	unlock, err := store.Lock(dir)
	if err != nil {
		return Exported{}, err
	}
	defer unlock()
	if store.HasWeights(dir) && !options.Overwrite {
		return Exported{}, setting.Errorf("%s holds a model: replace it (%v) or name another folder", dir, setting.Name("Overwrite"))
	}
	if err := store.RequireVacant(dir); err != nil && !options.Overwrite {
		return Exported{}, err
	}
	folder, err := store.Open(ctx, name, store.Watcher{Download: options.Download, Logger: options.Logger})
	if err != nil {
		return Exported{}, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()

	tuning := &folder.Config.Extensions.Tuning
	tuning.LinkBias = *cmp.Or(options.LinkBias, &tuning.LinkBias)
	tuning.Temperature = *cmp.Or(options.Temperature, &tuning.Temperature)
	if err := tuning.Check(); err != nil {
		return Exported{}, fmt.Errorf("%w: %w", setting.ErrInvalid, err)
	}
	if sure := options.MinConfidence; sure != nil {
		if !(*sure > 0 && *sure <= 1) {
			return Exported{}, setting.Errorf("%w: %v is %v; it must be above 0 and at most 1", setting.ErrInvalid, setting.Name("MinConfidence"), *sure)
		}
		folder.Config.Extensions.MinConfidence = *sure
	}
	encoding := weights.Float32
	if options.Int8 {
		encoding = weights.Int8
	}
	if err := saveMerged(folder, dir, encoding); err != nil {
		return Exported{}, err
	}

	switch config := folder.Config; {
	case options.Int8:
		return Exported{Differences: []string{"fastcoref cannot run this model: it does not read weights in int8."}}, nil
	case config.Extensions.Cues:
		return Exported{Differences: []string{"fastcoref cannot run this model: it would ignore the cues, without which the scores are wrong."}}, nil
	default:
		return Exported{Python: config.FastcorefLoader(dir), Differences: config.FastcorefDifferences()}, nil
	}
}

// saveMerged writes only the weights that the model uses. It builds the model, so that one which is missing or misshapen is
// found now.
func saveMerged(folder *store.Folder, dir string, encoding weights.Encoding) error {
	if err := folder.RequireHead(); err != nil {
		return err
	}
	source, vars := folder.Source(), nn.NewVarStore(gotch.CPU)
	defer vars.Destroy()
	source.Adapters = nil
	if _, err := model.ForTraining(source, vars, 0); err != nil {
		return err
	}
	return folder.Merged().Save(dir, store.Contents{Variables: tensor.Variables(vars), Encoding: encoding})
}
