package coref

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/internal/link/entity"
	"lingmess/internal/text"
	"lingmess/internal/text/words"
)

// A KnownEntity is one that the caller can name before the text is read, with the other ways in which it is written.
type KnownEntity = corpus.KnownEntity

// knowledge gathers what the linker is told of a document whose Text is prose. mentions is nil, or all that there are.
// Speakers decide links only for a model that links by entity, as they would change a published one's answers.
func (r *Resolver) knowledge(d *Document, known []KnownEntity, mentions []Range) (entity.Knowledge, error) {
	source := entity.Source{Text: d.Text, Lexicon: d.lexicon}
	if r.folder.Config.Extensions.EntityLinking {
		source.Speakers = d.Speakers
	}
	if len(known) == 0 && mentions == nil && source.Speakers == nil {
		return entity.Knowledge{}, nil
	}
	for i, e := range known {
		if strings.TrimSpace(e.Name) == "" {
			return entity.Knowledge{}, fmt.Errorf("known entity %d has no name", i)
		}
		if slices.ContainsFunc(append([]string{e.Name}, e.Aliases...), func(name string) bool { return len(name) > entity.LongestName }) {
			return entity.Knowledge{}, fmt.Errorf("known entity %d has a name or an alias of more than %d bytes", i, entity.LongestName)
		}
		source.Named = append(source.Named, entity.Named(e))
	}
	for _, word := range d.Words {
		source.Words = append(source.Words, words.Word(word))
	}
	if mentions != nil {
		source.Mentions = []text.Span{}
	}
	for _, m := range mentions { // Each is widened to whole words.
		first := sort.Search(len(d.Words), func(i int) bool { return d.Words[i].End > m.Start })
		last := sort.Search(len(d.Words), func(i int) bool { return d.Words[i].Start >= m.End }) - 1
		if first <= last {
			source.Mentions = append(source.Mentions, text.Span{First: first, Last: last})
		}
	}
	slices.SortFunc(source.Mentions, text.ByPlace)
	source.Mentions = slices.Compact(source.Mentions)
	return entity.Know(source), r.checkMentions(source.Mentions)
}

// checkMentions keeps the pair scores, which grow with the square of a window's mentions, as small as a window's own.
func (r *Resolver) checkMentions(mentions []text.Span) error {
	for i := r.window; i < len(mentions); i++ {
		if first := mentions[i-r.window].First; mentions[i].First-first < r.window {
			return fmt.Errorf("more than %d mentions were given for the %[1]d words from word %d on", r.window, first)
		}
	}
	return nil
}
