package entity

import (
	"slices"
	"strings"

	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/language"
)

// An Identity numbers an entity that is known before the text is read: a document's speakers from 1 up, and a catalog's
// entities from −1 down. Two of them never merge.
type Identity int

// A Source is a document, with what its caller knows of it.
type Source struct {
	Text     string
	Words    []offsets.Range
	Language language.Language
	Speakers []string       // nil, or one for each word
	Catalog  *Catalog       // the known entities that it shares with other documents
	Named    []Named        // and its own
	Mentions []offsets.Span // unless nil, the only ones

	Strangers bool // others than the speakers may be listening, as to a mail
	Narrator  Narrator
}

// Knowledge says which spans must be kept, and which entities some are. The zero value knows nothing.
type Knowledge struct {
	catalog    *Catalog
	names      []string // of each speaker
	identities map[offsets.Span]Identity
	forced     []offsets.Span // in order
	given      bool           // no others are kept
	narrator   Identity
	strangers  bool // as in Source
}

// Know finds the known entities' and the speakers' mentions.
func Know(source Source) Knowledge {
	catalog := NewCatalog(source.Language, source.Named, source.Catalog)
	k := Knowledge{catalog: catalog, identities: map[offsets.Span]Identity{}, given: source.Mentions != nil}
	spellings := newDictionary(source.Language, catalog)
	k.addSpeakers(source, spellings)
	k.addNarrator(source.Narrator, spellings)
	k.addSpellings(source, spellings)
	if k.given {
		k.forced = slices.Clone(source.Mentions)
	}
	slices.SortFunc(k.forced, offsets.ByPlace)
	return k
}

// Name returns an identity's name.
func (k Knowledge) Name(identity Identity) string { return k.Named(identity).Name }

// Named returns all that is known of an identity, which for a speaker is the name.
func (k Knowledge) Named(identity Identity) Named {
	if identity < 0 {
		return k.catalog.entity(identity)
	}
	return Named{Name: k.names[identity-1]}
}

// Given reports whether the caller gave all the mentions.
func (k Knowledge) Given() bool { return k.given }

// Forced returns the spans that must be kept, of those that start from the word first to the word last.
func (k Knowledge) Forced(first, last int) []offsets.Span {
	from, _ := slices.BinarySearchFunc(k.forced, offsets.Span{First: first}, offsets.ByPlace)
	to, _ := slices.BinarySearchFunc(k.forced, offsets.Span{First: last + 1}, offsets.ByPlace)
	return k.forced[from:to]
}

// IsForced reports whether a span had to be kept.
func (k Knowledge) IsForced(span offsets.Span) bool {
	_, ok := slices.BinarySearchFunc(k.forced, span, offsets.ByPlace)
	return ok
}

// identify trusts a spelling that was not forced, such as a speaker's "Will", only if the model takes it for a mention.
func (k Knowledge) identify(s ScoredSpan, words []string) Identity {
	identity := k.identities[s.Span]
	if identity == 0 && k.given && s.First < s.Last && strings.HasPrefix(english.Fold(words[s.Last]), "'") {
		return k.identities[offsets.Span{First: s.First, Last: s.Last - 1}]
	}
	if identity != 0 && s.Score <= 0 && !k.IsForced(s.Span) {
		return 0
	}
	return identity
}
