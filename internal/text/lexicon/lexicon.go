package lexicon

import (
	"slices"
	"strings"

	"lingmess/categorize"
)

// DefaultCode is the language of a model or a document that names none.
const DefaultCode = "en"

// A Lexicon is a [File] that is ready for looking words up. It never changes.
type Lexicon struct {
	file        File
	categorizer *categorize.Categorizer
	entries     map[string]entry // by folded word
	whole       map[string]bool  // true as it is listed, false with a capital that the list lacks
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

// is reports whether a word is in any of some classes.
func (l *Lexicon) is(word string, c class) bool {
	return l.entries[fold(word)].classes&c != 0
}

// File returns what the lexicon was made from. The caller must not change it.
func (l *Lexicon) File() *File { return &l.file }

// Code returns the language's ISO 639 code.
func (l *Lexicon) Code() string { return l.File().Code }

// Categorizer returns the pair typer.
func (l *Lexicon) Categorizer() *categorize.Categorizer { return l.categorizer }
