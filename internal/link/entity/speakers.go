package entity

import (
	"strings"

	"lingmess/internal/text"
	"lingmess/internal/text/english"
)

// addSpeakers makes each speaker an identity, unless a known entity has that name or alias. "I" is the speaker, and
// "you" the addressee where that is clear. Neither holds inside a quotation.
func (k *Knowledge) addSpeakers(source Source, spellings dictionary) {
	speakers, everyone := map[string]Identity{"": 0}, map[Identity]bool{}
	for _, speaker := range source.Speakers {
		if _, ok := speakers[speaker]; !ok {
			speakers[speaker] = k.identifySpeaker(speaker, spellings)
			everyone[speakers[speaker]] = true
		}
	}
	if len(everyone) == 0 {
		return
	}
	if !source.Lexicon.IsEnglish() {
		k.addFirstPersons(source, speakers)
		return
	}
	quotations := english.FindQuotations(source.Text)
	for start, end := 0, 0; start < len(source.Speakers); start = end {
		for end < len(source.Speakers) && source.Speakers[end] == source.Speakers[start] {
			end++
		}
		speaker := speakers[source.Speakers[start]]
		if speaker == 0 {
			continue
		}
		addressee := source.addressee(start, end, speaker, everyone, spellings)
		for i := start; i < end; i++ {
			pro, _ := english.LookUpPronoun(source.word(i))
			identity := speaker
			if !pro.IsSpeaker() {
				identity = addressee
			}
			if identity != 0 && (pro.IsSpeaker() && source.isI(i) || pro.Person == 2 && source.isOneYou(i)) && quotations.At(source.Words[i].Start) == 0 {
				span := text.Span{First: i, Last: i}
				k.identities[span], k.forced = identity, append(k.forced, span)
			}
		}
	}
}

// identifySpeaker also lets the text call a speaker by the label, or by the given name that starts it.
func (k *Knowledge) identifySpeaker(speaker string, spellings dictionary) Identity {
	words := foldedWords(spellings.language, speaker)
	if known := spellings.entries[strings.Join(words, " ")+" "]; known.identity != 0 && known.claim != bySpeaker {
		return known.identity
	}
	k.names = append(k.names, speaker)
	identity := Identity(len(k.names))
	if len(words) > 1 || len(speaker) > 1 && len(words) == 1 && isContentWord(spellings.language, words[0]) { // not "A" or "Me"
		spellings.add(speaker, identity, bySpeaker)
	}
	if len(words) > 1 && spellings.language.IsEnglish() && english.GenderOfName(words[0]) != 0 {
		spellings.add(words[0], identity, bySpeaker)
	}
	return identity
}

// addressee returns the other of two speakers, or else the one speaker whom the turn of words [start, end) calls by
// name: "Raj, did you?". It returns 0 if that is not clear.
func (s Source) addressee(start, end int, speaker Identity, everyone map[Identity]bool, spellings dictionary) (addressee Identity) {
	isBreak := func(i int) bool { return i < start || i >= end || strings.Contains(",.!?:;", s.word(i)) }
	for i := start; i < end; i++ {
		span, found := spellings.longest(s, i)
		isCalled := (isBreak(i-1) || greetings[english.Fold(s.word(i-1))]) && isBreak(span.Last+1) || s.word(i-1) == "@"
		if name, ok := strings.CutPrefix(s.word(i), "@"); ok {
			found.identity, isCalled = spellings.identityOf(name), true
		}
		if isCalled && everyone[found.identity] && found.identity != speaker {
			if addressee != 0 && addressee != found.identity {
				return 0
			}
			addressee = found.identity
		}
	}
	if len(everyone) == 2 {
		for other := range everyone {
			if other != speaker {
				return other
			}
		}
	}
	return addressee
}

var greetings = english.SetOf("hi hello hey thanks dear ok okay")

// isI tells the pronoun from the numeral of "World War I", and from the noun "mine".
func (s Source) isI(i int) bool {
	before := english.Fold(s.word(i - 1))
	switch english.Fold(s.word(i)) {
	case "i":
		return !numbered[before] || !hasCapital(s.word(i-1))
	case "mine":
		return !english.IsContentWord(before) && !english.Determiners[before]
	}
	return s.word(i) != "ME"
}

var numbered = english.SetOf("war part phase stage type class act title chapter volume section grade level charles elizabeth")

// isOneYou leaves out "you all", and the filler "you know,".
func (s Source) isOneYou(i int) bool {
	word, next := english.Fold(s.word(i)), english.Fold(s.word(i+1))
	isFiller := next == "know" && !english.IsWord(s.word(i+2)) && !english.Auxiliaries[english.Fold(s.word(i-1))]
	return strings.HasPrefix(word, "you") && word != "yourselves" && (word != "you" || !isFiller && !english.PluralYou[next])
}
