package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

type resolveCommand struct {
	textFlags
	Format     string `enum:"pretty,jsonl,conll,conllu,text,html" default:"pretty" help:"pretty, jsonl, conll, conllu, text (pronouns replaced by names) or html."`
	Singletons bool   `help:"Also list entities that are mentioned once, if the model has learned them."`
	Shard      shard  `placeholder:"I/N" help:"Resolve only every N-th document, starting at the I-th, from 0. For job arrays."`

	rewriteFlags
	modelFlags
}

func (*resolveCommand) Help() string {
	return examples(`lingmess resolve --text "Omar sold his bike." --format text`,
		"lingmess resolve book.txt --format html > book.html",
		"lingmess resolve chats.jsonl --last-turn --format text",
		"lingmess resolve docs/ --format jsonl --rewrite",
		"lingmess resolve tickets.csv --text-field body --known people.json --format jsonl",
		"lingmess resolve corpus.jsonl.gz --format jsonl --model biu-nlp/f-coref")
}

func (cmd *resolveCommand) Run(ctx context.Context, c *console) (err error) {
	if err := cmd.check(cmd.Format); err != nil {
		return err
	}
	docs, options, err := cmd.open(c)
	if err != nil {
		return err
	}
	options.LastTurn = cmd.LastTurn
	if cmd.Narrator != "" && !cmd.RewriteFirstPerson && (cmd.Rewrite || cmd.Format == "text") {
		c.warn("--narrator replaces nothing without --rewrite-first-person")
	}
	r, err := cmd.load(ctx, c, cmd.Singletons)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	if err := cmd.fitLanguage(c, r.Language(), cmd.Format); err != nil {
		return err
	}

	out, foreign := cmd.output(c), foreignTexts{console: c, rewriting: cmd.Rewrite || cmd.Format == "text"}
	defer foreign.sumUp()
	err = each(ctx, c, r.ResolveCorpus(ctx, cmd.Shard.filter(docs), options), func(result coref.Result) error {
		if !cmd.RewriteAnyLanguage {
			foreign.check(result)
		}
		return out.write(result)
	})
	return errors.Join(err, out.close())
}

// A shard is the documents whose number, modulo count, is index. The zero value is all.
type shard struct{ index, count int }

func (s *shard) UnmarshalText(text []byte) (err error) {
	index, count, _ := strings.Cut(string(text), "/")
	if s.index, err = strconv.Atoi(index); err == nil {
		s.count, err = strconv.Atoi(count)
	}
	if err != nil || s.index < 0 || s.index >= s.count {
		return fmt.Errorf("%q is not I/N with I from 0 to N-1", text)
	}
	return nil
}

// filter counts bad documents too, so that exactly one shard reports each.
func (s shard) filter(docs iter.Seq2[*corpus.Document, error]) iter.Seq2[*corpus.Document, error] {
	return func(yield func(*corpus.Document, error) bool) {
		number := 0
		for doc, err := range docs {
			if number%max(s.count, 1) == s.index && !yield(doc, err) {
				return
			}
			number++
		}
	}
}
