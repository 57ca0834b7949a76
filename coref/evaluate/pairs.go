package evaluate

import (
	"slices"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
)

// pairCounts counts, by type, the pairs of mentions that are in one entity.
type pairCounts struct {
	categorizer           *categorize.Categorizer
	key, response, shared [categorize.NumTypes]int
}

// A TypeScore is the score of one type's pairs.
type TypeScore struct {
	Type categorize.Type `json:"type"`
	score.PRF
	// InKey and InResponse count the pairs.
	InKey      int `json:"key_pairs"`
	InResponse int `json:"response_pairs"`
}

// add counts one document.
func (p *pairCounts) add(words []string, key, response [][]corpus.Span) {
	truth := newAnswerKey(key)
	p.each(words, key, func(t categorize.Type, _, _ corpus.Span) { p.key[t]++ })
	p.each(words, response, func(t categorize.Type, c, q corpus.Span) {
		p.response[t]++
		if truth.corefer(c, q) {
			p.shared[t]++
		}
	})
}

// each visits the pairs within each cluster. A span that is repeated counts in the first cluster that has it.
func (p *pairCounts) each(words []string, clusters [][]corpus.Span, visit func(t categorize.Type, c, q corpus.Span)) {
	members := make([][]corpus.Span, len(clusters))
	for span, entity := range newAnswerKey(clusters) {
		members[entity] = append(members[entity], span)
	}
	for _, mentions := range members {
		slices.SortFunc(mentions, func(a, b corpus.Span) int { return slices.Compare(a[:], b[:]) })
		texts := make([][]string, len(mentions))
		for i, span := range mentions {
			texts[i] = words[span[0] : span[1]+1]
		}
		for i, t := range p.categorizer.Pairs(texts) {
			if t != categorize.None {
				visit(t, mentions[i%len(mentions)], mentions[i/len(mentions)])
			}
		}
	}
}

// scores has an entry for each type, in order.
func (p *pairCounts) scores() (scores []TypeScore) {
	for t, shared := range p.shared {
		key, response := p.key[t], p.response[t]
		scores = append(scores, TypeScore{
			Type: categorize.Type(t), InKey: key, InResponse: response,
			PRF: score.PRF{Recall: share(shared, key), Precision: share(shared, response), F1: share(2*shared, key+response)},
		})
	}
	return scores
}

// An answerKey gives each true mention's entity.
type answerKey map[corpus.Span]int

// newAnswerKey puts each span in the first cluster that has it.
func newAnswerKey(clusters [][]corpus.Span) answerKey {
	key := answerKey{}
	for entity, cluster := range slices.Backward(clusters) {
		for _, span := range cluster {
			key[span] = entity
		}
	}
	return key
}

// corefer reports whether two spans are mentions of one entity.
func (k answerKey) corefer(a, b corpus.Span) bool {
	first, okA := k[a]
	second, okB := k[b]
	return okA && okB && first == second
}

// share is 0 where there is nothing to divide by.
func share[T int | float64](part T, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
