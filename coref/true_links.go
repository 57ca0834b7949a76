package coref

import (
	"lingmess/coref/corpus"
	"lingmess/internal/link"
	"lingmess/internal/offsets"
)

// trueAntecedents keeps the scores of a document's labelled links. It counts the labelled mentions in the words of the
// prose, to which markup may have added full stops.
func trueAntecedents(doc *corpus.Document, v view) link.Filter {
	var places []int // of each of the document's words
	for i, word := range v.Words {
		if place := v.sourceRange(word); v.prose.IsSource() || place.Start < place.End {
			places = append(places, i)
		}
	}
	clusters := make([][]offsets.Span, len(doc.Clusters))
	for entity, cluster := range doc.Clusters {
		for _, span := range cluster {
			if 0 <= span[0] && span[0] <= span[1] && span[1] < len(places) {
				clusters[entity] = append(clusters[entity], offsets.Span{First: places[span[0]], Last: places[span[1]]})
			}
		}
	}
	return link.TrueAntecedents(clusters)
}

// allCandidates returns those of each span that has any.
func (e *Explanation) allCandidates() map[Range][]Link {
	links := map[Range][]Link{}
	for span := range e.spans {
		if candidates, _ := e.Candidates(span); len(candidates) > 0 {
			links[span] = candidates
		}
	}
	return links
}
