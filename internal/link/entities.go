package link

import (
	"cmp"
	"maps"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/internal/link/entity"
	"lingmess/internal/model/scoring"
	"lingmess/internal/offsets"
)

// Reason returns the link that put a span into its entity. One to a span that callers never see, or to one over the
// same words, is followed further back.
func (r *Reading) Reason(span int) (Pair, bool) {
	for link := r.Spans[span].Link; link.Antecedent != none; link = r.Spans[link.Antecedent].Link {
		if r.Spans[link.Antecedent].twin {
			if twin := r.linker.Twin(link.Antecedent); twin < span {
				link.Antecedent = twin
			} else {
				continue
			}
		}
		if antecedent := r.Spans[link.Antecedent]; antecedent.inText() && antecedent.Span != r.Spans[span].Span {
			return link, true
		}
	}
	return Pair{}, false
}

// ByWords finds, for each run of words, the one span that stands for it.
//
// The model also keeps spans that cut a word or end on a special token, as the published checkpoints need. The first
// are widened, the second left out. Of spans that then cover the same words, one that is in an entity wins, then a
// whole one, then the likeliest. Spans that are only another reading of a mention are listed too.
func (r *Reading) ByWords() map[offsets.Span]int {
	sizes := make([]int, len(r.Spans))
	for _, span := range r.Spans {
		sizes[span.entity]++
	}
	rank := func(span KeptSpan) (rank int) {
		if !span.twin {
			rank += 4
		}
		if sizes[span.entity] > 1 {
			rank += 2
		}
		if span.whole {
			rank++
		}
		return rank
	}
	chosen := map[offsets.Span]int{}
	for i, span := range r.Spans {
		if !span.inText() {
			continue
		}
		rival, ok := chosen[span.Span]
		if !ok || cmp.Or(rank(span)-rank(r.Spans[rival]), cmp.Compare(span.Score, r.Spans[rival].Score)) > 0 {
			chosen[span.Span] = i
		}
	}
	return chosen
}

// Entities lists each entity's mentions, as indices into Spans. Both are in the order of the text, and no run of words
// comes twice. A mention that is alone is an entity too if the caller knows it, or, with singletons, if it was given or
// is a whole span with a positive f_m.
func (r *Reading) Entities(singletons bool) [][]int {
	mentions := slices.DeleteFunc(slices.Collect(maps.Values(r.ByWords())), func(span int) bool { return r.Spans[span].twin })
	slices.SortFunc(mentions, func(a, b int) int { return offsets.ByPlace(r.Spans[a].Span, r.Spans[b].Span) })
	var entities [][]int
	places := map[int]int{}
	for _, mention := range mentions {
		entity := r.Spans[mention].entity
		if _, ok := places[entity]; !ok {
			places[entity], entities = len(entities), append(entities, nil)
		}
		entities[places[entity]] = append(entities[places[entity]], mention)
	}
	return slices.DeleteFunc(entities, func(entity []int) bool {
		only := r.Spans[entity[0]]
		isKnown := only.identity != 0 && r.linker.Known.IsForced(only.Span)
		return len(entity) == 1 && !isKnown && (!singletons || !only.whole || only.Score <= 0 && !r.linker.Known.Given())
	})
}

// Known returns the known entity, or the speaker, that a span is certain to be. The identity is 0 if there is none.
func (r *Reading) Known(span int) (entity.Named, entity.Identity) {
	if identity := r.Spans[span].identity; identity != 0 {
		return r.linker.Known.Named(identity), identity
	}
	return entity.Named{}, 0
}

// LinksByEntity reports whether the model's links were chosen by entity, and so need not be fastcoref's.
func (r *Reading) LinksByEntity() bool { return r.linker.ByEntity }

// Antecedents shares out the confidence of each of an entity's mentions among those before it, which it gives by their
// places in mentions.
func (r *Reading) Antecedents(mentions []int) [][]entity.Share {
	all, places := make([][]entity.Share, len(mentions)), map[offsets.Span]int{}
	for i, mention := range mentions {
		span, sum := r.Spans[mention], float32(0)
		for _, share := range span.shares {
			if place, ok := places[r.Spans[share.Span].Span]; ok {
				all[i], sum = append(all[i], entity.Share{Span: place, Probability: share.Probability}), sum+share.Probability
			}
		}
		for j := range all[i] { // for the shares that were too small to keep, or went to spans that callers never see
			all[i][j].Probability *= span.Confidence / sum
		}
		if all[i] == nil && i > 0 {
			all[i] = []entity.Share{{Span: i - 1, Probability: span.Confidence}}
		}
		places[span.Span] = i
	}
	return all
}

// Clusters is Entities, in words.
func (r *Reading) Clusters(singletons bool) [][]corpus.Span {
	clusters := [][]corpus.Span{}
	for _, entity := range r.Entities(singletons) {
		cluster := make([]corpus.Span, len(entity))
		for i, mention := range entity {
			cluster[i] = corpus.Span{r.Spans[mention].First, r.Spans[mention].Last}
		}
		clusters = append(clusters, cluster)
	}
	return clusters
}

// EntityType is that of the entity with these spans, or "" for a model without types.
func (r *Reading) EntityType(spans []int) string {
	guesses := make([]scoring.TypeGuess, len(spans))
	for i, span := range spans {
		guesses[i] = r.Spans[span].EntityType
	}
	return scoring.EntityType(guesses)
}
