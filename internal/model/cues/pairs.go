package cues

import (
	"slices"

	"lingmess/categorize"
	"lingmess/internal/offsets"
	"lingmess/internal/text"
	"lingmess/internal/text/lexicon"
)

// A Cue sorts the pairs of a candidate c and a later span q into classes.
type Cue struct {
	Name    string
	Classes int
	// OfCandidate says that c's vector, not q's, gives the score of each class.
	OfCandidate bool

	class func(c, q *phrase, t categorize.Type) int32
}

// Pairwise lists the cues of a pair.
var Pairwise = []Cue{
	{Name: "words_apart", Classes: 3 * gaps, class: wordsApart},
	{Name: "sentences_apart", Classes: 3 * sentenceGaps, class: sentencesApart},
	{Name: "salience", Classes: 3 * sentenceGaps, OfCandidate: true, class: sentencesApart},
	{Name: "wording", Classes: 4 * numWordings, class: wording},
	{Name: "voice", Classes: 2 * numVoices * lexicon.NumPersons, class: voice},
}

// Pairs are the spans of one document that are scored against each other.
type Pairs struct {
	phrases []phrase
	types   []categorize.Type
}

// NewPairs takes a window for its document's words, facts and lexicon, and spans in order with their types, [spans × spans].
func NewPairs(w text.Window, spans []offsets.Span, types []categorize.Type) Pairs {
	p, numbers := Pairs{types: types}, numbering{}
	for _, span := range spans {
		p.phrases = append(p.phrases, newPhrase(w, span, numbers))
	}
	return p
}

// Places fills places, [spans × spans], with each pair's index into a table of scores, [spans × cue.Classes].
// It leaves alone the places where c is no candidate of q.
func (p Pairs) Places(cue Cue, places []int32) {
	k := len(p.phrases)
	for q := range k {
		for c, t := range p.types[q*k:][:q] {
			if t == categorize.None {
				continue
			}
			row := q
			if cue.OfCandidate {
				row = c
			}
			places[q*k+c] = int32(row*cue.Classes) + cue.class(&p.phrases[c], &p.phrases[q], t)
		}
	}
}

// The least distance of each class but the first. Spans that overlap are 0 or fewer words apart.
var (
	gapSteps      = [...]int32{1, 2, 3, 5, 8, 12, 17, 24, 34, 50, 75, 120, 200, 400}
	sentenceSteps = [...]int32{1, 2, 3, 5, 9}
)

const gaps, sentenceGaps = len(gapSteps) + 1, len(sentenceSteps) + 1

func stepOf(steps []int32, distance int32) int32 {
	i := len(steps)
	for i > 0 && distance < steps[i-1] { // From the end, since most pairs are far apart.
		i--
	}
	return int32(i)
}

// kindOf tells apart the types for which distance means something different.
func kindOf(t categorize.Type) int32 {
	switch t {
	case categorize.PronounsCompatible, categorize.PronounsIncompatible:
		return 0
	case categorize.Match, categorize.Contains:
		return 1
	default:
		return 2
	}
}

func wordsApart(c, q *phrase, t categorize.Type) int32 {
	return 3*stepOf(gapSteps[:], q.first-c.last) + kindOf(t)
}

func sentencesApart(c, q *phrase, t categorize.Type) int32 {
	return 3*stepOf(sentenceSteps[:], q.Sentence-c.Sentence) + kindOf(t)
}

// How the words of two spans are related.
const (
	unrelated = iota
	nested
	onePronoun
	compatiblePronouns
	incompatiblePronouns
	sameText
	sameContent
	shortened  // "the old house", "the house"
	lengthened // "Byrne", "Ada Byrne"
	sameHead   // "the old house", "the new house"
	headInCandidate
	headOfCandidate
	acronym
	sameStem
	numWordings
)

func wording(c, q *phrase, t categorize.Type) int32 {
	return 4*relate(c, q, t) + 2*bit(c.name) + bit(q.name)
}

func relate(c, q *phrase, t categorize.Type) int32 {
	switch {
	case t == categorize.EntityPronoun:
		return onePronoun
	case t == categorize.PronounsCompatible:
		return compatiblePronouns
	case t == categorize.PronounsIncompatible:
		return incompatiblePronouns
	case q.first <= c.last:
		return nested
	case c.text == q.text:
		return sameText
	case t == categorize.Match:
		return sameContent
	case c.head == q.head && t != categorize.Contains:
		return sameHead
	case c.head == q.head && len(q.words) < len(c.words):
		return shortened
	case c.head == q.head:
		return lengthened
	case c.initials == q.head || q.initials == c.head:
		return acronym
	case slices.Contains(c.words, q.head):
		return headInCandidate
	case slices.Contains(q.words, c.head):
		return headOfCandidate
	case c.stem == q.stem:
		return sameStem
	default:
		return unrelated
	}
}

// Where two spans stand, with respect to quotation marks.
const (
	narration = iota
	fromQuotation
	intoQuotation
	sameQuotation // Then one, two, and more quotations apart.
	numVoices     = sameQuotation + 4
)

func voice(c, q *phrase, _ categorize.Type) int32 {
	v := int32(narration)
	switch {
	case c.Quotation > 0 && q.Quotation > 0:
		v = sameQuotation + min(max(q.Quotation-c.Quotation, 0), 3)
	case c.Quotation > 0:
		v = fromQuotation
	case q.Quotation > 0:
		v = intoQuotation
	}
	return (2*v+bit(c.Speaker != q.Speaker))*lexicon.NumPersons + int32(c.person)
}

func bit(set bool) int32 {
	if set {
		return 1
	}
	return 0
}
