// Package categorize sorts pairs of mentions into the six types of LingMess (Otmazgin, Cattan and
// Goldberg, EACL 2023). The type T(c,q) of a candidate c and a later span q picks the expert that
// scores the pair.
//
// A span is read as the set of its lower-cased words. It is a pronoun if that set holds one word,
// which is in a pronoun group of the [Lexicon]. Its content words are the set less the stopwords.
// The first rule that applies gives the type:
//
//	PRON-PRON-C   two pronouns of one group             he, him
//	PRON-PRON-NC  two pronouns of different groups      he, they
//	ENT-PRON      one pronoun, in either place          Okafor, him
//	MATCH         equal content words                   the letter, a letter
//	CONTAINS      one's content words hold the other's  Okafor, Ada Okafor
//	OTHER         the rest                              Okafor, the senator
//
// The package is pure Go and needs no model.
package categorize
