package entity_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"lingmess/internal/link/entity"
	"lingmess/internal/text/language"
	"lingmess/internal/text/words"
)

func TestAListOverACatalogFindsWhatTheJoinedListsFind(t *testing.T) {
	spellings := []string{"Rose Hale", "Rose", "Hale", "Tom Reed", "Reed", "the nurse", "Ana"}
	source, spans := scene{
		marked:   "Well, [I] saw [Rose Hale], [Rose], [Hale] and [the nurse]. Oh, [I] saw [Tom Reed], [Reed] and [Ana].",
		speakers: map[string]string{"Well": "Ana", "Oh": "Reed"},
	}.parse()
	// found gives each span its entity's name, and the first span of the same entity.
	found := func(own []entity.Named, shared *entity.Catalog) (all []any) {
		source.Named, source.Catalog = own, shared
		l := entity.Linker{Words: words.Texts(source.Text, source.Words), Language: source.Language, Known: entity.Know(source)}
		l.Add(spans)
		var identities []entity.Identity
		for i, span := range spans {
			name := ""
			if identities = append(identities, l.Identity(i)); l.Identity(i) != 0 {
				name = l.Known.Name(l.Identity(i))
			}
			all = append(all, name, slices.Index(identities, l.Identity(i)), l.Known.IsForced(span.Span))
		}
		return all
	}

	random := rand.New(rand.NewPCG(1, 2))
	list := func() (named []entity.Named) {
		for range random.IntN(5) {
			e := entity.Named{Name: spellings[random.IntN(4)]}
			for range random.IntN(3) {
				e.Aliases = append(e.Aliases, spellings[2+random.IntN(5)])
			}
			named = append(named, e)
		}
		return named
	}
	for range 2000 {
		own, shared := list(), list()
		require.Equal(t, found(slices.Concat(own, shared), nil), found(own, entity.NewCatalog(language.English(), shared, nil)), "%v over %v", own, shared)
	}
}
