package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/evaluate"
)

type setsCommand struct {
	Data  string `arg:"" type:"existingdir" help:"The folder of public data."`
	Model string `arg:"" help:"The model to set against the built-in one."`
}

type devSet struct {
	name, measure, path string
	dropSingletons      bool
}

var devSets = []devSet{
	{"OntoGUM dev", "CoNLL F1", "ontogum/dev.jsonl.gz", false},
	{"GUM dev", "CoNLL F1, without singletons", "gum/dev.jsonl.gz", true},
	{"LitBank dev", "CoNLL F1, without singletons", "litbank/dev.jsonl.gz", true},
	{"CRAFT dev", "CoNLL F1", "craft/dev.jsonl.gz", false},
	{"GAP validation", "F1", "gap/gap-validation.tsv", false},
	{"WinoBias dev, type 1", "Accuracy with the stereotype", "winobias/pro_stereotyped_type1.txt.dev", false},
	{"", "Accuracy against it", "winobias/anti_stereotyped_type1.txt.dev", false},
	{"WinoBias dev, type 2", "Accuracy with the stereotype", "winobias/pro_stereotyped_type2.txt.dev", false},
	{"", "Accuracy against it", "winobias/anti_stereotyped_type2.txt.dev", false},
}

func (cmd setsCommand) Run(ctx context.Context, w io.Writer) (err error) {
	var builtin, other *coref.Resolver
	defer func() { err = errors.Join(err, builtin.Close(), other.Close()) }()
	if builtin, err = coref.Builtin(); err != nil {
		return err
	}
	if other, err = coref.Load(ctx, cmd.Model); err != nil {
		return err
	}
	rows := [][]string{{"Set", "Measure", "Built-in", cmd.Model, "Difference (95% interval)"}}
	for _, set := range devSets {
		c, err := set.compare(ctx, filepath.Join(cmd.Data, set.path), [2]*coref.Resolver{other, builtin})
		if err != nil {
			return fmt.Errorf("%s: %w", set.path, err)
		}
		rows = append(rows, []string{set.name, set.measure, percent(c.Other), percent(c.Other + c.Difference), withInterval(c)})
	}
	return writeTable(w, rows)
}

func (s devSet) compare(ctx context.Context, path string, models [2]*coref.Resolver) (*evaluate.Comparison, error) {
	options := evaluate.Options{DropSingletons: s.dropSingletons}
	probe, err := evaluate.OpenProbe(path)
	if err == nil {
		var reports [2]*evaluate.ProbeReport
		for i, model := range models {
			if reports[i], err = probe.Run(ctx, model, options); err != nil {
				return nil, err
			}
		}
		return reports[0].Against(ctx, reports[1])
	}
	if !errors.Is(err, evaluate.ErrNotProbe) {
		return nil, err
	}

	docs, err := corpus.ReadAll(path)
	if err != nil {
		return nil, err
	}
	var reports [2]*evaluate.Report
	for i, model := range models {
		if reports[i], err = evaluate.Corpus(ctx, model, docs, options); err != nil {
			return nil, err
		}
	}
	return reports[0].Analysis.Against(ctx, reports[1].Analysis)
}
