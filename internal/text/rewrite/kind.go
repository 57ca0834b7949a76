package rewrite

import "lingmess/internal/text/mention"

// Kinds returns "name", "noun" or "pronoun" for each of an entity's mentions.
func (n *englishNamer) Kinds(mentions []Mention) []string {
	text := n.text
	used, kinds := pronounsUsed(text, mentions), make([]string, len(mentions))
	for i, m := range mentions {
		if kinds[i] = "pronoun"; mention.IsPronoun(text[m.Start:m.End]) {
			continue
		}
		ph := n.read(m, used)
		isCommon := len(ph.Words) == 1 && opensSentence(text, ph.Start()) && n.casing.isCommonWord(ph, used)
		if kinds[i] = "noun"; ph.IsProper() && !isCommon || len(personalName(ph, used).Words) > 0 {
			kinds[i] = "name"
		}
	}
	return kinds
}
