package main

import (
	"context"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

// languageFlags are those of the commands that have no model to give them a language.
type languageFlags struct {
	Language string `group:"Language" placeholder:"CODE" help:"The documents' language: en, nl, de, fr or es, or any other with --lexicon. Default: the one that they are plainly in, else English."`
	Lexicon  string `group:"Language" placeholder:"FILE" help:"A JSON file of pronouns, word lists and text rules, as for train."`
}

// A languageChooser gives documents the language that the flags name, or else the one that they are plainly in.
type languageChooser struct {
	console *console
	given   *coref.Language // nil if the flags name none
	use     string          // what is done to a document by its language's rules
	seen    map[string]bool // the languages that the user has been told of
}

func (f languageFlags) chooser(c *console, use string) (*languageChooser, error) {
	chooser := &languageChooser{console: c, use: use, seen: map[string]bool{}}
	if f == (languageFlags{}) {
		return chooser, nil
	}
	var err error
	if chooser.given, err = coref.LoadLanguage(f.Language, f.Lexicon); err != nil {
		return nil, usageError{err}
	}
	return chooser, nil
}

// choose returns nil for English.
func (l *languageChooser) choose(docs ...*corpus.Document) *coref.Language {
	if l.given != nil {
		return l.given
	}
	language, name := coref.DetectLanguage(docs...)
	switch {
	case name == "" || l.seen[name]:
	case language == nil:
		l.console.warn("%s: the text looks like %s, for which no rules ship, so it is %s as English; --lexicon gives them", docs[0].Place, name, l.use)
	default:
		l.console.say("%s: the text looks like %s, and is %s as that; --language names another", docs[0].Place, name, l.use)
	}
	l.seen[name] = true
	return language
}

// splitWords judges the language by the words of the prose, since the text may be mostly markup.
func (l *languageChooser) splitWords(ctx context.Context, doc *corpus.Document) error {
	if doc.Tokens != nil {
		return nil
	}
	unsplit := *doc
	if err := l.given.SplitWords(ctx, doc); err != nil {
		return err
	}
	if language := l.choose(doc); language != l.given {
		*doc = unsplit
		return language.SplitWords(ctx, doc)
	}
	return nil
}
