package main

import (
	"fmt"

	"lingmess/coref/evaluate"
	"lingmess/coref/score"
)

func corpusTable(report *evaluate.Report) string {
	table := scoreTable(report.Report) + "\t\t\t\t\nPairs, by type\trecall\tprecision\tF1\t\n"
	for _, t := range report.PairTypes {
		table += scoreRow(fmt.Sprintf("%v (%d)", t.Type, t.InKey), t.PRF)
	}
	table += "\t\t\t\t\nConfidence\tlinks\tmean\tright\t\n"
	for _, b := range report.Calibration.Bands {
		table += fmt.Sprintf("%.0f to %.0f\t%d\t%.2f\t%.2f\t\n", 100*b.From, 100*b.To, b.Links, 100*b.Confidence, 100*b.Right)
	}
	return table + fmt.Sprintf("Calibration error\t\t\t%.2f\t\n", 100*report.Calibration.Error)
}

func rewritingTable(report *evaluate.RewritingReport) string {
	row := func(s evaluate.RewritingScore) string {
		return fmt.Sprintf("%v\t%d\t%d\t%.1f\t%.1f\t\n", s.MinConfidence, s.Right, s.Wrong, 100*s.Precision, 100*s.Coverage)
	}
	table := fmt.Sprintf("%s, %s\n\n", plural(report.Documents, "document"), plural(report.Nameable, "nameable pronoun")) +
		"Min confidence\tright\twrong\tprecision\tcoverage\t\n" + row(report.RewritingScore) + "\t\t\t\t\t\nOther thresholds\t\t\t\t\t\n"
	for _, s := range report.ByConfidence {
		table += row(s)
	}
	return table
}

func probeTable(report *evaluate.ProbeReport) string {
	if report.GAP != nil {
		return gapTable(report.Texts, report.GAP)
	}
	return fmt.Sprintf("WinoBias: %d of %d right, accuracy %.2f\n", report.WinoBias.Correct, report.Texts, 100*report.WinoBias.Accuracy)
}

func gapTable(texts int, result *evaluate.GAPResult) string {
	row := func(name string, d evaluate.Decisions) string {
		return scoreRow(name, score.PRF{Recall: d.Recall, Precision: d.Precision, F1: d.F1})
	}
	table := "GAP, " + plural(texts, "text") + "\trecall\tprecision\tF1\t\n" +
		row("Overall", result.Overall) + row("Masculine", result.Masculine) + row("Feminine", result.Feminine)
	if result.Bias != nil {
		table += fmt.Sprintf("Feminine/masculine\t\t\t%.3f\t\n", *result.Bias)
	}
	return table
}
