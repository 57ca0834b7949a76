package evaluate

import (
	"slices"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/text/words"
)

// Documents gives each text in words, with the few mentions that the set labels: first the pronouns with the candidates
// that they refer to, then each other candidate alone.
func (p *Probe) Documents() []*corpus.Document {
	var docs []*corpus.Document
	for _, q := range p.questions {
		places := words.Split(q.text)
		doc := &corpus.Document{Tokens: words.Texts(q.text, places), Sentences: words.Sentences(q.text, places), Clusters: [][]corpus.Span{nil}}
		wordsOf := func(r coref.Range) corpus.Span {
			first := slices.IndexFunc(places, func(w coref.Range) bool { return w.End > r.Start })
			last := first
			for last+1 < len(places) && places[last+1].Start < r.End {
				last++
			}
			return corpus.Span{first, last}
		}
		for _, pronoun := range q.pronouns {
			doc.Clusters[0] = append(doc.Clusters[0], wordsOf(pronoun))
		}
		for _, c := range q.candidates {
			if c.corefers {
				doc.Clusters[0] = append(doc.Clusters[0], wordsOf(c.Range))
			} else {
				doc.Clusters = append(doc.Clusters, []corpus.Span{wordsOf(c.Range)})
			}
		}
		docs = append(docs, doc)
	}
	return docs
}
