package entity

import (
	"strings"
	"sync"

	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/language"
	"lingmess/internal/text/words"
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
	k.strangers = source.Strangers
	texts, quoted := words.Texts(source.Text, source.Words), source.Language.Quoted(source.Text, source.Words)
	for start, end := 0, 0; start < len(source.Speakers); start = end {
		for end < len(source.Speakers) && source.Speakers[end] == source.Speakers[start] {
			end++
		}
		speaker := speakers[source.Speakers[start]]
		if speaker == 0 {
			continue
		}
		addressee := sync.OnceValue(func() Identity { return source.addressee(start, end, speaker, everyone, spellings) })
		for i := start; i < end; i++ {
			var identity Identity
			switch source.Language.Participant(texts, i) {
			case language.Speaker:
				identity = speaker
			case language.Addressee:
				identity = addressee()
			}
			if identity != 0 && !quoted[i] {
				span := offsets.Span{First: i, Last: i}
				k.identities[span], k.forced = identity, append(k.forced, span)
			}
		}
	}
}

// identifySpeaker also lets the text call a speaker by the label, or by the given name that starts it.
func (k *Knowledge) identifySpeaker(speaker string, spellings dictionary) Identity {
	words := foldedWords(spellings.language, speaker)
	if known, _ := spellings.lookUp(spellings.keyOf(speaker)); known.identity != 0 && known.claim != bySpeaker {
		return known.identity
	}
	k.names = append(k.names, speaker)
	identity := Identity(len(k.names))
	if len(words) > 1 || len(speaker) > 1 && len(words) == 1 && spellings.language.IsContentWord(words[0]) { // not "A" or "Me"
		spellings.add(speaker, identity, bySpeaker)
	}
	if len(words) > 1 && spellings.language.IsGivenName(words[0]) {
		spellings.add(words[0], identity, bySpeaker)
	}
	return identity
}

// addressee returns the other of two speakers who are alone, or else the one speaker whom the turn of words [start, end)
// calls by name: "Raj, did you?". It returns 0 if that is not clear.
func (s Source) addressee(start, end int, speaker Identity, everyone map[Identity]bool, spellings dictionary) (addressee Identity) {
	inTurn := func(i int) string {
		if i < start || i >= end {
			return ""
		}
		return s.word(i)
	}
	for i := start; i < end; i++ {
		span, found := spellings.longest(s, i)
		isCalled := english.IsVocative(inTurn(i-2), inTurn(i-1), inTurn(span.Last+1))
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
	if len(everyone) == 2 && !s.Strangers {
		for other := range everyone {
			if other != speaker {
				return other
			}
		}
	}
	return addressee
}

// mistakesAddressee reports whether a link would make a speaker of a "you" that may be said to a stranger, as in a mail.
func (l *Linker) mistakesAddressee(index, candidate int) bool {
	isOpenYou := func(span int) bool { return l.spans[span].identity == 0 && l.profileOf(span).Pronoun.Person == 2 }
	return l.Known.strangers && (isOpenYou(index) && l.factsOf(l.spans[candidate].entity).speaks || l.isSpeaker(index) && isOpenYou(candidate))
}
