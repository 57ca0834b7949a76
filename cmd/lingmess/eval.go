package main

import (
	"context"
	"errors"
	"fmt"

	"lingmess/cmd/lingmess/internal/terminal"
	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/evaluate"
	"lingmess/coref/score"
)

type evalCommand struct {
	Files        []string `arg:"" name:"file" help:"Labelled documents or folders of them, which are scored as one corpus; GAP's TSV or WinoBias files, which are each scored alone."`
	Singletons   *bool    `negatable:"" help:"Predict entities of one mention too; or, negated, drop them from the key. By default they are predicted if the key marks them."`
	GoldMentions bool     `help:"Link the key's mentions, and find none."`
	JSON         bool     `name:"json" help:"Write the scores as JSON, from 0 to 1."`

	analysisFlags
	Against string `group:"Errors" placeholder:"MODEL" help:"Compare with another model, by a paired bootstrap over documents."`

	Rewriting     bool       `group:"Rewriting" help:"Score the names in the rewritten text, instead of the clusters."`
	MinConfidence confidence `group:"Rewriting" placeholder:"P" help:"${min_confidence_help}"`

	inputFlags
	modelFlags
}

func (*evalCommand) Help() string {
	return examples("lingmess eval dev.jsonl --model my-model", "lingmess eval dev.jsonl --by-document --errors errors.html",
		"lingmess eval dev.jsonl --model my-model --against builtin", "lingmess eval dev.jsonl --rewriting", "lingmess eval gap-validation.tsv --json")
}

func (cmd *evalCommand) Run(ctx context.Context, c *console) (err error) {
	if err := cmd.check(c); err != nil {
		return err
	}
	docs, probes, err := cmd.read(c)
	if err != nil {
		return err
	}
	e := evaluation{evalCommand: cmd, console: c, foreign: &foreignTexts{console: c}}
	defer e.foreign.sumUp()
	defer func() { err = errors.Join(err, e.model.Close(), e.other.Close()) }()
	singletons := cmd.predictsSingletons(c, docs)
	if e.model, err = cmd.load(ctx, c, singletons); err != nil {
		return err
	}
	if other := cmd.modelFlags; cmd.Against != "" {
		other.Model = cmd.Against
		if e.other, err = other.load(ctx, c, singletons); err != nil {
			return fmt.Errorf("--against: %w", err)
		}
	}

	if cmd.Rewriting {
		return e.scoreRewriting(ctx, docs)
	}
	if docs != nil {
		if err := e.scoreCorpus(ctx, docs); err != nil {
			return withMatchAdvice(err)
		}
	}
	for i, probe := range probes {
		if err := e.scoreProbe(ctx, probe, i == 0 && docs == nil); err != nil {
			return err
		}
	}
	return nil
}

func (cmd *evalCommand) check(c *console) error {
	switch {
	case cmd.MinConfidence != 0 && !cmd.Rewriting:
		return usagef("--min-confidence needs --rewriting")
	case cmd.Rewriting && cmd.Against != "":
		return usagef("--against compares clusters, which --rewriting does not score")
	case cmd.Rewriting && cmd.clusterFlag() != "":
		return usagef("%s applies to clusters, which --rewriting does not score", cmd.clusterFlag())
	}
	return cmd.checkErrorsFile(c, cmd.Files...)
}

// predictsSingletons follows the key, unless a flag says otherwise.
func (cmd *evalCommand) predictsSingletons(c *console, key []*corpus.Document) bool {
	if cmd.Singletons != nil {
		return *cmd.Singletons
	}
	marked := !cmd.Rewriting && corpus.MarksSingletons(key)
	if marked {
		c.say("the key marks singletons, so they are predicted and scored too; --no-singletons leaves them out")
	}
	return marked
}

// clusterFlag names a flag that was given and that applies only to the clusters of whole documents, or is "".
func (cmd *evalCommand) clusterFlag() string {
	switch {
	case cmd.GoldMentions:
		return "--gold-mentions"
	case cmd.ByDocument:
		return "--by-document"
	case cmd.Errors != "":
		return "--errors"
	case cmd.Match != score.MatchExact:
		return "--match"
	}
	return ""
}

type probeFile struct {
	*evaluate.Probe
	path string
}

// read parts the files into one corpus and the probes.
func (cmd *evalCommand) read(c *console) (docs []*corpus.Document, probes []probeFile, err error) {
	flag := cmd.clusterFlag()
	if cmd.Rewriting {
		flag = "--rewriting"
	}
	for _, path := range cmd.Files {
		switch probe, err := evaluate.OpenProbe(path, c.readOptions()...); {
		case errors.Is(err, evaluate.ErrNotProbe):
			more, err := c.readAll(path)
			if err != nil {
				return nil, nil, err
			}
			if len(more) == 0 {
				return nil, nil, fmt.Errorf("%s holds no documents", path)
			}
			docs = append(docs, more...)
		case err != nil:
			return nil, nil, err
		case flag != "":
			return nil, nil, usagef("%s needs fully labelled documents, and %s labels only a few pronouns", flag, path)
		default:
			probes = append(probes, probeFile{probe, path})
		}
	}
	return docs, probes, nil
}

// An evaluation is the command with its models loaded.
type evaluation struct {
	*evalCommand
	console      *console
	foreign      *foreignTexts
	model, other *coref.Resolver // other is nil without --against
}

func (e evaluation) options() evaluate.Options {
	return evaluate.Options{
		DropSingletons: e.Singletons != nil && !*e.Singletons,
		Rewrite:        coref.RewriteOptions{MinConfidence: float64(e.MinConfidence)},
		Progress:       func(done, total int) { e.console.progress("resolving", "", int64(done), int64(total)) },
		Resolved:       e.foreign.check,
		Match:          e.Match,
		GoldMentions:   e.GoldMentions,
	}
}

func (e evaluation) scoreRewriting(ctx context.Context, docs []*corpus.Document) error {
	report, err := evaluate.Rewriting(ctx, e.model, docs, e.options())
	if err != nil {
		return err
	}
	return e.console.printReport(e.JSON, report, rewritingTable(report))
}

func (e evaluation) scoreCorpus(ctx context.Context, docs []*corpus.Document) error {
	options := e.options()
	options.TrueScores = e.Errors != ""
	report, err := evaluate.Corpus(ctx, e.model, docs, options)
	if err != nil {
		return err
	}
	found := e.find(report.Analysis)
	if e.other != nil {
		other, err := evaluate.Corpus(ctx, e.other, docs, e.options())
		if err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		if found.Against, err = report.Analysis.Against(ctx, other.Analysis); err != nil {
			return err
		}
		e.console.warnIfFew(len(docs))
	}
	whole := struct {
		*evaluate.Report
		findings
	}{report, found}
	return errors.Join(e.writeErrors(report.Analysis), e.console.printReport(e.JSON, whole, corpusTable(report)+found.table(e.Against)))
}

// scoreProbe names the file if it is one of several.
func (e evaluation) scoreProbe(ctx context.Context, probe probeFile, first bool) (err error) {
	var whole struct {
		File string `json:"file,omitempty"`
		*evaluate.ProbeReport
		findings
	}
	if whole.ProbeReport, err = probe.Run(ctx, e.model, e.options()); err != nil {
		return err
	}
	if e.other != nil {
		other, err := probe.Run(ctx, e.other, e.options())
		if err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		if whole.findings.Against, err = whole.ProbeReport.Against(ctx, other); err != nil {
			return err
		}
		e.console.warnIfFew(whole.Texts)
	}
	table := probeTable(whole.ProbeReport) + whole.table(e.Against)
	if len(e.Files) > 1 {
		whole.File, table = probe.path, terminal.Line(probe.path)+"\n"+table
	}
	if !first {
		table = "\n" + table
	}
	return e.console.printReport(e.JSON, whole, table)
}
