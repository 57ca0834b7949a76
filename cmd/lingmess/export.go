package main

import (
	"context"
	"fmt"
	"strings"

	"lingmess/coref"
)

type exportCommand struct {
	Model     string `default:"builtin" help:"builtin, large (more accurate, and downloaded on first use), a model folder, or owner/name on the Hugging Face hub."`
	Out       string `required:"" placeholder:"DIR" help:"The folder to write."`
	Int8      bool   `name:"int8" help:"Store large weights in a byte each: a quarter of the size, but only lingmess opens it."`
	Overwrite bool   `help:"Replace a model that is in --out."`

	LinkBias      *float64 `group:"Tuning" placeholder:"SCORE" help:"Add this to the score of every link: above 0 for more recall, below for more precision."`
	Temperature   *float64 `group:"Tuning" placeholder:"T" help:"Divide scores by this to make confidences: above 1 for a model that is too sure."`
	MinConfidence *float64 `group:"Tuning" placeholder:"P" help:"How sure a name must be for this model to replace a pronoun, where the caller does not say."`
}

func (*exportCommand) Help() string {
	return "Says how to load the folder, and what fastcoref will do differently.\n\n" + examples("lingmess export --model my-model --out for-fastcoref")
}

func (cmd *exportCommand) Run(ctx context.Context, c *console) error {
	exported, err := coref.Export(ctx, cmd.Model, cmd.Out, coref.ExportOptions{
		Int8: cmd.Int8, Overwrite: cmd.Overwrite, LinkBias: cmd.LinkBias, Temperature: cmd.Temperature, MinConfidence: cmd.MinConfidence,
		Download: c.download, Logger: c.logger(),
	})
	if err != nil || cmd.Int8 { // That flag's help has said all.
		return err
	}
	text := strings.Join(exported.Differences, "\n")
	if exported.Python != nil {
		text = "In Python:\n\n    " + strings.Join(exported.Python, "\n    ") +
			"\n\nThere, unlike here:\n- " + strings.Join(exported.Differences, "\n- ")
	}
	_, err = fmt.Fprintln(c.stdout, text)
	return err
}
