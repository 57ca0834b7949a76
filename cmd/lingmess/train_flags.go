package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/alecthomas/kong"

	"lingmess/coref/corpus"
	"lingmess/coref/train"
)

// A nil flag was not given, and leaves the setting to the recipe or to the library.
type trainCommand struct {
	Config     string   `placeholder:"FILE" help:"A recipe: a TOML file of settings, named as these flags are, which the flags override. Every run saves its own as recipe.toml."`
	Train      []string `sep:"none" placeholder:"FILE" help:"Labelled documents to learn from: a file or a folder. Repeatable."`
	Dev        []string `sep:"none" placeholder:"FILE" help:"Labelled documents to score after each epoch. The best model is kept."`
	HoldOut    *float64 `placeholder:"SHARE" help:"Without --dev, fine-tuning scores this share of five or more labelled documents, and does not learn from them. Default: ${hold_out}."`
	Exclude    []string `sep:"none" placeholder:"FIELD=TEXT" help:"Leave out the training documents whose JSON field contains this text. Repeatable."`
	Out        string   `required:"" placeholder:"DIR" help:"The folder to write the model to."`
	From       *string  `placeholder:"MODEL" help:"An encoder or a coreference model: builtin, large, a folder, or owner/name on the hub. Default: ${from}."`
	Teacher    *string  `placeholder:"MODEL" help:"Label the training documents that have no labels, such as plain texts, with this model."`
	SoftLabels *bool    `negatable:"" help:"Learn the teacher's probabilities, and not only its clusters."`
	Resume     bool     `help:"Go on from the checkpoint in --out, if there is one."`
	Overwrite  bool     `help:"Replace a model, a checkpoint or other files that are in the way in --out."`
	inputFlags

	Language *string `group:"Language" placeholder:"CODE" help:"The corpus's language: en, nl, de, fr or es, or any other with --lexicon. Default: that of --from, unless the documents are plainly in another."`
	Lexicon  *string `group:"Language" placeholder:"FILE" help:"A JSON file of pronouns, word lists and text rules, for a language that does not ship or to change one that does."`

	FFNNSize *int  `group:"Model" name:"ffnn-size" placeholder:"N" help:"Width of each scorer. Default: 256 for encoders narrower than 768, else 1024."`
	Experts  *bool `group:"Model" negatable:"" help:"Give each pair type its own scorer. On by default."`
	Cues     *bool `group:"Model" negatable:"" help:"Also read letter case, span length, distance, shared words and speakers. Far better on a small corpus, but fastcoref cannot run the model."`
	Layers   *int  `group:"Model" placeholder:"N" help:"Keep only the encoder's N lowest layers."`
	Window   *int  `group:"Model" placeholder:"N" help:"Subwords read at once; longer documents are cut into windows. Default: 4096."`
	LoRARank *int  `group:"Model" name:"lora-rank" placeholder:"N" help:"Train low-rank adapters in place of the encoder, and save only them and the head. A model that has some, as large does, goes on with those, at this rank or its own, whichever is higher."`

	Epochs           *int     `group:"Optimiser" placeholder:"N" help:"Passes over the data, up to 100,000. Default: 10, or as many as --max-steps takes."`
	MaxSteps         *int     `group:"Optimiser" placeholder:"N" help:"Take at most this many steps."`
	BatchTokens      *int     `group:"Optimiser" placeholder:"N" help:"Subwords in one step, over all devices; a longer document is a batch alone. Default: ${batch_tokens}."`
	LR               *float64 `group:"Optimiser" name:"lr" placeholder:"RATE" help:"The encoder's peak rate. Default: 1e-4 below a width of 768, 3e-5 below 1024, else 1e-5; 2e-4 for adapters; less to fine-tune on a small corpus."`
	HeadLR           *float64 `group:"Optimiser" name:"head-lr" placeholder:"RATE" help:"The head's peak rate. Default: 3e-4; less to fine-tune on a small corpus."`
	BilinearLR       *float64 `group:"Optimiser" name:"bilinear-lr" placeholder:"RATE" help:"The peak rate of the head's square matrices. Default: the head's, times 16 over the ffnn size."`
	Warmup           *float64 `group:"Optimiser" placeholder:"SHARE" help:"Share of the steps over which the rates rise; they then fall linearly to 0. Default: ${warmup}."`
	WeightDecay      *float64 `group:"Optimiser" placeholder:"RATE" help:"AdamW's decay, of all but biases and LayerNorm. Default: ${weight_decay}."`
	Clip             *float64 `group:"Optimiser" placeholder:"NORM" help:"Largest gradient norm; 0 for no clipping. Default: ${clip}."`
	Freeze           *int     `group:"Optimiser" placeholder:"N" help:"Leave the encoder's embeddings and its N lowest layers as they are, to save time and memory."`
	FrozenInt8       *bool    `group:"Optimiser" name:"frozen-int8" negatable:"" help:"Run the frozen layers, and all layers under adapters, in int8 on a CPU: quicker, for a little noise."`
	Dropout          *float64 `group:"Optimiser" placeholder:"RATE" help:"Dropout in the encoder and the head. Default: ${dropout}."`
	HeadDropout      *float64 `group:"Optimiser" placeholder:"RATE" help:"Dropout in the head, if it is to differ."`
	AttentionDropout *float64 `group:"Optimiser" placeholder:"RATE" help:"Dropout on attention weights. Off by default: it rules out the fused kernel."`
	Seed             *uint64  `group:"Optimiser" placeholder:"N" help:"Fixes the head's first weights, the order of documents and dropout."`

	ExpertLoss       *bool    `group:"Loss" negatable:"" help:"Train each scorer alone too, as the paper does. On for a new head."`
	MentionLoss      *float64 `group:"Loss" placeholder:"WEIGHT" help:"Weight of a loss on the mention scores: 1 for a new head, and 0 in the paper."`
	GoldSpans        *bool    `group:"Loss" negatable:"" help:"Keep the true mentions whatever they score. On by default, off in the paper."`
	SeparateMentions *bool    `group:"Loss" negatable:"" help:"Train the mention scores by the mention loss alone. For corpora that mark singletons."`
	LengthWeight     *float64 `group:"Loss" placeholder:"POWER" help:"A document counts in its batch by its length to this power, from 0 (for a new head) to 1."`

	hardwareFlags
	Precision        *string        `group:"Hardware" enum:"fp32,bf16" placeholder:"TYPE" help:"The encoder's arithmetic: fp32, the default, or bf16. In a recipe, bf16 = true."`
	MicroBatchTokens *int           `group:"Hardware" placeholder:"N" help:"Subwords in one pass on one device; gradients accumulate. Default: ${micro_batch_tokens}."`
	Recompute        *bool          `group:"Hardware" negatable:"" help:"Activation checkpointing: far less memory for a third more time."`
	CheckpointEvery  *time.Duration `group:"Hardware" placeholder:"TIME" help:"Time between checkpoints within an epoch. Default: ${checkpoint_every}."`
}

// trainDefaults gives the help the library's defaults.
func trainDefaults() kong.Vars {
	d, vars := train.DefaultConfig(), kong.Vars{}
	for name, value := range map[string]any{
		"from": d.From, "hold_out": d.HoldOut, "batch_tokens": d.BatchTokens, "warmup": d.Warmup, "weight_decay": d.WeightDecay,
		"clip": d.Clip, "dropout": d.EncoderDropout, "micro_batch_tokens": d.MicroBatchTokens, "checkpoint_every": d.CheckpointEvery,
	} {
		vars[name] = fmt.Sprint(value)
	}
	return vars
}

// config is the recipe, or the defaults, with the flags that were given.
func (cmd *trainCommand) config() (c train.Config, err error) {
	if c = train.DefaultConfig(); cmd.Config != "" {
		if c, err = train.ReadRecipe(cmd.Config); err != nil {
			return c, err
		}
	}
	c.Out, c.Resume, c.Overwrite, c.Devices, c.Threads = cmd.Out, cmd.Resume, cmd.Overwrite, cmd.Devices, cmd.Threads
	c.TextField, c.Encoding = cmp.Or(cmd.TextField, c.TextField), cmp.Or(cmd.Encoding, c.Encoding)
	if cmd.Input != corpus.KindAuto {
		c.Input = cmd.Input
	}
	if cmd.Precision != nil {
		c.BFloat16 = *cmd.Precision == "bf16"
	}
	overrideList(&c.TrainFiles, cmd.Train)
	overrideList(&c.DevFiles, cmd.Dev)
	overrideList(&c.Exclude, cmd.Exclude)
	override(&c.HoldOut, cmd.HoldOut)
	override(&c.From, cmd.From)
	override(&c.Teacher, cmd.Teacher)
	override(&c.SoftLabels, cmd.SoftLabels)
	override(&c.Language, cmd.Language)
	override(&c.Lexicon, cmd.Lexicon)
	override(&c.FFNNSize, cmd.FFNNSize)
	override(&c.Cues, cmd.Cues)
	override(&c.Layers, cmd.Layers)
	override(&c.Window, cmd.Window)
	override(&c.LoRARank, cmd.LoRARank)
	override(&c.Epochs, cmd.Epochs)
	override(&c.MaxSteps, cmd.MaxSteps)
	override(&c.BatchTokens, cmd.BatchTokens)
	override(&c.LR, cmd.LR)
	override(&c.HeadLR, cmd.HeadLR)
	override(&c.BilinearLR, cmd.BilinearLR)
	override(&c.Warmup, cmd.Warmup)
	override(&c.WeightDecay, cmd.WeightDecay)
	override(&c.Clip, cmd.Clip)
	override(&c.Freeze, cmd.Freeze)
	override(&c.FrozenInt8, cmd.FrozenInt8)
	override(&c.AttentionDropout, cmd.AttentionDropout)
	override(&c.Seed, cmd.Seed)
	override(&c.GoldSpans, cmd.GoldSpans)
	override(&c.MicroBatchTokens, cmd.MicroBatchTokens)
	override(&c.Recompute, cmd.Recompute)
	override(&c.CheckpointEvery, cmd.CheckpointEvery)
	override(&c.EncoderDropout, cmd.Dropout)
	override(&c.HeadDropout, cmp.Or(cmd.HeadDropout, cmd.Dropout))
	c.Experts, c.ExpertLoss, c.MentionLoss = cmp.Or(cmd.Experts, c.Experts), cmp.Or(cmd.ExpertLoss, c.ExpertLoss), cmp.Or(cmd.MentionLoss, c.MentionLoss)
	c.SeparateMentions, c.LengthWeight = cmp.Or(cmd.SeparateMentions, c.SeparateMentions), cmp.Or(cmd.LengthWeight, c.LengthWeight)
	return c, nil
}

func override[T any](setting, flag *T) { *setting = *cmp.Or(flag, setting) }

func overrideList(setting *[]string, flag []string) {
	if len(flag) > 0 {
		*setting = flag
	}
}
