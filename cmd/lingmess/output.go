package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"text/tabwriter"

	"lingmess/cmd/lingmess/internal/render"
	"lingmess/cmd/lingmess/internal/terminal"
	"lingmess/coref"
	"lingmess/coref/corpus"
)

// An output writes resolved documents in one format, each as it comes.
type output struct {
	write func(coref.Result) error
	close func() error
}

var corpusFormats = map[string]corpus.Format{"jsonl": corpus.JSONL, "conll": corpus.CoNLL, "conllu": corpus.CoNLLU}

func (cmd *resolveCommand) output(c *console) output {
	out := output{close: func() error { return nil }}
	switch cmd.Format {
	case "pretty":
		colour := isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		pretty := render.NewPretty(c.stdout, colour)
		out.write = func(result coref.Result) error { return pretty.Write(result.Source.Key, render.Shown(result)) }
	case "html":
		page := render.NewHTML(c.stdout)
		out.write = func(result coref.Result) error { return page.Write(result.Source.Key, render.Shown(result)) }
		out.close = page.Close
	case "text":
		out.write = cmd.textWriter(c)
	default:
		writer := coref.NewWriter(c.harmlessStdout(), corpusFormats[cmd.Format], c.countNotes())
		if cmd.Rewrite {
			writer.Rewrite = new(cmd.rewriteOptions())
		}
		out.write = writer.Write
	}
	return out
}

// textWriter keeps every byte outside a replacement, and so a file's encoding. A terminal gets UTF-8, and so does
// the one stream that several files go into. Each document ends a line.
func (cmd *resolveCommand) textWriter(c *console) func(coref.Result) error {
	inOwnEncoding := cmd.isOneFile() && !isTerminal(c.stdout)
	return func(result coref.Result) error {
		if !inOwnEncoding {
			result.Source = nil
		}
		text, err := result.RewriteFile(cmd.rewriteOptions())
		if err != nil {
			return err
		}
		if isTerminal(c.stdout) {
			text = []byte(terminal.Text(string(text)))
		}
		_, err = c.stdout.Write(text)
		return err
	}
}

// printJSON writes one line to standard output, with <, > and & as they are.
func (c *console) printJSON(value any) error {
	encoder := json.NewEncoder(c.harmlessStdout())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printTable writes text to standard output, with the cells that end in a tab aligned to the right.
func (c *console) printTable(text string) error {
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, err := table.Write([]byte(text))
	return errors.Join(err, table.Flush())
}

// harmlessStdout keeps the escapes in users' words from a terminal. A file or a pipe gets them as they are.
func (c *console) harmlessStdout() io.Writer {
	if isTerminal(c.stdout) {
		return terminal.NewWriter(c.stdout)
	}
	return c.stdout
}
