package rewrite

import "lingmess/internal/text/mention"

// Kinds tells the names of one text from its other noun phrases and its pronouns.
type Kinds struct {
	reader reader
	casing casing
}

// NewKinds reads the text only once it must know whether "Dogs" owes its capital to the sentence.
func NewKinds(text string) *Kinds { return &Kinds{newReader(text), casing{text: text}} }

// Of returns "name", "noun" or "pronoun" for each of an entity's mentions.
func (k *Kinds) Of(mentions []Mention) []string {
	text := k.casing.text
	used, kinds := pronounsUsed(text, mentions), make([]string, len(mentions))
	for i, m := range mentions {
		if kinds[i] = "pronoun"; mention.IsPronoun(text[m.Start:m.End]) {
			continue
		}
		ph := k.reader.read(m, used)
		isCommon := len(ph.Words) == 1 && opensSentence(text, ph.Start()) && k.casing.isCommonWord(ph, used)
		if kinds[i] = "noun"; ph.IsProper() && !isCommon || len(personalName(ph, used).Words) > 0 {
			kinds[i] = "name"
		}
	}
	return kinds
}
