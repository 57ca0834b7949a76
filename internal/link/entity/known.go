package entity

import (
	"slices"
	"strings"

	"lingmess/internal/text"
	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/words"
)

// An Identity numbers, from 1, an entity that is known before the text is read. Two of them never merge.
type Identity int

// A Named entity is one that the caller knows.
type Named struct {
	Name    string
	Aliases []string
}

// A Source is a document, with what its caller knows of it.
type Source struct {
	Text     string
	Words    []words.Word
	Lexicon  *lexicon.Lexicon // of its language; nil is English
	Speakers []string         // nil, or one for each word
	Named    []Named
	Mentions []text.Span // unless nil, the only ones
}

// Knowledge says which spans must be kept, and which entities some are. The zero value knows nothing.
type Knowledge struct {
	names      []string // of each identity
	identities map[text.Span]Identity
	forced     []text.Span // in order
	given      bool        // no others are kept
}

// Know finds the known entities' and the speakers' mentions.
func Know(source Source) Knowledge {
	k := Knowledge{identities: map[text.Span]Identity{}, given: source.Mentions != nil}
	spellings := dictionary{source.Lexicon, map[string]spelling{}}
	for _, named := range distinct(source.Named) {
		k.names = append(k.names, named.Name)
		spellings.add(named.Name, Identity(len(k.names)), byName)
		for _, alias := range named.Aliases {
			spellings.add(alias, Identity(len(k.names)), byAlias)
		}
	}
	k.addSpeakers(source, spellings)
	k.addSpellings(source, spellings)
	if k.given {
		k.forced = slices.Clone(source.Mentions)
	}
	slices.SortFunc(k.forced, text.ByPlace)
	return k
}

// distinct leaves out an entry that only repeats another's name, as when a list for all documents is added to one's own.
func distinct(all []Named) (kept []Named) {
	last := map[string]int{}
	for _, named := range all {
		at, ok := last[named.Name]
		switch {
		case !ok || len(named.Aliases) > 0 && len(kept[at].Aliases) > 0 && !slices.Equal(named.Aliases, kept[at].Aliases):
			last[named.Name], kept = len(kept), append(kept, named)
		case len(named.Aliases) > 0:
			kept[at] = named
		}
	}
	return kept
}

// Name returns an identity's name.
func (k Knowledge) Name(identity Identity) string { return k.names[identity-1] }

// Given reports whether the caller gave all the mentions.
func (k Knowledge) Given() bool { return k.given }

// Forced returns the spans that must be kept, of those that start from the word first to the word last.
func (k Knowledge) Forced(first, last int) []text.Span {
	from, _ := slices.BinarySearchFunc(k.forced, text.Span{First: first}, text.ByPlace)
	to, _ := slices.BinarySearchFunc(k.forced, text.Span{First: last + 1}, text.ByPlace)
	return k.forced[from:to]
}

// IsForced reports whether a span had to be kept.
func (k Knowledge) IsForced(span text.Span) bool {
	_, ok := slices.BinarySearchFunc(k.forced, span, text.ByPlace)
	return ok
}

// identify trusts a spelling that was not forced, such as a speaker's "Will", only if the model takes it for a mention.
func (k Knowledge) identify(s Span, words []string) Identity {
	identity := k.identities[s.Span]
	if identity == 0 && k.given && s.First < s.Last && strings.HasPrefix(english.Fold(words[s.Last]), "'") {
		return k.identities[text.Span{First: s.First, Last: s.Last - 1}]
	}
	if identity != 0 && s.Score <= 0 && !k.IsForced(s.Span) {
		return 0
	}
	return identity
}
