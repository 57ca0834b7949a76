package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/train"
)

// A request does one of four things, or else only asks for the peak memory. fastcoref_worker.py takes the same.
type request struct {
	Load      string          `json:"load"`      // a model, for the requests that follow
	Precision coref.Precision `json:"precision"` // "" for the model's default
	Threads   int             `json:"threads"`   // 0 for the default

	Each     []string `json:"each"`     // texts, one call each
	Together []string `json:"together"` // texts, in one call

	Train    string `json:"train"` // a model to take one step from on each of Chapters
	Chapters []struct {
		Tokens   []string        `json:"tokens"`
		Clusters [][]corpus.Span `json:"gold_clusters"`
	} `json:"chapters"`
	Dropout          float64 `json:"dropout"`
	AttentionDropout float64 `json:"attention_dropout"`
	LoRARank         int     `json:"lora_rank"` // if positive, only adapters above Freeze layers and the head learn
	Freeze           int     `json:"freeze"`
}

type answer struct {
	Seconds float64 `json:"seconds"`
	Peak    int64   `json:"peak"` // the most resident bytes so far
}

func serve(ctx context.Context) error {
	var resolver *coref.Resolver // It lasts as long as the process.
	return answerEach(func(r request) (_ answer, err error) {
		start := time.Now()
		switch {
		case r.Load != "":
			resolver, err = coref.Load(ctx, r.Load, coref.WithLogger(slog.Default()), coref.WithPrecision(r.Precision), coref.WithThreads(r.Threads))
		case r.Each != nil:
			for i := 0; i < len(r.Each) && err == nil; i++ {
				_, err = resolver.Resolve(ctx, r.Each[i])
			}
		case r.Together != nil:
			_, err = resolver.ResolveAll(ctx, r.Together)
		}
		took := time.Since(start)
		if r.Train != "" {
			took, err = timeSteps(ctx, r)
		}
		peak, unknown := peakMemory()
		return answer{took.Seconds(), peak}, errors.Join(err, unknown)
	})
}

// timeSteps trains on each chapter twice and times the second step, which leaves out loading and saving.
func timeSteps(ctx context.Context, r request) (took time.Duration, err error) {
	config := train.DefaultConfig()
	if config.Out, err = os.MkdirTemp("", "lingmess-bench"); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(config.Out)) }()
	config.From, config.Overwrite, config.Epochs, config.BatchTokens = r.Train, true, 1, 1
	config.MentionLoss, config.GoldSpans, config.Clip, config.HoldOut = new(0.0), false, 0, 0 // as in fastcoref
	config.EncoderDropout, config.HeadDropout, config.AttentionDropout = r.Dropout, r.Dropout, r.AttentionDropout
	config.LoRARank, config.Freeze = r.LoRARank, r.Freeze

	for _, chapter := range r.Chapters {
		var ends []time.Time
		config.Progress = func(train.Progress) { ends = append(ends, time.Now()) }
		config.Train = slices.Repeat([]*corpus.Document{{Tokens: chapter.Tokens, Clusters: chapter.Clusters}}, 2)
		if _, err := train.Run(ctx, config); err != nil {
			return 0, err
		}
		if len(ends) != 2 {
			return 0, fmt.Errorf("a chapter took %d steps, not one: it does not fit a window", len(ends)/2)
		}
		took += ends[1].Sub(ends[0])
	}
	return took, nil
}

// peakMemory reads VmHWM, because getrusage's figure can be the parent's.
func peakMemory() (int64, error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10, err
}
