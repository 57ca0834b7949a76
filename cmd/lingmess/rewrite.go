package main

import (
	"cmp"
	"fmt"

	"lingmess/coref"
	"lingmess/internal/setting"
)

type rewriteFlags struct {
	Rewrite            bool                `group:"Rewriting" help:"With --format jsonl, add the rewritten text and each replacement to every line."`
	RewriteStyle       *coref.RewriteStyle `group:"Rewriting" enum:"replace,annotate" placeholder:"STYLE" help:"replace, the default, or annotate, which keeps the pronoun: She [Maria] left. A model that is not English only annotates."`
	RewriteFirstPerson bool                `group:"Rewriting" help:"Also replace I, we and you."`
	RewriteAll         bool                `group:"Rewriting" help:"Also give descriptions and short names their entity's full name."`
	RewriteAnyLanguage bool                `group:"Rewriting" help:"Rewrite a text even if it is plainly not in the model's language."`
	LastTurn           bool                `group:"Rewriting" help:"Read only the end of a conversation, and write only its last turn. In a text with no turns, each line is one."`
	MinConfidence      confidence          `group:"Rewriting" placeholder:"P" help:"${min_confidence_help}"`
}

const minConfidenceHelp = "Replace a mention only if its name is at least this sure, from 0 to 1. Default: the model's own."

func (f rewriteFlags) rewriteOptions() coref.RewriteOptions {
	return coref.RewriteOptions{
		FirstAndSecondPerson: f.RewriteFirstPerson, AllMentions: f.RewriteAll, AnyLanguage: f.RewriteAnyLanguage,
		Style: *cmp.Or(f.RewriteStyle, new(coref.Replace)), MinConfidence: float64(f.MinConfidence),
	}
}

// check refuses flags that would have no effect in this format.
func (f rewriteFlags) check(format string) error {
	adjusted := f.RewriteStyle != nil || f.RewriteFirstPerson || f.RewriteAll || f.RewriteAnyLanguage || f.LastTurn || f.MinConfidence > 0
	if format != "text" && (f.Rewrite || adjusted) && (format != "jsonl" || !f.Rewrite) {
		return usagef("the rewriting flags need --format text, or --format jsonl --rewrite")
	}
	return nil
}

// fitLanguage says that a model whose language has no grammar rules will annotate, and refuses to replace with one.
func (f rewriteFlags) fitLanguage(c *console, language *coref.Language, format string) error {
	if language.CanReplace() || format != "text" && !f.Rewrite {
		return nil
	}
	reason := fmt.Sprintf("there are no grammar rules for the model's language (%s)", language.Name())
	switch {
	case f.RewriteStyle == nil:
		c.warn("%s, so pronouns are annotated and not replaced; --rewrite-style annotate asks for that", reason)
	case *f.RewriteStyle != coref.Annotate:
		return usagef("%s, so the only --rewrite-style is annotate", reason)
	}
	return nil
}

// A confidence is the value of --min-confidence, as the library takes it. It is 0 if the flag is not given.
type confidence float64

func (c *confidence) UnmarshalText(text []byte) error {
	threshold, err := setting.ParseMinConfidence(string(text))
	*c = confidence(threshold)
	return err
}

// maxForeignWarnings keeps a corpus in another language from flooding standard error.
const maxForeignWarnings = 10

// foreignTexts warns of the texts that are not in the model's language.
type foreignTexts struct {
	console   *console
	rewriting bool
	count     int
}

func (f *foreignTexts) check(result coref.Result) {
	if result.ForeignLanguage == "" {
		return
	}
	consequence := "its entities are not to be trusted"
	if f.rewriting {
		consequence = "it is not rewritten; --rewrite-any-language insists"
	}
	if f.count++; f.count <= maxForeignWarnings {
		f.console.warn("%s: the text looks like %s, which is not the model's language, so %s", result.Source.Place, result.ForeignLanguage, consequence)
	}
}

func (f *foreignTexts) sumUp() {
	if f.count > maxForeignWarnings {
		f.console.warn("%d texts in all were not in the model's language", f.count)
	}
}
