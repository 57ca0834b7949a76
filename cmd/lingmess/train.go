package main

import (
	"cmp"
	"context"
	"errors"

	"lingmess/coref/train"
	"lingmess/parallel/mpi"
)

func (*trainCommand) Help() string {
	return examples("lingmess train --train train.jsonl --dev dev.jsonl --out my-model",
		"lingmess train --train mine.conllu --from large --epochs 3 --out my-model",
		"lingmess train --config my-model/recipe.toml --seed 2 --out another",
		"lingmess train --train dutch/ --from FacebookAI/xlm-roberta-base --cues --out my-model",
		"lingmess train --train texts/ --teacher large --soft-labels --from builtin --out my-model")
}

func (cmd *trainCommand) Run(ctx context.Context, c *console) (err error) {
	config, err := cmd.config()
	if err != nil {
		return err
	}
	if config.TrainFiles == nil {
		return usagef("--train is needed, unless --config names the documents")
	}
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
	// The command reads the files itself, to take standard input and to report what a format cannot hold.
	c.input = inputFlags{Input: cmp.Or(config.Input, cmd.Input), TextField: config.TextField, Encoding: config.Encoding}
	if config.Train, err = c.readAll(config.TrainFiles...); err != nil {
		return err
	}
	if config.Dev, err = c.readAll(config.DevFiles...); err != nil {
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
