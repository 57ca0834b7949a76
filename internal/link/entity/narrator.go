package entity

import "lingmess/internal/offsets"

// A Narrator is whoever a text speaks for. The zero value is nobody.
type Narrator struct {
	Name     string
	Pronouns []offsets.Span // the forms of "I" and "we" that mean it
}

// addNarrator makes the narrator one more speaker, unless a speaker or a known entity has that name.
func (k *Knowledge) addNarrator(narrator Narrator, spellings dictionary) {
	if len(narrator.Pronouns) == 0 {
		return
	}
	if k.narrator = spellings.identityOf(narrator.Name); k.narrator == 0 {
		k.narrator = k.identifySpeaker(narrator.Name, spellings)
	}
	for _, span := range narrator.Pronouns {
		if k.identities[span] == 0 {
			k.identities[span], k.forced = k.narrator, append(k.forced, span)
		}
	}
}

// Narrator returns the name of the narrator's entity, or "" if there is none.
func (k Knowledge) Narrator() string {
	if k.narrator == 0 {
		return ""
	}
	return k.Name(k.narrator)
}

// mistakesNarrator reports whether a link would join the narrator to an "I", a "we" or a "you" that is not certain to
// mean it, such as one in a quotation.
func (l *Linker) mistakesNarrator(index, candidate int) bool {
	if l.Known.narrator == 0 {
		return false
	}
	own, other := l.spans[index].identity, l.factsOf(l.spans[candidate].entity)
	if own == l.Known.narrator {
		return other.identity == 0 && (l.takesPart(index) || l.takesPart(candidate) || !other.spokenOf)
	}
	return own == 0 && other.identity == l.Known.narrator && l.takesPart(index)
}
