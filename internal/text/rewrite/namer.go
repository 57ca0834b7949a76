package rewrite

import (
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/mention"
)

// A Namer reads the entities of one text by the rules of its language. The English ones describe each method.
type Namer interface {
	IsPronoun(mention string) bool
	Label(mentions []Mention) (label string, ok bool)
	Kinds(mentions []Mention) []string
	NameConfidences(mentions []Mention, links [][]Link, certain []bool) []float64
	Plan(entities []Entity, opts Options) []Edit
	Introducer
}

// EnglishNamer goes by English grammar.
func EnglishNamer(text string) Namer { return &englishNamer{newReader(text), casing{text: text}} }

// Annotator goes by a lexicon alone. Its Plan annotates, whatever the options say.
func Annotator(language *lexicon.Lexicon, text string) Namer {
	return &annotator{language: language, text: text}
}

type englishNamer struct {
	reader
	casing casing // reads the text only once it must know whether "Dogs" owes its capital to the sentence
}

func (*englishNamer) IsPronoun(written string) bool { return mention.IsPronoun(written) }
func (n *englishNamer) Plan(entities []Entity, opts Options) []Edit {
	return Plan(n.text, entities, opts)
}
