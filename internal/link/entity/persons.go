package entity

import (
	"slices"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// Those who take part in a conversation are "I" and "you", and everybody else is "he" or "she". A model hardly knows
// that, and links "Maria called. I will cover" as it would in a story. So a speaker and someone spoken of are one only
// where a name says so.

// isSpeaker reports whether a span is certain to be a speaker. Of names that are certain, only a speaker's is not forced.
func (l *Linker) isSpeaker(index int) bool {
	s := l.spans[l.spans[index].twin]
	return s.identity != 0 && (l.profileOf(index).Pronoun.Person != 0 || !l.Known.IsForced(s.Span))
}

// takesPart reports whether a span is in the first or second person: "I", "we", "you", or the "Ana" of "Thanks, Ana."
func (l *Linker) takesPart(index int) bool {
	if person := l.profileOf(index).Pronoun.Person; person != 0 {
		return person < 3
	}
	s := l.spans[index]
	return l.isSpeaker(index) && english.IsVocative(l.word(s.First-2), l.word(s.First-1), l.word(s.Last+1))
}

// changesPerson reports whether a link would make a speaker's "I" or "you" the antecedent of someone spoken of.
func (l *Linker) changesPerson(index, candidate int) bool {
	if l.mistakesNarrator(index, candidate) || l.mistakesAddressee(index, candidate) {
		return true
	}
	if !l.ByEntity || len(l.Known.identities) == 0 || l.spans[index].identity != 0 {
		return false
	}
	f := l.factsOf(l.spans[candidate].entity)
	return f.speaks && l.takesPart(candidate) && !l.takesPart(index) && !l.isIntroduced(index) && !l.isCalled(f, l.profileOf(index).Name)
}

// mistakesSpeaker reports whether a span's joining an entity would make a speaker of someone else.
func (l *Linker) mistakesSpeaker(index int, f *facts) bool {
	name := l.profileOf(index).Name
	if l.isSpeaker(index) && f.identity == 0 {
		hasOwnName := slices.ContainsFunc(f.names, mention.NameOfLabel(l.Known.Name(l.spans[index].identity)).Matches)
		return !hasOwnName && (len(f.names) > 0 || f.spokenOf && l.takesPart(index))
	}
	return f.speaks && l.spans[index].identity == 0 && name != nil && !l.isCalled(f, name) && !l.isIntroduced(index)
}

// isCalled reports whether a name is one of a speaker's.
func (l *Linker) isCalled(speaker *facts, name mention.Name) bool {
	return name != nil && (slices.ContainsFunc(speaker.names, name.Within) || name.Matches(mention.NameOfLabel(l.Known.Name(speaker.identity))))
}

func (l *Linker) isIntroduced(index int) bool {
	first := l.spans[index].First
	return l.profileOf(index).Pronoun.Person == 0 && english.IsIntroduction(english.Fold(l.word(first-2)), english.Fold(l.word(first-1)))
}

func (l *Linker) word(i int) string {
	if i < 0 || i >= len(l.Words) {
		return ""
	}
	return l.Words[i]
}
