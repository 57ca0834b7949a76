package distill

import (
	"maps"
	"math"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/internal/model/scoring"
	"lingmess/internal/offsets"
	"lingmess/internal/text"
)

// Less likely links and spans are left out, which keeps the labels small.
const (
	leastLink    = 0.02
	leastMention = 0.08
)

// scores are a teacher's for one window.
type scores struct {
	window      text.Window
	spans       []offsets.Span      // in subwords
	mentions    []float32           // f_m, or nil if that is no log-odds of being a mention
	pairs       []float32           // F: [spans × spans]
	types       []scoring.TypeGuess // or nil
	temperature float64
}

// labels turns scores into probabilities.
func (w scores) labels() Labels {
	k := len(w.spans)
	all, needed := make(Labels, k), make([]float64, k) // needed is how surely each span is in some link
	for q := range k {
		all[q] = Label{Words: corpus.Span{w.window.Words[w.spans[q].First], w.window.Words[w.spans[q].Last]}, Entity: q}
		if w.types != nil {
			all[q].entityType = w.types[q]
		}
		if !w.whole(q) {
			continue
		}
		byCandidate, best := softmaxWithZero(w.pairs[q*k:][:q], w.temperature)
		byEntity := map[int]float64{}
		for c, p := range byCandidate {
			if p > 1e-5 && w.whole(c) {
				byEntity[all[c].Entity] += p
			}
		}
		for _, entity := range slices.Sorted(maps.Keys(byEntity)) {
			p := byEntity[entity]
			if p >= leastLink {
				all[q].Links = append(all[q].Links, Link{entity, p})
				needed[q], needed[entity] = needed[q]+p, max(needed[entity], p)
			}
			if p > best {
				all[q].Entity, best = entity, p
			}
		}
	}
	for q := range all {
		if all[q].Mention = min(needed[q], 1); w.mentions != nil && w.whole(q) {
			all[q].Mention = 1 / (1 + math.Exp(-float64(w.mentions[q])))
		}
	}
	return keepLikely(all, needed)
}

func (w scores) whole(span int) bool {
	return w.window.IsWhole(w.spans[span].First, w.spans[span].Last)
}

// softmaxWithZero returns the probabilities of the candidates, and that of having no antecedent, which scores 0.
func softmaxWithZero(scores []float32, temperature float64) (candidates []float64, none float64) {
	top := 0.0
	for _, score := range scores {
		top = max(top, float64(score))
	}
	none = math.Exp(-top / temperature)
	candidates, sum := make([]float64, len(scores)), none
	for c, score := range scores {
		candidates[c] = math.Exp((float64(score) - top) / temperature)
		sum += candidates[c]
	}
	for c := range candidates {
		candidates[c] /= sum
	}
	return candidates, none / sum
}

// keepLikely drops the spans that are neither likely mentions nor likely in a link, and numbers the entities anew.
func keepLikely(all Labels, needed []float64) (kept Labels) {
	numbers := map[int]int{}
	for q, span := range all {
		if max(span.Mention, needed[q]) < leastMention {
			continue
		}
		var links []Link
		for _, link := range span.Links {
			if number, ok := numbers[link.Entity]; ok {
				links = append(links, Link{number, link.Probability})
			}
		}
		if _, ok := numbers[span.Entity]; !ok {
			numbers[span.Entity] = len(numbers)
		}
		span.Entity, span.Links = numbers[span.Entity], links
		kept = append(kept, span)
	}
	return kept
}
