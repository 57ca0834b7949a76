package train

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/internal/distill"
	"lingmess/internal/setting"
)

// Files say where a run's documents are, and how to read them, so that its recipe can repeat it.
type Files struct {
	TrainFiles []string    `toml:"train,omitempty"` // files or folders
	DevFiles   []string    `toml:"dev,omitempty"`
	Input      corpus.Kind `toml:"input,omitempty"`      // as for [corpus.WithKind]
	TextField  string      `toml:"text-field,omitempty"` // as for [corpus.WithTextField]
	Encoding   string      `toml:"encoding,omitempty"`   // as for [corpus.WithEncoding]
}

func (f Files) read(paths []string) (docs []*corpus.Document, err error) {
	options := []corpus.Option{corpus.WithKind(f.Input), corpus.WithTextField(f.TextField), corpus.WithEncoding(f.Encoding)}
	if len(paths) > 1 {
		options = append(options, corpus.WithOtherFiles())
	}
	for _, path := range paths {
		some, err := corpus.ReadAll(path, options...)
		if err != nil {
			return nil, err
		}
		docs = append(docs, some...)
	}
	return docs, nil
}

// gatherDocuments settles which documents the run is given.
func (t *trainer) gatherDocuments() (err error) {
	if t.Train == nil {
		if t.Train, err = t.read(t.TrainFiles); err == nil && t.Dev == nil {
			t.Dev, err = t.read(t.DevFiles)
		}
	}
	if err != nil {
		return err
	}
	if slices.Contains(t.Train, nil) || slices.Contains(t.Dev, nil) {
		return errors.New("a document is nil")
	}
	for _, rule := range t.Exclude {
		field, text, _ := strings.Cut(rule, "=")
		if text == "" {
			return setting.Errorf("%w: %v %q is not FIELD=TEXT", ErrConfig, setting.Name("Exclude"), rule)
		}
		before := len(t.Train)
		t.Train = slices.DeleteFunc(slices.Clone(t.Train), func(doc *corpus.Document) bool { return strings.Contains(string(doc.Fields[field]), text) })
		t.Logger.Info(fmt.Sprintf("excluding %s leaves out %d of %d documents", rule, before-len(t.Train), before))
	}
	if len(t.Train) == 0 {
		return errors.New("there are no training documents")
	}
	return nil
}

const (
	leastToHoldOut = 5   // labelled documents; of fewer, each is needed to learn from
	mostHeldOut    = 200 // More would add time, and little evidence.
)

// holdOut moves some training documents to Dev, so that a fine-tuning without any cannot leave a worse model unseen.
// Only those that label everything, and not with a model's probabilities, can be scored.
func (t *trainer) holdOut() {
	scorable := slices.DeleteFunc(slices.Clone(t.Train), func(doc *corpus.Document) bool {
		return len(doc.Clusters) == 0 || isPartial(doc) || doc.Fields[distill.Field] != nil
	})
	if !t.state.FineTuning || len(t.Dev) > 0 || t.HoldOut == 0 || len(scorable) < leastToHoldOut {
		return
	}
	rand.New(rand.NewPCG(t.Seed, 0)).Shuffle(len(scorable), func(i, j int) { scorable[i], scorable[j] = scorable[j], scorable[i] })
	t.Dev = scorable[:min(mostHeldOut, int(math.Ceil(t.HoldOut*float64(len(scorable)))))]
	t.Logger.Info(fmt.Sprintf("%d of the %d training documents are held out, to check that the model gets better", len(t.Dev), len(t.Train)))
	t.Train = slices.DeleteFunc(slices.Clone(t.Train), func(doc *corpus.Document) bool { return slices.Contains(t.Dev, doc) })
}
