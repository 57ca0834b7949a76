package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"

	"lingmess/coref/corpus"
	"lingmess/internal/store/atomicfile"
)

type convertCommand struct {
	Files     []string `arg:"" optional:"" name:"file" help:"Corpora, texts or folders of them; - is standard input, the default."`
	Format    string   `enum:"jsonl,conll,conllu" default:"jsonl" help:"jsonl, conll or conllu."`
	Out       string   `placeholder:"FILE" help:"Write this file, whole or not at all, instead of standard output."`
	Overwrite bool     `help:"Replace --out even if it is an input, or no earlier output in this format."`
	inputFlags
	languageFlags
}

// convertedStarts match how a file starts that was laid out here, for each format.
var convertedStarts = map[string]*regexp.Regexp{
	"jsonl":  regexp.MustCompile(`\A\{"doc_key":"(\\.|[^"\\])*","(text|tokens)":`),
	"conll":  regexp.MustCompile(`\A#begin document .*\n\S+\t\d+\t0\t\S+\t-\t\*\t-\t-\t-\t\S+\t\*\t`),
	"conllu": regexp.MustCompile(`\A# newdoc id = .*\n(#.*\n)*1\t[^\t]+\t_\tX\t_\t_\t0\troot\t`),
}

func (*convertCommand) Help() string {
	return "What the new format cannot hold is counted and reported.\n\n" + examples("lingmess convert gum/ --format jsonl --out gum.jsonl")
}

func (cmd *convertCommand) Run(ctx context.Context, c *console) error {
	if cmd.Out == "" {
		return cmd.convert(ctx, c, c.harmlessStdout())
	}
	out := outputFile{"--out", cmd.Out, cmd.Overwrite}
	if err := out.checkInputs(c, orStdin(cmd.Files)); err != nil {
		return err
	}
	return atomicfile.Write(cmd.Out, func(w io.Writer) error {
		checked := &checkedWriter{Writer: w, file: out, isOwn: convertedStarts[cmd.Format].Match}
		if err := cmd.convert(ctx, c, checked); err != nil {
			return err
		}
		if c.failures > 0 {
			return fmt.Errorf("left as it was, since %s failed", plural(c.failures, "input"))
		}
		return checked.finish()
	})
}

// isInput passes over an --out that is in an input folder. Read, an earlier output would repeat every document.
func (cmd *convertCommand) isInput(c *console) func(path string) bool {
	out, err := os.Stat(cmd.Out)
	return func(path string) bool {
		if err == nil && isFile(path, out) {
			c.warn("%s is --out, so it is replaced and not read", path)
			return false
		}
		return c.isNotStdout(path)
	}
}

func (cmd *convertCommand) convert(ctx context.Context, c *console, w io.Writer) error {
	languages, err := cmd.chooser(c, "split into words")
	if err != nil {
		return err
	}
	writer := corpus.NewWriter(w, corpusFormats[cmd.Format], c.countNotes())
	return each(ctx, c, c.read(cmd.Files, corpus.WithFilter(cmd.isInput(c))), func(doc *corpus.Document) error {
		if err := languages.splitWords(ctx, doc); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			c.fail(withAdvice(err))
			return nil
		}
		return writer.Write(doc)
	})
}
