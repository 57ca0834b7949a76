// Recipe prepares the documents from which the two shipped models learn. targets.mk runs it, and
// docs/models.md says why they are mixed so.
package main

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"lingmess/coref/corpus"
	"lingmess/internal/distill"
)

type commands struct {
	Data    string         `required:"" type:"existingdir" help:"The folder of public data."`
	Large   largeCommand   `cmd:"" help:"Write the documents of each of the large model's stages."`
	Conform conformCommand `cmd:"" help:"Write LitBank and TNE in a teacher's scheme, in both genders."`
	Label   labelCommand   `cmd:"" help:"Have a teacher label what the built-in model learns from."`
	Builtin builtinCommand `cmd:"" help:"Write the documents of each of the built-in model's stages, from those labels."`
	Ship    shipCommand    `cmd:"" help:"Save the mean of some stages of one model, tuned and in int8."`
}

func main() {
	var all commands
	parsed := kong.Parse(&all)
	c, err := readCorpora(all.Data)
	parsed.FatalIfErrorf(err)
	parsed.FatalIfErrorf(parsed.Run(c))
}

type largeCommand struct {
	Out string `arg:"" type:"existingdir"`
}

func (cmd largeCommand) Run(c corpora) error { return writeStages(cmd.Out, largeStages(c)) }

type conformCommand struct {
	Teacher string `arg:""`
	Out     string `arg:"" type:"existingdir"`
}

func (cmd conformCommand) Run(c corpora) error {
	swap, both := swapper(c.people.names), map[string][]*corpus.Document{"litbank": c.litbank, "tne": c.tne}
	for _, name := range slices.Sorted(maps.Keys(both)) {
		docs, err := conformAll(context.Background(), both[name], cmd.Teacher)
		if err != nil {
			return err
		}
		both[name] = slices.Concat(docs, swap(docs))
	}
	return writeStages(cmd.Out, both)
}

type labelCommand struct {
	Teacher string `arg:""`
	Words   int    `arg:"" help:"How many words of plain text to label."`
	Out     string `arg:"" type:"existingdir"`
}

func (cmd labelCommand) Run(c corpora) error {
	texts, err := toLabel(c, cmd.Words)
	if err != nil {
		return err
	}
	for name, docs := range texts {
		if texts[name], err = label(context.Background(), docs, cmd.Teacher); err != nil {
			return err
		}
	}
	return writeStages(cmd.Out, texts)
}

type builtinCommand struct {
	Out string `arg:"" type:"existingdir"`
}

func (cmd builtinCommand) Run(c corpora) error {
	labelled, err := corpus.ReadAll(filepath.Join(cmd.Out, "labelled.jsonl"))
	if err != nil {
		return err
	}
	recast, err := corpus.ReadAll(filepath.Join(cmd.Out, "recast.jsonl"))
	if err != nil {
		return err
	}
	return writeStages(cmd.Out, builtinStages(c, labelled, recast))
}

func writeStages(dir string, stages map[string][]*corpus.Document) error {
	for name, docs := range stages {
		if err := distill.WriteFile(filepath.Join(dir, name+".jsonl"), docs); err != nil {
			return err
		}
	}
	return nil
}
