package evaluate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/text/textfile"
)

// The kinds of probe.
const (
	GAP      = "gap"
	WinoBias = "winobias"
)

// ErrNotProbe reports a path that is neither GAP nor WinoBias.
var ErrNotProbe = errors.New("neither GAP nor WinoBias")

func contains(outer, inner coref.Range) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

// A Probe is a test set that labels a few pronouns in each text, and not whole documents: GAP or WinoBias.
type Probe struct {
	Kind string // GAP or WinoBias

	path      string
	questions []question
}

type question struct {
	text       string
	pronouns   []coref.Range
	candidates []candidate
	feminine   bool // only in GAP
}

type candidate struct {
	coref.Range
	corefers bool
}

// A ProbeReport holds the scores of a probe, from 0 to 1, in the field that its Kind names.
type ProbeReport struct {
	Kind     string          `json:"kind"`
	Texts    int             `json:"texts"`
	GAP      *GAPResult      `json:"gap,omitempty"`
	WinoBias *WinoBiasResult `json:"winobias,omitempty"`

	answers *answers
}

type line struct {
	text   string
	number int
}

// OpenProbe reads GAP or WinoBias, which it knows by its content. It returns ErrNotProbe for anything else,
// which includes folders, pipes and files that cannot be read as text, and leaves a pipe unread.
// Of the options it follows [corpus.WithEncoding] and [corpus.WithNotes].
func OpenProbe(path string, opts ...corpus.Option) (*Probe, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, ErrNotProbe
	}
	kind := kindOf(splitLines(head(path)))
	if kind == "" {
		return nil, ErrNotProbe
	}
	whole, err := corpus.ReadAll(path, append(slices.Clip(opts), corpus.WithKind(corpus.KindText))...)
	if err != nil {
		return nil, err
	}
	parse := parseWinoBias
	if kind == GAP {
		parse = parseGAP
	}
	questions, err := parse(splitLines(whole[0].Text))
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return &Probe{Kind: kind, path: path, questions: questions}, nil
}

// Run resolves the probe's texts, and scores the answers. Of the options it uses Progress and Resolved.
func (p *Probe) Run(ctx context.Context, r *coref.Resolver, options Options) (*ProbeReport, error) {
	docs := make([]*corpus.Document, len(p.questions))
	for i, text := range p.texts() {
		docs[i] = &corpus.Document{Text: text, Place: fmt.Sprintf("%s: text %d", p.path, i+1)}
	}
	var predictions [][][]coref.Range
	err := resolveAll(ctx, r, docs, options, func(_ int, result labelledResult) error {
		entities := make([][]coref.Range, len(result.Entities))
		for i, entity := range result.Entities {
			for _, m := range entity.Mentions {
				entities[i] = append(entities[i], m.Range())
			}
		}
		predictions = append(predictions, entities)
		return nil
	})
	if err != nil {
		return nil, err
	}
	report := p.score(predictions)
	if report.answers, err = p.judge(predictions, r.Language().Pairs()); err != nil {
		return nil, err
	}
	return &report, nil
}

func (p *Probe) texts() []string {
	texts := make([]string, len(p.questions))
	for i, q := range p.questions {
		texts[i] = q.text
	}
	return texts
}

// score takes each text's entities, as the ranges of their mentions. A text that predictions does not reach has none.
func (p *Probe) score(predictions [][][]coref.Range) ProbeReport {
	padded := make([][][]coref.Range, len(p.questions))
	copy(padded, predictions)
	result := ProbeReport{Kind: p.Kind, Texts: len(p.questions)}
	if p.Kind == GAP {
		result.GAP = scoreGAP(p.questions, padded)
	} else {
		result.WinoBias = scoreWinoBias(p.questions, padded)
	}
	return result
}

// head returns the start of a file, or "" if that is not text. A corpus may be too large to read whole.
func head(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // only read

	in, err := textfile.NewReader(file, textfile.Encoding{})
	if err != nil {
		return ""
	}
	start, _ := in.Peek(in.Size()) // a short file is no fault
	return textfile.Decode(start)
}

// kindOf looks past the first lines, so that a title or a damaged row does not hide the kind.
func kindOf(lines []line) string {
	for _, l := range lines[:min(len(lines), 3)] {
		switch {
		case gapSeparator(l.text) != 0:
			return GAP
		case winoBiasLine.MatchString(l.text):
			return WinoBias
		}
	}
	return ""
}

var lineEnding = regexp.MustCompile(`\r\n?|\n`)

// splitLines returns the lines that are not blank.
func splitLines(text string) []line {
	var lines []line
	for i, text := range lineEnding.Split(text, -1) {
		if text = strings.TrimLeft(text, textfile.BOM); strings.Trim(text, " \t,;\x1a") != "" {
			lines = append(lines, line{text, i + 1})
		}
	}
	return lines
}

func (l line) errorf(format string, args ...any) error {
	return fmt.Errorf("%d: %w", l.number, fmt.Errorf(format, args...))
}

// antecedents returns the other mentions of the entity that has pronoun.
func antecedents(entities [][]coref.Range, pronoun coref.Range) []coref.Range {
	for _, mentions := range entities {
		if slices.Contains(mentions, pronoun) {
			return slices.DeleteFunc(slices.Clone(mentions), func(m coref.Range) bool { return m == pronoun })
		}
	}
	return nil
}
