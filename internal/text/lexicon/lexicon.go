package lexicon

import (
	"slices"
	"strings"

	"lingmess/categorize"
)

const english = "en"

// A Lexicon is a [File] that is ready for looking words up. It never changes. Its methods take nil for [English].
type Lexicon struct {
	file        File
	categorizer *categorize.Categorizer
	entries     map[string]entry // by folded word
	whole       map[string]bool  // as written
	marks       map[string]Mark
}

// An entry is what the lists say of one word.
type entry struct {
	Pronoun
	classes class
}

// A class is a set of the lists that hold a word.
type class uint8

const (
	pronoun class = 1 << iota
	stopword
	article
	conjunction
	afterHead
	title
	particle
)

// New checks a file, and prepares it.
func New(file File) (_ *Lexicon, err error) {
	l := &Lexicon{file: file, entries: map[string]entry{}, whole: map[string]bool{}, marks: map[string]Mark{}}
	if l.categorizer, err = categorize.New(file.Lexicon); err != nil {
		return nil, err
	}
	if err := file.check(); err != nil {
		return nil, err
	}
	for c, words := range map[class][]string{
		pronoun: slices.Concat(file.Pronouns...), stopword: file.Stopwords, article: file.Articles, conjunction: file.Conjunctions,
		afterHead: file.AfterHead, title: file.Titles, particle: file.NameParticles,
	} {
		l.update(words, func(e *entry) { e.classes |= c })
	}
	l.addPronouns()
	l.addSpelling()
	return l, nil
}

func (l *Lexicon) update(words []string, change func(*entry)) {
	for _, word := range words {
		e := l.entries[fold(word)]
		change(&e)
		l.entries[fold(word)] = e
	}
}

// Straighten gives a word straight quotes and apostrophes in place of curly ones.
var Straighten = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`).Replace

func fold(word string) string { return strings.ToLower(strings.ReplaceAll(word, "’", "'")) }

func (l *Lexicon) orEnglish() *Lexicon {
	if l == nil {
		return English()
	}
	return l
}

// is reports whether a word is in any of some classes.
func (l *Lexicon) is(word string, c class) bool {
	return l.orEnglish().entries[fold(word)].classes&c != 0
}

// File returns what the lexicon was made from. The caller must not change it.
func (l *Lexicon) File() *File { return &l.orEnglish().file }

// Code returns the language's ISO 639 code.
func (l *Lexicon) Code() string { return l.File().Code }

// IsEnglish reports whether the grammar that is written in code, in package english and beside it, applies.
func (l *Lexicon) IsEnglish() bool { return l == nil || l.file.Code == english }

// Categorizer returns the pair typer.
func (l *Lexicon) Categorizer() *categorize.Categorizer { return l.orEnglish().categorizer }
