package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lingmess/coref"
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
	languageFlags
}

func (*scoreCommand) Help() string {
	return "Documents are matched by key. A response with the field predicted_clusters is scored by those.\n\n" + examples("lingmess score gold.conll predicted.jsonl --no-singletons",
		"lingmess score gold.conllu predicted.conllu --match head --errors errors.html",
		"lingmess score gold.conll new.jsonl --against old.jsonl")
}

func (cmd *scoreCommand) Run(ctx context.Context, c *console) error {
	if err := cmd.checkErrorsFile(c, cmd.Key, cmd.Response, cmd.Against); err != nil {
		return err
	}
	key, err := c.readAll(cmd.Key)
	if err != nil {
		return err
	}
	languages, err := cmd.chooser(c, "typed")
	if err != nil {
		return err
	}
	var language *coref.Language
	if cmd.Errors != "" || cmd.Against != "" { // Only these show the types of pairs.
		language = languages.choose(key...)
	}
	analysis, err := cmd.analyze(c, language, key, cmd.Response, "the response")
	if err != nil {
		return err
	}
	found := cmd.find(analysis)
	if cmd.Against != "" {
		other, err := cmd.analyze(c, language, key, cmd.Against, "the response of --against")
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
func (cmd *scoreCommand) analyze(c *console, language *coref.Language, key []*corpus.Document, path, name string) (*evaluate.Analysis, error) {
	response, err := c.readAll(path)
	if err != nil {
		return nil, err
	}
	analysis, err := evaluate.AnalyzeIn(language, key, response, score.Options{DropSingletons: !cmd.Singletons, Match: cmd.Match})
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
	if report.Mentions.F1 == 1 {
		warnOfOtherClusters(c, response[0], name)
	} else if cmd.Singletons && corpus.MarksSingletons(key) && !answersWithSingletons(response) {
		c.warn("the key marks singletons and %s has next to none, so they count as missed; --no-singletons leaves them out", name)
	}
	return analysis, nil
}

func answersWithSingletons(response []*corpus.Document) bool {
	answers := make([]*corpus.Document, len(response))
	for i, doc := range response {
		prediction, _ := doc.Prediction() // Scoring has reported any error.
		answers[i] = cmp.Or(prediction, doc)
	}
	return corpus.MarksSingletons(answers)
}

// warnOfOtherClusters is for a response that has just the key's mentions, and so may be a copy of the key with the
// prediction in a field whose name is not known.
func warnOfOtherClusters(c *console, doc *corpus.Document, name string) {
	if prediction, _ := doc.Prediction(); prediction != nil { // Scoring has reported any error.
		return
	}
	for _, field := range slices.Sorted(maps.Keys(doc.Fields)) {
		if otherClusters.MatchString(field) && !strings.HasPrefix(field, "input_") && doc.Fields[field][0] == '[' {
			c.warn(`%s was scored by its "clusters", and not by its %.40q; call a prediction "predicted_clusters"`, name, field)
		}
	}
}

var otherClusters = regexp.MustCompile(`(?i)cluster|pred|coref|chain`)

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
