package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/evaluate"
	"lingmess/coref/score"
)

type expertsCommand struct {
	Dev    string `arg:"" type:"existingfile" help:"The labelled documents."`
	Runs   string `arg:"" type:"existingdir" help:"The folder of the six models, each named by its head and its seed."`
	Window int    `required:"" help:"The one that they were trained with."`
}

const seeds = 2

// A head is one way to train, with its report for each seed.
type head struct {
	name, folder string
	reports      [seeds]*evaluate.Report
}

func (cmd expertsCommand) Run(ctx context.Context, w io.Writer) error {
	docs, err := corpus.ReadAll(cmd.Dev)
	if err != nil {
		return err
	}
	heads := []*head{
		{name: "A. Shared scorer alone", folder: "no-experts"},
		{name: "B. Experts, L_COREF alone", folder: "no-expert-loss"},
		{name: "C. Experts, full loss", folder: "expert-loss"},
	}
	for _, h := range heads {
		for seed := range seeds {
			if h.reports[seed], err = cmd.score(ctx, docs, fmt.Sprintf("%s-%d", h.folder, seed+1)); err != nil {
				return err
			}
		}
	}
	overall, err := conllRows(ctx, heads)
	if err != nil {
		return err
	}
	err = writeTable(w, overall)
	_, gap := fmt.Fprintln(w)
	return errors.Join(err, gap, writeTable(w, pairRows(heads)))
}

func (cmd expertsCommand) score(ctx context.Context, docs []*corpus.Document, folder string) (*evaluate.Report, error) {
	r, err := coref.Load(ctx, filepath.Join(cmd.Runs, folder), coref.WithWindow(cmd.Window))
	if err != nil {
		return nil, err
	}
	report, err := evaluate.Corpus(ctx, r, docs, evaluate.Options{})
	return report, errors.Join(err, r.Close())
}

func (h *head) mean(figure func(*evaluate.Report) float64) (mean float64) {
	for _, report := range h.reports {
		mean += figure(report) / seeds
	}
	return mean
}

// conllRows has each head, and then each against those before it.
func conllRows(ctx context.Context, heads []*head) ([][]string, error) {
	conll := func(r *evaluate.Report) float64 { return r.CoNLL }
	rows := [][]string{{"CoNLL F1", "Seed 1", "Seed 2", "Mean"}}
	for _, h := range heads {
		rows = append(rows, []string{h.name, percent(h.reports[0].CoNLL), percent(h.reports[1].CoNLL), "**" + percent(h.mean(conll)) + "**"})
	}
	for i, h := range heads {
		for _, other := range heads[:i] {
			row := []string{h.name[:1] + " against " + other.name[:1]}
			for seed, report := range h.reports {
				c, err := report.Analysis.Against(ctx, other.reports[seed].Analysis)
				if err != nil {
					return nil, err
				}
				row = append(row, withInterval(c))
			}
			rows = append(rows, append(row, "**"+signed(h.mean(conll)-other.mean(conll))+"**"))
		}
	}
	return rows, nil
}

func pairRows(heads []*head) [][]string {
	rows := [][]string{{"Precision / recall / F1", "True pairs"}}
	for _, h := range heads {
		rows[0] = append(rows[0], h.name)
	}
	add := func(name, count string, of func(*evaluate.Report) score.PRF) {
		row := []string{name, count}
		for _, h := range heads {
			row = append(row, percent(h.mean(func(r *evaluate.Report) float64 { return of(r).Precision }))+" / "+
				percent(h.mean(func(r *evaluate.Report) float64 { return of(r).Recall }))+" / "+
				percent(h.mean(func(r *evaluate.Report) float64 { return of(r).F1 })))
		}
		rows = append(rows, row)
	}
	add("Mention detection", "", func(r *evaluate.Report) score.PRF { return r.Mentions })
	for i, t := range heads[0].reports[0].PairTypes {
		add(t.Type.String(), strconv.Itoa(t.InKey), func(r *evaluate.Report) score.PRF { return r.PairTypes[i].PRF })
	}
	return rows
}
