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
}

// NewNamer returns English grammar for an English text. For any other, Plan annotates whatever its options say.
func NewNamer(language *lexicon.Lexicon, text string) Namer {
	if language.IsEnglish() {
		kinds := NewKinds(text)
		return englishNamer{kinds.reader, kinds}
	}
	return &annotator{language: language, text: text}
}

type englishNamer struct {
	reader
	kinds *Kinds
}

func (englishNamer) IsPronoun(written string) bool       { return mention.IsPronoun(written) }
func (n englishNamer) Kinds(mentions []Mention) []string { return n.kinds.Of(mentions) }
func (n englishNamer) Plan(entities []Entity, opts Options) []Edit {
	return Plan(n.text, entities, opts)
}
