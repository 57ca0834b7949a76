package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/coref/evaluate"
	"lingmess/coref/score"
)

type scoreCommand struct {
	Key        string `arg:"" help:"The true clusters: a file or a folder."`
	Response   string `arg:"" help:"The predicted ones; - is standard input."`
	Singletons bool   `negatable:"" default:"true" help:"Count entities of one mention, on both sides. On by default."`
	JSON       bool   `name:"json" help:"Write the scores as JSON, from 0 to 1."`
	analysisFlags
	Against string `group:"Errors" placeholder:"RESPONSE" help:"Compare with another response, by a paired bootstrap over documents."`
	inputFlags
}

func (*scoreCommand) Help() string {
	return "Documents are matched by key.\n\n" + examples("lingmess score gold.conll predicted.jsonl --no-singletons",
		"lingmess score gold.conllu predicted.conllu --match head --errors errors.html",
		"lingmess score gold.conll new.jsonl --against old.jsonl")
}

func (cmd *scoreCommand) Run(ctx context.Context, c *console) error {
	if err := cmd.checkErrorsFile(cmd.Key, cmd.Response, cmd.Against); err != nil {
		return err
	}
	key, err := c.readAll(cmd.Key)
	if err != nil {
		return err
	}
	analysis, err := cmd.analyze(c, key, cmd.Response, "the response")
	if err != nil {
		return err
	}
	found := cmd.find(analysis)
	if cmd.Against != "" {
		other, err := cmd.analyze(c, key, cmd.Against, "the response of --against")
		if err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		if found.Against, err = analysis.Against(ctx, other); err != nil {
			return err
		}
		c.warnIfFew(len(key))
	}
	report := struct {
		score.Report
		findings
	}{analysis.Report(), found}
	return errors.Join(cmd.writeErrors(analysis), c.printReport(cmd.JSON, report, scoreTable(report.Report)+found.table(cmd.Against)))
}

// analyze reads a response, which its warnings call by name.
func (cmd *scoreCommand) analyze(c *console, key []*corpus.Document, path, name string) (*evaluate.Analysis, error) {
	response, err := c.readAll(path)
	if err != nil {
		return nil, err
	}
	analysis, err := evaluate.Analyze(key, response, score.Options{DropSingletons: !cmd.Singletons, Match: cmd.Match})
	if err != nil {
		return nil, withMatchAdvice(err)
	}
	report := analysis.Report()
	if missing := report.MissingFromResponse; len(missing) > 0 {
		c.warn("missing from %s, and counted as missed: %s", name, strings.Join(missing, ", "))
	}
	if missing := report.MissingFromKey; len(missing) > 0 {
		c.warn("missing from the key, and not scored: %s", strings.Join(missing, ", "))
	}
	if report.PairedByOrder {
		c.warn("the two sides have no key in common, so documents were paired in order")
	}
	return analysis, nil
}

func (c *console) printReport(asJSON bool, report any, table string) error {
	if asJSON {
		return c.printJSON(report)
	}
	return c.printTable(table)
}

func scoreTable(report score.Report) string {
	table := plural(report.Documents, "document") + "\trecall\tprecision\tF1\t\n"
	for _, row := range []struct {
		name string
		score.PRF
	}{
		{"Mentions", report.Mentions}, {"MUC", report.MUC}, {"B³", report.BCubed}, {"CEAF-m", report.CEAFm},
		{"CEAF-e", report.CEAFe}, {"BLANC", report.BLANC}, {"LEA", report.LEA},
	} {
		table += scoreRow(row.name, row.PRF)
	}
	return table + fmt.Sprintf("CoNLL\t\t\t%.2f\t\n", 100*report.CoNLL)
}

func scoreRow(name string, s score.PRF) string {
	return fmt.Sprintf("%s\t%.2f\t%.2f\t%.2f\t\n", name, 100*s.Recall, 100*s.Precision, 100*s.F1)
}
