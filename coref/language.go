package coref

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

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

// LoadLanguage returns the language with an ISO 639 code, or that of a lexicon file such as training takes.
// One of the two may be "".
func LoadLanguage(code, lexiconFile string) (*Language, error) {
	l, err := lexicon.Load(code, lexiconFile)
	return (*Language)(l), err
}

// DetectLanguage names the language of documents that are plainly not English, such as "Dutch", and returns it if its
// rules ship. In doubt it returns nil, which is English, and "".
func DetectLanguage(docs ...*corpus.Document) (_ *Language, name string) {
	const samples = 3 // the start, the middle and the end
	var texts []string
	for i := range min(samples, len(docs)) {
		if doc := docs[i*len(docs)/min(samples, len(docs))]; doc != nil {
			texts = append(texts, cmp.Or(strings.Join(doc.Tokens, " "), doc.Text))
		}
	}
	name, foreign := language.Foreign(strings.Join(texts, "\n"), "")
	if !foreign {
		return nil, ""
	}
	return shippedLanguages()[name], name
}

// shippedLanguages has each by its name.
var shippedLanguages = sync.OnceValue(func() map[string]*Language {
	byName := map[string]*Language{}
	for _, code := range lexicon.Codes() {
		byName[language.Name(code)], _ = LoadLanguage(code, "") // A test reads every shipped file.
	}
	return byName
})

func (l *Language) lexicon() *lexicon.Lexicon {
	return cmp.Or((*lexicon.Lexicon)(l), lexicon.English())
}
func (l *Language) rules() language.Language { return language.Of(l.lexicon()) }

// Code returns the ISO 639 code, such as "en" or "nl". It is "und" for a lexicon that named no language.
func (l *Language) Code() string { return l.lexicon().Code() }

// Name returns the language's name in English, such as "Dutch", or else its code.
func (l *Language) Name() string { return language.Name(l.Code()) }

// CanReplace reports whether there are grammar rules for the style [Replace], which only English has.
// In any other language, [Document.Rewrite] annotates.
func (l *Language) CanReplace() bool { return l.rules().CanReplace() }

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
	split, _, err := inputOf(ctx, doc, l).split(ctx, l.rules())
	if err != nil {
		return placed(doc, err)
	}
	split.inSource().giveWords(doc)
	return nil
}

// newDocument starts on a text in a language.
func newDocument(text string, l language.Language) *Document {
	d := &Document{Text: text, modelLanguage: l}
	if code := l.Lexicon().Code(); code != lexicon.DefaultCode {
		d.Language = code
	}
	return d
}

// language returns the model's. A document that a caller made or decoded gets the shipped one for its Language, or
// else one without pronouns.
func (d *Document) language() language.Language {
	code := cmp.Or(d.Language, lexicon.DefaultCode)
	if d.modelLanguage != nil && d.modelLanguage.Lexicon().Code() == code {
		return d.modelLanguage
	}
	l, err := lexicon.Load(code, "")
	if err != nil {
		l, _ = lexicon.New(lexicon.File{Rules: lexicon.Rules{Code: lexicon.Undetermined}}) // That file is valid.
	}
	return language.Of(l)
}
