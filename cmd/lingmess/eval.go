package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/internal/breakdown"
	"lingmess/internal/probe"
)

type evalCommand struct {
	File       string `arg:"" help:"Labelled documents, a folder of them, GAP's TSV or a WinoBias file."`
	Singletons *bool  `negatable:"" help:"Predict entities of one mention too; or, negated, drop them from the key. By default the key is scored as it is."`
	JSON       bool   `name:"json" help:"Write the scores as JSON, from 0 to 1."`
	modelFlags
}

func (*evalCommand) Help() string {
	return examples("lingmess eval dev.jsonl --model my-model", "lingmess eval gap-validation.tsv --json")
}

func (cmd *evalCommand) Run(ctx context.Context, c *console) (err error) {
	set, err := probe.Open(cmd.File)
	var docs []*corpus.Document
	if errors.Is(err, probe.ErrNotProbe) {
		docs, err = c.readLabelled(cmd.File)
	}
	if err != nil {
		return err
	}
	r, err := cmd.load(ctx, c, cmd.Singletons != nil && *cmd.Singletons)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	if set != nil {
		return cmd.runProbe(ctx, c, r, set)
	}

	e := evaluation{scorer: score.Scorer{DropSingletons: cmd.Singletons != nil && !*cmd.Singletons}, pairs: breakdown.NewPairs()}
	if err := c.resolveAll(ctx, r, docs, func(i int, result *coref.Document) { e.add(docs[i], result) }); err != nil {
		return err
	}
	return e.print(c, cmd.JSON)
}

func (c *console) readLabelled(path string) ([]*corpus.Document, error) {
	docs, err := c.readAll(path)
	for _, doc := range docs {
		if doc.Clusters == nil {
			return nil, fmt.Errorf("%s: the document has no clusters to score against", doc.Place)
		}
	}
	if err == nil && len(docs) == 0 {
		err = fmt.Errorf("%s holds no documents", path)
	}
	return docs, err
}

// resolveAll fails if any document does, since a score without it would be wrong.
func (c *console) resolveAll(ctx context.Context, r *coref.Resolver, docs []*corpus.Document, use func(int, *coref.Document)) error {
	inputs := make([]coref.Input, len(docs))
	for i, doc := range docs {
		inputs[i] = c.inputOf(doc)
		inputs[i].Progress = nil
	}
	i := 0
	for result, err := range r.Stream(ctx, slices.Values(inputs)) {
		if err != nil {
			return fmt.Errorf("%s: %w", docs[min(i, len(docs)-1)].Place, err)
		}
		use(i, result)
		i++
		c.progress("resolving", "", int64(i), int64(len(docs)))
	}
	return nil
}

func (cmd *evalCommand) runProbe(ctx context.Context, c *console, r *coref.Resolver, set *probe.Set) error {
	var docs []*corpus.Document
	for i, text := range set.Texts() {
		docs = append(docs, &corpus.Document{Text: text, Place: fmt.Sprintf("%s: text %d", cmd.File, i+1)})
	}
	predictions := make([][][]probe.Range, len(docs))
	err := c.resolveAll(ctx, r, docs, func(i int, result *coref.Document) {
		for _, entity := range result.Entities {
			var mentions []probe.Range
			for _, m := range entity.Mentions {
				mentions = append(mentions, probe.Range(m.Range()))
			}
			predictions[i] = append(predictions[i], mentions)
		}
	})
	if err != nil {
		return err
	}
	switch result := set.Score(predictions); {
	case cmd.JSON:
		return c.printJSON(result)
	case result.GAP != nil:
		return c.printTable(gapTable(result.Texts, result.GAP))
	default:
		return c.printTable(fmt.Sprintf("WinoBias: %d of %d right, accuracy %.2f\n", result.WinoBias.Correct, result.Texts, 100*result.WinoBias.Accuracy))
	}
}

func gapTable(texts int, result *probe.GAPResult) string {
	row := func(name string, d probe.Decisions) string {
		return scoreRow(name, score.PRF{Recall: d.Recall, Precision: d.Precision, F1: d.F1})
	}
	table := "GAP, " + plural(texts, "text") + "\trecall\tprecision\tF1\t\n" +
		row("Overall", result.Overall) + row("Masculine", result.Masculine) + row("Feminine", result.Feminine)
	if result.Bias != nil {
		table += fmt.Sprintf("Feminine/masculine\t\t\t%.3f\t\n", *result.Bias)
	}
	return table
}
