package main

import (
	"context"

	"lingmess/coref"
	"lingmess/parallel"
)

type hardwareFlags struct {
	Devices string `group:"Hardware" placeholder:"LIST" help:"Such as cuda:0,cuda:1 or cpu,cpu. Default: a GPU if there is one."`
	Threads int    `group:"Hardware" placeholder:"N" help:"Cores for the cpu devices to share. Default: all."`
}

// Validate is called by kong, so that a bad value is wrong usage, before any work starts.
func (f hardwareFlags) Validate() error {
	_, err := parallel.ParseDevices(f.Devices)
	return err
}

// modelFlags are those of every command that predicts.
type modelFlags struct {
	Model  string `group:"Model" default:"builtin" help:"builtin, large (more accurate, and downloaded on first use), a model folder, or owner/name on the Hugging Face hub."`
	Window int    `group:"Model" placeholder:"N" help:"Subwords read at once; entities hold across windows. Default: 4096."`

	hardwareFlags
	Precision *coref.Precision `group:"Hardware" enum:"fp32,int8,bf16" placeholder:"TYPE" help:"The model's arithmetic: fp32, int8 or bf16. Default: int8 on a CPU for a model stored so, as the built-in one is; else fp32."`
}

func (f modelFlags) load(ctx context.Context, c *console, singletons bool) (*coref.Resolver, error) {
	options := []coref.Option{
		coref.WithDevices(f.Devices), coref.WithThreads(f.Threads), coref.WithWindow(f.Window),
		coref.WithDownloadProgress(c.download), coref.WithLogger(c.logger()),
	}
	if f.Precision != nil {
		options = append(options, coref.WithPrecision(*f.Precision))
	}
	if singletons {
		options = append(options, coref.WithSingletons())
	}
	return coref.Load(ctx, f.Model, options...)
}
