package coref

import (
	"fmt"
	"slices"
	"sort"

	"lingmess/coref/corpus"
	"lingmess/internal/link/entity"
	"lingmess/internal/offsets"
)

// A KnownEntity is one that the caller can name before the text is read, with the other ways in which it is written.
type KnownEntity = corpus.KnownEntity

// knowledge gathers what the linker is told of a document: its known entities, its speakers and its given mentions.
// Speakers decide links only for a model that links by entity, as they would change a published one's answers.
func (r *Resolver) knowledge(d view, input Input) (entity.Knowledge, error) {
	mentions, err := d.givenMentions(input.Mentions)
	if err != nil {
		return entity.Knowledge{}, err
	}
	source := entity.Source{Text: d.Text, Words: d.Words, Language: d.modelLanguage, Catalog: input.catalog}
	source.Strangers = d.prose.HasStrangers
	if source.Narrator, err = d.narrator(input.Narrator); err != nil {
		return entity.Knowledge{}, err
	}
	if source.Catalog != nil {
		source.Named, err = checkedCopy(input.Known)
	} else {
		source.Catalog, err = r.catalogs.prepared(input.Known)
	}
	if r.folder.Config.Extensions.EntityLinking {
		source.Speakers = d.Speakers
	}
	if err != nil || source.Catalog == nil && mentions == nil && source.Speakers == nil && source.Narrator.Pronouns == nil {
		return entity.Knowledge{}, err
	}
	if mentions != nil {
		source.Mentions = []offsets.Span{}
	}
	for _, m := range mentions { // Each is widened to whole words.
		first := sort.Search(len(d.Words), func(i int) bool { return d.Words[i].End > m.Start })
		last := sort.Search(len(d.Words), func(i int) bool { return d.Words[i].Start >= m.End }) - 1
		if first <= last {
			source.Mentions = append(source.Mentions, offsets.Span{First: first, Last: last})
		}
	}
	slices.SortFunc(source.Mentions, offsets.ByPlace)
	source.Mentions = slices.Compact(source.Mentions)
	return entity.Know(source), r.checkMentions(source.Mentions)
}

// checkMentions keeps the pair scores, which grow with the square of a window's mentions, as small as a window's own.
func (r *Resolver) checkMentions(mentions []offsets.Span) error {
	for i := r.window; i < len(mentions); i++ {
		if first := mentions[i-r.window].First; mentions[i].First-first < r.window {
			return fmt.Errorf("more than %d mentions were given for the %[1]d words from word %d on", r.window, first)
		}
	}
	return nil
}
