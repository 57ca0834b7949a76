package cues

import (
	"strings"

	"lingmess/internal/offsets"
	"lingmess/internal/text"
	"lingmess/internal/text/lexicon"
)

// A phrase is a span, with its texts as numbers so that they compare quickly.
type phrase struct {
	text.WordFacts // of its first word
	first, last    int32
	words          []int32

	text, head, stem int32
	initials         int32 // of its capitalised words, if it has several
	name             bool  // its head is capitalised
	person           lexicon.Person
}

func newPhrase(w text.Window, span offsets.Span, numbers numbering) phrase {
	words := w.Lexicon.WithoutPossessive(w.Text[span.First : span.Last+1])
	written := words[w.Lexicon.Head(words)]
	head, whole := strings.ToLower(written), strings.ToLower(strings.Join(words, " "))
	pronoun, _ := w.Lexicon.Pronoun(whole)
	p := phrase{
		WordFacts: w.Facts[span.First], first: int32(span.First), last: int32(span.Last),
		text: numbers.of(whole), head: numbers.of(head), stem: numbers.of(w.Lexicon.Stem(head)),
		name: text.IsCapitalised(written), person: pronoun.Person,
	}
	var initials []byte
	for i, word := range words {
		folded := strings.ToLower(word)
		p.words = append(p.words, numbers.of(folded))
		if text.IsCapitalised(word) && (i > 0 || !w.Lexicon.IsArticle(word)) {
			initials = append(initials, folded[0])
		}
	}
	if len(initials) > 1 {
		p.initials = numbers.of(string(initials))
	}
	return p
}

// numbering gives each distinct text a number, from 1.
type numbering map[string]int32

func (n numbering) of(text string) int32 {
	if n[text] == 0 {
		n[text] = int32(len(n) + 1)
	}
	return n[text]
}
