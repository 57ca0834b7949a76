package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"lingmess/coref/corpus"
	"lingmess/coref/train"
	"lingmess/parallel/mpi"
)

type trainCommand struct {
	Train      []string `required:"" sep:"none" placeholder:"FILE" help:"Labelled documents to learn from: a file or a folder. Repeatable."`
	Dev        []string `sep:"none" placeholder:"FILE" help:"Labelled documents to score after each epoch. The best model is kept."`
	Exclude    []string `sep:"none" placeholder:"FIELD=TEXT" help:"Leave out the training documents whose JSON field contains this text. Repeatable."`
	Out        string   `required:"" placeholder:"DIR" help:"The folder to write the model to."`
	From       string   `default:"${from}" help:"An encoder or a coreference model: builtin, a folder, or owner/name on the hub."`
	Teacher    string   `placeholder:"MODEL" help:"Label the training documents that have no labels, such as plain texts, with this model."`
	SoftLabels bool     `help:"Learn the teacher's probabilities, and not only its clusters."`
	Resume     bool     `help:"Go on from the checkpoint in --out, if there is one."`
	Overwrite  bool     `help:"Replace a model or checkpoint that is in --out."`
	inputFlags

	Language string `group:"Language" placeholder:"CODE" help:"The corpus's language: en, nl, de, fr or es, or any other with --lexicon. Default: that of --from, else English."`
	Lexicon  string `group:"Language" placeholder:"FILE" help:"A JSON file of pronouns, word lists and text rules, for a language that does not ship or to change one that does."`

	FFNNSize int   `group:"Model" name:"ffnn-size" placeholder:"N" help:"Width of each scorer. Default: 256 for encoders narrower than 768, else 1024."`
	Experts  *bool `group:"Model" negatable:"" help:"Give each pair type its own scorer. On by default."`
	Cues     bool  `group:"Model" help:"Also read letter case, span length, distance, shared words and speakers. Far better on a small corpus, but fastcoref cannot run the model."`
	Layers   int   `group:"Model" placeholder:"N" help:"Keep only the encoder's N lowest layers."`
	Window   int   `group:"Model" placeholder:"N" help:"Subwords read at once; longer documents are cut into windows. Default: 4096."`

	Epochs           int      `group:"Optimiser" placeholder:"N" help:"Passes over the data. Default: 10, or as many as --max-steps takes."`
	MaxSteps         int      `group:"Optimiser" placeholder:"N" help:"Take at most this many steps."`
	BatchTokens      int      `group:"Optimiser" default:"${batch_tokens}" help:"Subwords in one step, over all devices."`
	LR               float64  `group:"Optimiser" name:"lr" placeholder:"RATE" help:"The encoder's peak rate. Default: 1e-4, 3e-5 or 1e-5, by its width; less to fine-tune on a small corpus."`
	HeadLR           float64  `group:"Optimiser" name:"head-lr" default:"${head_lr}" help:"The head's peak rate. Default: ${head_lr}; less to fine-tune on a small corpus."`
	BilinearLR       float64  `group:"Optimiser" name:"bilinear-lr" placeholder:"RATE" help:"The peak rate of the head's square matrices. Default: the head's, times 16 over the ffnn size."`
	Warmup           float64  `group:"Optimiser" default:"${warmup}" help:"Share of the steps over which the rates rise."`
	WeightDecay      float64  `group:"Optimiser" default:"${weight_decay}" help:"AdamW's decay."`
	Clip             float64  `group:"Optimiser" default:"${clip}" help:"Largest gradient norm; 0 for no clipping."`
	Freeze           int      `group:"Optimiser" placeholder:"N" help:"Leave the encoder's embeddings and its N lowest layers as they are, to save time and memory."`
	FrozenInt8       bool     `group:"Optimiser" name:"frozen-int8" help:"Run the frozen layers in int8, on a CPU: quicker, for a little noise."`
	Dropout          float64  `group:"Optimiser" default:"${dropout}" help:"Dropout in the encoder and the head."`
	HeadDropout      *float64 `group:"Optimiser" placeholder:"RATE" help:"Dropout in the head, if it is to differ."`
	AttentionDropout float64  `group:"Optimiser" placeholder:"RATE" help:"Dropout on attention weights. Off by default: it rules out the fused kernel."`
	Seed             uint64   `group:"Optimiser" placeholder:"N" help:"Fixes the head's first weights, the order of documents and dropout."`

	ExpertLoss       bool    `group:"Loss" negatable:"" default:"${expert_loss}" help:"Train each scorer alone too, as the paper does. On by default."`
	MentionLoss      float64 `group:"Loss" default:"${mention_loss}" help:"Weight of a loss on the mention scores. The paper's is 0."`
	GoldSpans        bool    `group:"Loss" negatable:"" default:"${gold_spans}" help:"Keep the true mentions whatever they score. On by default, off in the paper."`
	SeparateMentions bool    `group:"Loss" negatable:"" help:"Train the mention scores by the mention loss alone. For corpora that mark singletons."`
	LengthWeight     float64 `group:"Loss" placeholder:"POWER" help:"A document counts in its batch by its length to this power, from 0 (the default) to 1."`

	hardwareFlags
	Precision        string        `group:"Hardware" enum:"fp32,bf16" default:"fp32" help:"The encoder's arithmetic: fp32 or bf16."`
	MicroBatchTokens int           `group:"Hardware" default:"${micro_batch_tokens}" help:"Subwords in one pass on one device; gradients accumulate."`
	Recompute        bool          `group:"Hardware" help:"Activation checkpointing: far less memory for a third more time."`
	CheckpointEvery  time.Duration `group:"Hardware" default:"${checkpoint_every}" help:"Time between checkpoints within an epoch."`
}

// trainDefaults gives the flags the library's defaults.
func trainDefaults() kong.Vars {
	d, vars := train.DefaultConfig(), kong.Vars{}
	for name, value := range map[string]any{
		"from": d.From, "batch_tokens": d.BatchTokens, "head_lr": d.HeadLR, "warmup": d.Warmup, "weight_decay": d.WeightDecay,
		"clip": d.Clip, "dropout": d.EncoderDropout, "expert_loss": d.ExpertLoss, "mention_loss": d.MentionLoss,
		"gold_spans": d.GoldSpans, "micro_batch_tokens": d.MicroBatchTokens, "checkpoint_every": d.CheckpointEvery,
	} {
		vars[name] = fmt.Sprint(value)
	}
	return vars
}

func (*trainCommand) Help() string {
	return examples("lingmess train --train train.jsonl --dev dev.jsonl --out my-model",
		"lingmess train --train mine.conllu --from builtin --epochs 3 --out my-model",
		"lingmess train --train dutch/ --language nl --from FacebookAI/xlm-roberta-base --cues --out my-model",
		"lingmess train --train texts/ --teacher biu-nlp/lingmess-coref --from builtin --out my-model")
}

func (cmd *trainCommand) Run(ctx context.Context, c *console, parsed *kong.Context) (err error) {
	config := cmd.config()
	config.Explicit = explicitFields(parsed)
	config.Logger, config.Download, config.Progress = c.logger(), c.download, trainingReporter(c)
	config.Labelled = func(done, total int) { c.progress("labelling", "", int64(done), int64(total)) }
	first, stepped := true, false
	if mpi.Launched() {
		var world *mpi.World
		if world, err = joinRanks(&config); err != nil {
			return err
		}
		defer func() { err = leaveRanks(c, world, err, stepped) }()
		if first = world.Rank() == 0; !first {
			config.Progress, config.Labelled = func(train.Progress) { stepped = true }, nil
		}
	}
	if config.Train, err = c.readAll(cmd.Train...); err != nil {
		return err
	}
	if config.Train, err = exclude(c, config.Train, cmd.Exclude); err != nil {
		return err
	}
	if config.Dev, err = c.readAll(cmd.Dev...); err != nil {
		return err
	}
	c.reportNotes()

	result, err := train.Run(ctx, config)
	switch {
	case errors.Is(err, train.ErrConfig):
		return usageError{err}
	case errors.Is(err, context.Canceled) && first:
		c.say("stopped; add --resume to the same command to go on")
	case err == nil && first:
		reportTraining(c, cmd.Out, result)
	}
	return err
}

// explicitFields names the fields of a train.Config whose flags are on the command line.
func explicitFields(parsed *kong.Context) (fields []string) {
	for _, element := range parsed.Path {
		if element.Flag == nil {
			continue
		}
		matches := func(field string) bool {
			return strings.EqualFold(field, strings.ReplaceAll(element.Flag.Name, "-", ""))
		}
		if field, ok := reflect.TypeFor[train.Config]().FieldByNameFunc(matches); ok {
			fields = append(fields, field.Name)
		}
	}
	return fields
}

func (cmd *trainCommand) config() train.Config {
	return train.Config{
		From: cmd.From, Teacher: cmd.Teacher, Out: cmd.Out, Resume: cmd.Resume, Overwrite: cmd.Overwrite,
		Language: cmd.Language, Lexicon: cmd.Lexicon,
		FFNNSize: cmd.FFNNSize, Experts: cmd.Experts, Cues: cmd.Cues, Freeze: cmd.Freeze, Window: cmd.Window,
		Epochs: cmd.Epochs, MaxSteps: cmd.MaxSteps, BatchTokens: cmd.BatchTokens, Seed: cmd.Seed,
		LR: cmd.LR, HeadLR: cmd.HeadLR, BilinearLR: cmd.BilinearLR, Warmup: cmd.Warmup, WeightDecay: cmd.WeightDecay, Clip: cmd.Clip,
		EncoderDropout: cmd.Dropout, HeadDropout: *cmp.Or(cmd.HeadDropout, &cmd.Dropout), AttentionDropout: cmd.AttentionDropout,
		ExpertLoss: cmd.ExpertLoss, MentionLoss: cmd.MentionLoss, GoldSpans: cmd.GoldSpans, LengthWeight: cmd.LengthWeight,
		SeparateMentions: cmd.SeparateMentions, SoftLabels: cmd.SoftLabels, Layers: cmd.Layers, FrozenInt8: cmd.FrozenInt8,
		Devices: cmd.Devices, Threads: cmd.Threads, BFloat16: cmd.Precision == "bf16",
		MicroBatchTokens: cmd.MicroBatchTokens, Recompute: cmd.Recompute, CheckpointEvery: cmd.CheckpointEvery,
	}
}

func exclude(c *console, docs []*corpus.Document, rules []string) ([]*corpus.Document, error) {
	for _, rule := range rules {
		field, text, ok := strings.Cut(rule, "=")
		if !ok || text == "" {
			return nil, usagef("--exclude %q is not FIELD=TEXT", rule)
		}
		before := len(docs)
		docs = slices.DeleteFunc(docs, func(doc *corpus.Document) bool { return strings.Contains(string(doc.Fields[field]), text) })
		c.say("--exclude %s leaves out %d of %d documents", rule, before-len(docs), before)
	}
	return docs, nil
}
