package coref

import (
	"cmp"
	"context"
	"slices"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/internal/text/language"
	"lingmess/internal/text/lexicon"
)

// A Language is what a model was told of its language when it was trained: the pronouns, and how text is split into
// words. A nil Language is English.
type Language lexicon.Lexicon

// Language returns the model's.
func (r *Resolver) Language() *Language {
	if !r.opened() {
		return nil
	}
	return (*Language)(r.folder.Config.Lexicon())
}

func (l *Language) lexicon() *lexicon.Lexicon { return (*lexicon.Lexicon)(l) }

// Code returns the ISO 639 code, such as "en" or "nl". It is "und" for a lexicon that named no language.
func (l *Language) Code() string { return l.lexicon().Code() }

// Name returns the language's name in English, such as "Dutch", or else its code.
func (l *Language) Name() string { return language.Name(l.Code()) }

// CanReplace reports whether there are grammar rules for the style [Replace], which only English has.
// In any other language, [Document.Rewrite] annotates.
func (l *Language) CanReplace() bool { return l.lexicon().IsEnglish() }

// Pairs returns a copy of the pronouns and stop words that give each pair of mentions its type.
func (l *Language) Pairs() categorize.Lexicon {
	own := l.lexicon().File()
	pairs := categorize.Lexicon{Stopwords: slices.Clone(own.Stopwords)}
	for _, group := range own.Pronouns {
		pairs.Pronouns = append(pairs.Pronouns, slices.Clone(group))
	}
	return pairs
}

// SplitWords is the function [SplitWords] for this language.
func (l *Language) SplitWords(ctx context.Context, doc *corpus.Document) error {
	if doc == nil {
		return errNilDocument
	}
	if doc.Tokens != nil {
		return nil
	}
	split, _, err := inputOf(ctx, doc, l).split(ctx, l.lexicon())
	if err != nil {
		return placed(doc, err)
	}
	split.inSource().giveWords(doc)
	return nil
}

// newDocument starts on a text in a language.
func newDocument(text string, l *lexicon.Lexicon) *Document {
	d := &Document{Text: text, lexicon: l}
	if !l.IsEnglish() {
		d.Language = l.Code()
	}
	return d
}

// language returns the model's lexicon. A document that a caller made or decoded gets the shipped one for its
// Language, or else one without pronouns.
func (d *Document) language() *lexicon.Lexicon {
	code := cmp.Or(d.Language, lexicon.English().Code())
	if code == d.lexicon.Code() {
		return d.lexicon
	}
	l, err := lexicon.Load(code, "")
	if err != nil {
		l, _ = lexicon.New(lexicon.File{Rules: lexicon.Rules{Code: lexicon.Undetermined}}) // That file is valid.
	}
	return l
}
