package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"lingmess/categorize"
	"lingmess/cmd/lingmess/internal/terminal"
	"lingmess/coref/evaluate"
	"lingmess/coref/score"
	"lingmess/internal/setting"
	"lingmess/internal/store/atomicfile"
)

// analysisFlags are those that eval and score share.
type analysisFlags struct {
	Match      score.Match `enum:"exact,partial,head" default:"exact" placeholder:"RULE" help:"When a mention is the key's: exact, the default; or partial or head, for CoNLL-U with heads."`
	ByDocument bool        `group:"Errors" help:"List each document's scores, worst first."`
	Errors     string      `group:"Errors" placeholder:"FILE" help:"Write every error to this .jsonl or .html file, and sum them up by kind."`
	Overwrite  bool        `group:"Errors" help:"Replace the file of --errors even if it is an input, or no earlier list of errors."`
}

// errorFormats are chosen by the extension of --errors.
var errorFormats = map[string]struct {
	write func(*evaluate.Analysis, io.Writer) error
	start *regexp.Regexp // of a file that write made
}{
	".jsonl": {(*evaluate.Analysis).WriteErrors, regexp.MustCompile(`\A\{"doc_key":"(\\.|[^"\\])*","kind":"\w+","mention":`)},
	".html":  {(*evaluate.Analysis).WritePage, regexp.MustCompile(`\A<!DOCTYPE html>\n(<.*\n)*<title>Errors · lingmess</title>`)},
}

func (f analysisFlags) errorsExtension() string { return strings.ToLower(filepath.Ext(f.Errors)) }

// checkErrorsFile runs before the work.
func (f analysisFlags) checkErrorsFile(c *console, inputs ...string) error {
	if f.Errors == "" {
		return nil
	}
	format, known := errorFormats[f.errorsExtension()]
	if !known {
		return usagef("--errors needs a file that ends in .jsonl or .html, not %s", f.Errors)
	}
	if _, err := os.Stat(filepath.Dir(f.Errors)); err != nil {
		return fmt.Errorf("--errors: %w", err)
	}
	file := outputFile{"--errors", f.Errors, f.Overwrite}
	if err := cmp.Or(file.checkInputs(c, inputs), file.checkFolders(inputs)); err != nil {
		return err
	}
	return file.checkKind(format.start.Match)
}

// findings are what the flags add to a report's JSON.
type findings struct {
	ByDocument []evaluate.DocumentScore `json:"by_document,omitempty"`
	ByKind     []evaluate.KindSum       `json:"errors_by_kind,omitempty"`
	Against    *evaluate.Comparison     `json:"against,omitempty"`
}

func (f analysisFlags) find(a *evaluate.Analysis) (found findings) {
	if f.ByDocument {
		found.ByDocument = a.ByDocument()
	}
	if f.Errors != "" {
		found.ByKind = a.ByKind()
	}
	return found
}

func (f analysisFlags) writeErrors(a *evaluate.Analysis) error {
	if f.Errors == "" {
		return nil
	}
	return atomicfile.Write(f.Errors, func(w io.Writer) error { return errorFormats[f.errorsExtension()].write(a, w) })
}

// withMatchAdvice names the flag that needs no heads.
func withMatchAdvice(err error) error {
	if errors.Is(err, setting.ErrNoHeads) {
		return fmt.Errorf("%w; --match exact needs none", err)
	}
	return err
}

// fewDocuments is where a bootstrap's interval is still clearly too narrow.
const fewDocuments = 10

func (c *console) warnIfFew(documents int) {
	if documents < fewDocuments {
		c.warn("with only %s, the interval of --against is too narrow to trust", plural(documents, "document"))
	}
}

// table follows a report's own. other names what it was compared with.
func (f findings) table(other string) string {
	var table strings.Builder
	if f.ByDocument != nil {
		table.WriteString("\nCoNLL\tMUC\tB³\tCEAF-e\tmentions\terrors\t  document\n")
	}
	for _, d := range f.ByDocument {
		fmt.Fprintf(&table, "%.2f\t%.2f\t%.2f\t%.2f\t%.2f\t%d\t  %s\n",
			100*d.CoNLL, 100*d.MUC.F1, 100*d.BCubed.F1, 100*d.CEAFe.F1, 100*d.Mentions.F1, d.Errors, terminal.Line(d.Key))
	}
	if f.ByKind != nil {
		table.WriteString("\nErrors\tcount\tF1 if mended\t\n")
	}
	for _, k := range f.ByKind {
		fmt.Fprintf(&table, "%s\t%d\t%+.2f\t\n", k.Kind, k.Errors, 100*k.Gain)
	}
	if f.Against != nil {
		table.WriteString(comparisonTable(f.Against, terminal.Line(other)))
	}
	return table.String()
}

func comparisonTable(c *evaluate.Comparison, other string) string {
	table := fmt.Sprintf("\nAgainst %s, which has %.2f: %+.2f, with a 95%% interval from %+.2f to %+.2f (p = %.2g)\n",
		other, 100*c.Other, 100*c.Difference, 100*c.Low, 100*c.High, c.P)
	var gained, lost [categorize.None + 1]int
	for _, link := range c.Gained {
		gained[link.Antecedent.PairType]++
	}
	for _, link := range c.Lost {
		lost[link.Antecedent.PairType]++
	}
	table += "\nTrue links\tgained\tlost\t\n"
	for t := range gained {
		if gained[t]+lost[t] > 0 {
			table += fmt.Sprintf("%v\t%d\t%d\t\n", categorize.Type(t), gained[t], lost[t])
		}
	}
	return table + fmt.Sprintf("All\t%d\t%d\t\n", len(c.Gained), len(c.Lost)) + linkList("Gained", c.Gained) + linkList("Lost", c.Lost)
}

// linkList takes its few links from all over the corpus.
func linkList(title string, links []evaluate.Link) string {
	const most = 10
	if len(links) == 0 {
		return ""
	}
	if len(links) > most {
		title += fmt.Sprintf(", %d of %d (--json has all)", most, len(links))
	}
	list, shown := "\n"+title+":\n", min(most, len(links))
	for i := range shown {
		link := links[i*len(links)/shown]
		list += fmt.Sprintf("  %s, word %d: %q → %q\n", terminal.Line(link.Key), link.Span[0], terminal.Line(link.Text), terminal.Line(link.Antecedent.Text))
	}
	return list
}
