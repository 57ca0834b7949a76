package main

import (
	"context"
	"errors"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

type chunkCommand struct {
	textFlags
	Singletons bool  `help:"Also list entities that are mentioned once, if the model has learned them."`
	Shard      shard `placeholder:"I/N" help:"Cut only every N-th document, starting at the I-th, from 0. For job arrays."`

	MaxWords           int        `group:"Chunks" default:"${max_words}" help:"The most words in a chunk's text, counted between spaces. The tags of HTML do not count."`
	MaxSentences       *int       `group:"Chunks" placeholder:"N" help:"The most sentences in a chunk. Default: as many as fit."`
	MinConfidence      confidence `group:"Chunks" placeholder:"P" help:"Name an entity only where it is at least this sure, from 0 to 1. Default: the model's own."`
	RewriteAnyLanguage bool       `group:"Chunks" help:"Add names even to a text that is plainly not in the model's language."`

	modelFlags
}

func (*chunkCommand) Help() string {
	return "Each chunk is a line of JSON, with its text, its headings, its entities, and in standalone a version to index or show " +
		"alone. A document's title is its field title, its front matter's, its <title> or a mail's subject.\n\n" +
		examples("lingmess chunk docs/ > chunks.jsonl", "lingmess chunk articles.jsonl --max-sentences 1 --known people.json")
}

func (cmd *chunkCommand) Run(ctx context.Context, c *console) (err error) {
	if cmd.MaxWords < 1 || cmd.MaxSentences != nil && *cmd.MaxSentences < 1 {
		return usagef("--max-words and --max-sentences must be 1 or more")
	}
	docs, corpusOptions, err := cmd.open(c)
	if err != nil {
		return err
	}
	r, err := cmd.load(ctx, c, cmd.Singletons)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	options := coref.ChunkOptions{MaxWords: cmd.MaxWords, MinConfidence: float64(cmd.MinConfidence), AnyLanguage: cmd.RewriteAnyLanguage}
	if cmd.MaxSentences != nil {
		options.MaxSentences = *cmd.MaxSentences
	}
	out, foreign := coref.NewWriter(c.harmlessStdout(), corpus.JSONL, c.countNotes()), foreignTexts{console: c, rewriting: true}
	defer foreign.sumUp()
	return each(ctx, c, r.ResolveCorpus(ctx, cmd.Shard.filter(docs), corpusOptions), func(result coref.Result) error {
		if !cmd.RewriteAnyLanguage {
			foreign.check(result)
		}
		return out.WriteChunks(result, options)
	})
}
