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

// Config describes a run. Start from [DefaultConfig]: later releases may add fields.
//
// A run from a coreference model fine-tunes it, and fits to that model the rates and the settings of the loss that were
// left as DefaultConfig has them. It keeps the model's own loss, and lowers the rates for a small corpus.
type Config struct {
	Train, Dev []*corpus.Document // labelled; Dev may be empty
	From       string             // an encoder or a coreference model: "builtin", a folder, or owner/name on the hub
	Teacher    string             // a model, named as From is, to label those of Train that have no labels
	SoftLabels bool               // learn the teacher's probabilities, and not only its clusters
	Out        string             // the folder to write
	Resume     bool               // go on from Out's checkpoint, if it has one
	Overwrite  bool               // replace a model or checkpoint that is in Out
	// Explicit names fields, such as "HeadLR", that fine-tuning must use as they are, though they hold DefaultConfig's values.
	Explicit []string

	// Language is an ISO 639 code. Lexicons ship for "en", "nl", "de", "fr" and "es". With neither it nor Lexicon, the
	// run keeps the language of From, which is English for an encoder.
	Language string
	// Lexicon is the path of a JSON file with a language's pronouns, word lists and text rules, as docs/languages.md
	// describes it. Keys that it leaves out are taken from the shipped lexicon of its language, if there is one.
	Lexicon string

	// The head's shape. A coreference model keeps its own, and it is an error to ask for another.
	FFNNSize int   // 0: 256 for an encoder narrower than 768, else 1024
	Experts  *bool // nil: with experts
	Cues     bool  // also read letter case, span length, distance, shared words and speakers; fastcoref cannot
	Layers   int   // if positive, keep only this many of the encoder's lowest layers

	Epochs      int // 0: as many as MaxSteps takes, or 10 without it
	MaxSteps    int // 0: no limit
	BatchTokens int // subwords in one step, over all devices and ranks; a longer window is a batch alone
	Window      int // subwords read at once; 0: 4096, or the encoder's limit

	LR          float64 // the encoder's peak rate; 0: 1e-4, 3e-5 or 1e-5 for widths below 768, below 1024, and above
	HeadLR      float64 // 0: the default
	BilinearLR  float64 // that of the head's square matrices; 0: HeadLR × 16 / FFNNSize, at most HeadLR
	Warmup      float64 // the share of the steps over which the rates rise; they then fall linearly to 0
	WeightDecay float64
	Clip        float64 // the largest norm of a gradient; 0: no clipping
	Freeze      int     // if positive, leave the encoder's embeddings and this many of its lowest layers as they are
	FrozenInt8  bool    // run those layers in int8, on a CPU: quicker, for a little noise

	EncoderDropout, AttentionDropout, HeadDropout float64

	ExpertLoss  bool    // add L_EXPERTS to L_COREF, as the paper does
	MentionLoss float64 // the weight of a loss on the mention scores; the paper has none
	GoldSpans   bool    // keep the true mentions too, whatever they score; the paper does not
	// SeparateMentions trains the mention scores by the mention loss alone, so that they say only what is a mention.
	SeparateMentions bool
	// LengthWeight makes a document count in its batch by its length to this power: 0 is the paper's, 1 is by the word.
	LengthWeight float64
	Seed         uint64

	Devices          string         // such as "cuda:0,cuda:1"; "": a GPU if there is one, else the CPU
	Threads          int            // cores for the CPU devices to share; 0: all
	Group            parallel.Group // the other ranks of a job on several machines, or nil
	MicroBatchTokens int            // subwords in one pass on one device; gradients accumulate over the passes
	Recompute        bool           // activation checkpointing: far less memory for a third more time
	BFloat16         bool           // run the encoder's products in bfloat16

	CheckpointEvery time.Duration // besides after each epoch, and on stopping
	Progress        func(Progress)
	Labelled        func(done, total int)                // by the teacher, in documents
	Download        func(file string, done, total int64) // in bytes
	Logger          *slog.Logger                         // for warnings; nil is silent
}

// DefaultConfig suits a MiniLM-class encoder and a few hundred documents.
func DefaultConfig() Config {
	return Config{
		From:             "sentence-transformers/all-MiniLM-L6-v2",
		BatchTokens:      1024,
		HeadLR:           3e-4,
		Warmup:           0.1,
		WeightDecay:      0.01,
		Clip:             1,
		EncoderDropout:   0.1,
		HeadDropout:      0.1,
		ExpertLoss:       true,
		MentionLoss:      1,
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
	Dev      *score.Result // that model's scores, or nil without dev documents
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
		{"weight decay", c.WeightDecay, 0, unbounded}, {"clip", c.Clip, 0, unbounded}, {"mention loss", c.MentionLoss, 0, unbounded},
		{"encoder dropout", c.EncoderDropout, 0, belowOne}, {"attention dropout", c.AttentionDropout, 0, belowOne},
		{"head dropout", c.HeadDropout, 0, belowOne}, {"freeze", float64(c.Freeze), 0, unbounded}, {"length weight", c.LengthWeight, 0, 1},
	} {
		if !(s.value >= s.low && s.value <= s.high) {
			return fmt.Errorf("%w: %s cannot be %v", ErrConfig, s.name, s.value)
		}
	}
	if c.SeparateMentions && c.MentionLoss == 0 {
		return fmt.Errorf("%w: with separate mentions and no mention loss, nothing trains the mention scores", ErrConfig)
	}
	if c.SoftLabels && c.Teacher == "" {
		return setting.Errorf("%w: %v needs %v", ErrConfig, setting.Name("SoftLabels"), setting.Name("Teacher"))
	}
	if c.FrozenInt8 && c.Freeze == 0 {
		return setting.Errorf("%w: %v needs %v", ErrConfig, setting.Name("FrozenInt8"), setting.Name("Freeze"))
	}
	for _, field := range c.Explicit {
		if !c.field(field).IsValid() {
			return fmt.Errorf("%w: Explicit names %q, which is no field of Config", ErrConfig, field)
		}
	}
	if c.Out == "" || c.From == "" {
		return fmt.Errorf("%w: a run needs a model to start from and a folder to write", ErrConfig)
	}
	return nil
}
