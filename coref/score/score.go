package score

import "lingmess/coref/corpus"

// A PRF is a precision, a recall and their F1, each from 0 to 1.
type PRF struct {
	Recall    float64 `json:"recall"`
	Precision float64 `json:"precision"`
	F1        float64 `json:"f1"`
}

// A Result holds every metric.
type Result struct {
	MUC    PRF `json:"muc"`
	BCubed PRF `json:"bcub"`
	CEAFm  PRF `json:"ceafm"`
	CEAFe  PRF `json:"ceafe"`
	BLANC  PRF `json:"blanc"`
	LEA    PRF `json:"lea"`
	// CoNLL is the mean F1 of MUC, B³ and CEAF-e.
	CoNLL float64 `json:"conll"`
	// Mentions scores the spans alone, whatever their entities.
	Mentions PRF `json:"mentions"`
}

// A Scorer sums the counts of documents. The zero value is ready for use. It is not safe for concurrent use.
type Scorer struct {
	// DropSingletons leaves out the entities of one mention, on both sides.
	DropSingletons bool

	mentions, muc, bCubed, ceafM, ceafE, lea counts
	links, nonLinks                          counts // the two halves of BLANC
}

// Add counts one document, given as the mentions of each entity in the key and in the response.
// They match if their spans are equal.
func (s *Scorer) Add(key, response [][]corpus.Span) {
	s.count(newTable(key, response, s.DropSingletons))
}

// AddAlignment counts one document whose mentions [Align] has matched. It reads only their IDs.
func (s *Scorer) AddAlignment(a Alignment) {
	id := func(m Mention) int { return m.ID }
	s.count(newTable(mapMentions(a.Key, id), mapMentions(a.Response, id), s.DropSingletons))
}

// Merge adds the counts of other, as if its documents had been added to s.
func (s *Scorer) Merge(other *Scorer) {
	s.mentions.add(other.mentions)
	s.muc.add(other.muc)
	s.bCubed.add(other.bCubed)
	s.ceafM.add(other.ceafM)
	s.ceafE.add(other.ceafE)
	s.lea.add(other.lea)
	s.links.add(other.links)
	s.nonLinks.add(other.nonLinks)
}

func (s *Scorer) count(t table) {
	flipped := t.transpose()
	bothWays := func(recall func(table) ratio) counts { return counts{recall(t), recall(flipped)} }
	s.mentions.add(bothWays(mentions))
	s.muc.add(bothWays(muc))
	s.bCubed.add(bothWays(bCubed))
	s.ceafM.add(ceafM(t))
	s.ceafE.add(ceafE(t))
	s.lea.add(bothWays(lea))
	s.links.add(bothWays(links))
	s.nonLinks.add(bothWays(nonLinks))
}

// Result returns the scores of the documents added so far.
func (s *Scorer) Result() Result {
	r := Result{
		MUC: s.muc.prf(), BCubed: s.bCubed.prf(), CEAFm: s.ceafM.prf(), CEAFe: s.ceafE.prf(),
		BLANC: s.blanc(), LEA: s.lea.prf(), Mentions: s.mentions.prf(),
	}
	r.CoNLL = (r.MUC.F1 + r.BCubed.F1 + r.CEAFe.F1) / 3
	return r
}

// blanc is the mean of the scores of links and of non-links, or one of them if the key has none of the other.
func (s *Scorer) blanc() PRF {
	a, b := s.links.prf(), s.nonLinks.prf()
	switch {
	case s.links.recall.total == 0:
		return b
	case s.nonLinks.recall.total == 0:
		return a
	}
	return PRF{Recall: (a.Recall + b.Recall) / 2, Precision: (a.Precision + b.Precision) / 2, F1: (a.F1 + b.F1) / 2}
}

type ratio struct{ found, total float64 }

func (r *ratio) add(other ratio) {
	r.found += other.found
	r.total += other.total
}

func (r *ratio) value() float64 {
	if r.total == 0 {
		return 0
	}
	return r.found / r.total
}

type counts struct{ recall, precision ratio }

func (c *counts) add(other counts) {
	c.recall.add(other.recall)
	c.precision.add(other.precision)
}

func (c *counts) prf() PRF {
	r, p := c.recall.value(), c.precision.value()
	f1 := ratio{2 * r * p, r + p}
	return PRF{Recall: r, Precision: p, F1: f1.value()}
}
