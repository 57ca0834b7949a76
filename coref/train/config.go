package train

import (
	"fmt"
	"log/slog"
	"math"
	"time"

	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/internal/setting"
	"lingmess/parallel"
)

// Config describes a run. Start from [DefaultConfig] or [ReadRecipe]: later releases may add fields. The tags are the keys
// of a recipe.
//
// A rate of 0 and a nil setting of the loss are fitted to the model that the run starts from. A run from a coreference
// model fine-tunes it: it keeps that model's own loss, and lowers the rates for a small corpus.
type Config struct {
	Train []*corpus.Document `toml:"-"` // labelled; nil: read them and Dev from Files
	Dev   []*corpus.Document `toml:"-"` // labelled, or empty
	Files
	// Exclude leaves out the training documents whose JSON field contains a text. Each rule is FIELD=TEXT.
	Exclude []string `toml:"exclude,omitempty"`
	// HoldOut is the share of the labelled documents that a fine-tuning without Dev scores, in place of learning from them.
	HoldOut float64 `toml:"hold-out"`

	From       string `toml:"from"`              // an encoder or a coreference model: "builtin", "large", a folder, or owner/name on the hub
	Teacher    string `toml:"teacher,omitempty"` // a model, named as From is, to label those of Train that have no labels
	SoftLabels bool   `toml:"soft-labels"`       // learn the teacher's probabilities, and not only its clusters
	Out        string `toml:"-"`                 // the folder to write
	Resume     bool   `toml:"-"`                 // go on from Out's checkpoint, if it has one
	Overwrite  bool   `toml:"-"`                 // replace a model, a checkpoint or other files that are in the way in Out

	// Language is an ISO 639 code. Lexicons ship for "en", "nl", "de", "fr" and "es". With neither it nor Lexicon, the
	// run keeps the language of From, which is English for an encoder, unless the documents are plainly in another.
	Language string `toml:"language,omitempty"`
	// Lexicon is the path of a JSON file with a language's pronouns, word lists and text rules. Keys that it leaves out
	// are taken from the shipped lexicon of its language, if there is one.
	Lexicon string `toml:"lexicon,omitempty"`

	// The head's shape. A coreference model keeps its own, and it is an error to ask for another.
	FFNNSize int   `toml:"ffnn-size,omitzero"` // 0: 256 for an encoder narrower than 768, else 1024
	Experts  *bool `toml:"experts"`            // nil: with experts
	Cues     bool  `toml:"cues"`               // also read letter case, span length, distance, shared words and speakers; fastcoref cannot
	Layers   int   `toml:"layers,omitzero"`    // if positive, keep only this many of the encoder's lowest layers

	Epochs      int `toml:"epochs,omitzero"`    // 0: as many as MaxSteps takes, or 10 without it
	MaxSteps    int `toml:"max-steps,omitzero"` // 0: no limit
	BatchTokens int `toml:"batch-tokens"`       // subwords in one step, over all devices and ranks; a longer window is a batch alone
	Window      int `toml:"window"`             // subwords read at once; 0: 4096, or the encoder's limit

	LR          float64 `toml:"lr"`          // the encoder's peak rate; 0: 1e-4, 3e-5 or 1e-5 by its width, or 2e-4 for adapters
	HeadLR      float64 `toml:"head-lr"`     // 0: 3e-4
	BilinearLR  float64 `toml:"bilinear-lr"` // that of the head's square matrices; 0: HeadLR × 16 / FFNNSize, at most HeadLR
	Warmup      float64 `toml:"warmup"`      // the share of the steps over which the rates rise; they then fall linearly to 0
	WeightDecay float64 `toml:"weight-decay"`
	Clip        float64 `toml:"clip"`        // the largest norm of a gradient; 0: no clipping
	Freeze      int     `toml:"freeze"`      // if positive, leave the encoder's embeddings and this many of its lowest layers as they are
	FrozenInt8  bool    `toml:"frozen-int8"` // run the layers that do not learn in int8, on a CPU: quicker, for a little noise
	// LoRARank, if positive, trains low-rank adapters on the layers above Freeze in place of the encoder, and saves only
	// them and the head. A model that has adapters goes on with those, at this rank or its own, whichever is higher.
	LoRARank int `toml:"lora-rank,omitzero"`

	EncoderDropout   float64 `toml:"dropout"`
	AttentionDropout float64 `toml:"attention-dropout"`
	HeadDropout      float64 `toml:"head-dropout"`

	ExpertLoss  *bool    `toml:"expert-loss"`  // add L_EXPERTS to L_COREF, as the paper does; for a new head, true
	MentionLoss *float64 `toml:"mention-loss"` // the weight of a loss on the mention scores, which the paper lacks; for a new head, 1
	// SeparateMentions trains the mention scores by the mention loss alone, so that they say only what is a mention.
	SeparateMentions *bool `toml:"separate-mentions"`
	// LengthWeight makes a document count in its batch by its length to this power: 0 is the paper's, 1 is by the word.
	LengthWeight *float64 `toml:"length-weight"`
	GoldSpans    bool     `toml:"gold-spans"` // keep the true mentions too, whatever they score; the paper does not
	Seed         uint64   `toml:"seed"`

	Devices          string         `toml:"-"`                  // such as "cuda:0,cuda:1"; "": a GPU if there is one, else the CPU
	Threads          int            `toml:"-"`                  // cores for the CPU devices to share; 0: all
	Group            parallel.Group `toml:"-"`                  // the other ranks of a job on several machines, or nil
	MicroBatchTokens int            `toml:"micro-batch-tokens"` // subwords in one pass on one device; gradients accumulate over the passes
	Recompute        bool           `toml:"recompute"`          // activation checkpointing: far less memory for a third more time
	BFloat16         bool           `toml:"bf16"`               // run the encoder's products in bfloat16

	CheckpointEvery time.Duration                        `toml:"checkpoint-every"` // besides after each epoch, and on stopping
	Progress        func(Progress)                       `toml:"-"`
	Labelled        func(done, total int)                `toml:"-"` // by the teacher or the starting model, in documents
	Download        func(file string, done, total int64) `toml:"-"` // in bytes
	Logger          *slog.Logger                         `toml:"-"` // for notices and warnings; nil is silent
}

// DefaultConfig suits a MiniLM-class encoder and a few hundred documents.
func DefaultConfig() Config {
	return Config{
		From:             "sentence-transformers/all-MiniLM-L6-v2",
		HoldOut:          0.1,
		BatchTokens:      1024,
		Warmup:           0.1,
		WeightDecay:      0.01,
		Clip:             1,
		EncoderDropout:   0.1,
		HeadDropout:      0.1,
		GoldSpans:        true,
		MicroBatchTokens: 2048,
		CheckpointEvery:  10 * time.Minute,
	}
}

// Progress is reported after each step, and again after each evaluation. Fine-tuning also evaluates at step 0.
type Progress struct {
	Step, Steps int // done, and in all
	Epoch       int // from 1
	Loss        float64
	Dev         *score.Result // set after an evaluation
	Best        bool          // that evaluation is the best so far, and its model is now in Out
}

// Result describes a finished run. Of several ranks, only the first has Dev.
type Result struct {
	Steps    int
	BestStep int           // the step whose model is in Out
	Dev      *score.Result // that model's scores, or nil without dev documents, given or held out
	Start    *score.Result // those of the model that was fine-tuned, or nil
	// LinkBias and Temperature are those of the model in Out. Fine-tuning chooses them on the dev documents.
	LinkBias, Temperature float64
}

// ErrConfig is in the chain of the error for a setting that is out of range.
var ErrConfig = setting.ErrInvalid

func (c Config) check() error {
	unbounded, belowOne := math.MaxFloat64, math.Nextafter(1, 0)
	for _, s := range []struct {
		name             string
		value, low, high float64
	}{
		{"ffnn size", float64(c.FFNNSize), 0, unbounded}, {"epochs", float64(c.Epochs), 0, unbounded},
		{"max steps", float64(c.MaxSteps), 0, unbounded}, {"batch tokens", float64(c.BatchTokens), 1, unbounded},
		{"micro-batch tokens", float64(c.MicroBatchTokens), 1, unbounded}, {"threads", float64(c.Threads), 0, unbounded},
		{"lr", c.LR, 0, unbounded}, {"head lr", c.HeadLR, 0, unbounded}, {"bilinear lr", c.BilinearLR, 0, unbounded},
		{"warm-up", c.Warmup, 0, 1}, {"layers", float64(c.Layers), 0, unbounded},
		{"weight decay", c.WeightDecay, 0, unbounded}, {"clip", c.Clip, 0, unbounded}, {"mention loss", valueOr(c.MentionLoss, 0), 0, unbounded},
		{"encoder dropout", c.EncoderDropout, 0, belowOne}, {"attention dropout", c.AttentionDropout, 0, belowOne},
		{"head dropout", c.HeadDropout, 0, belowOne}, {"freeze", float64(c.Freeze), 0, unbounded}, {"length weight", valueOr(c.LengthWeight, 0), 0, 1},
		{"lora rank", float64(c.LoRARank), 0, unbounded}, {"hold-out", c.HoldOut, 0, 0.5},
	} {
		if !(s.value >= s.low && s.value <= s.high) {
			return fmt.Errorf("%w: %s cannot be %v", ErrConfig, s.name, s.value)
		}
	}
	if valueOr(c.SeparateMentions, false) && valueOr(c.MentionLoss, 1) == 0 {
		return fmt.Errorf("%w: with separate mentions and no mention loss, nothing trains the mention scores", ErrConfig)
	}
	if c.SoftLabels && c.Teacher == "" {
		return setting.Errorf("%w: %v needs %v", ErrConfig, setting.Name("SoftLabels"), setting.Name("Teacher"))
	}
	if c.Out == "" || c.From == "" {
		return fmt.Errorf("%w: a run needs a model to start from and a folder to write", ErrConfig)
	}
	return nil
}
