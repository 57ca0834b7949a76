// Package entity decides, from a model's scores, which entity each span joins. It needs no tensors.
//
// By default a span joins the entity of its best antecedent, as in the paper. A model may ask for linking by entity,
// which is closer to what its loss teaches: a span joins the entity whose mentions together are likeliest, of those
// that it agrees with. Either way, what the caller knows overrides the scores.
package entity

import (
	"math"
	"slices"

	"lingmess/internal/offsets"
	"lingmess/internal/text"
	"lingmess/internal/text/language"
)

// None is the index of no span.
const None = -1

// A ScoredSpan is one that the model kept.
type ScoredSpan struct {
	offsets.Span         // its words, or text.NoWord at an end that is not the text's
	Score        float32 // f_m
	Whole        bool    // it cuts no word
}

// A Decision says where a span went.
type Decision struct {
	Entity int // the index of the entity's first span
	// Candidate is the place, among the candidates, of its best antecedent in that entity, or None.
	Candidate int
	// Confidence is the probability that its antecedent is in that entity, and Shares are the parts of that which matter.
	Confidence float32
	Shares     []Share
}

// A Share is the probability that one span is the antecedent.
type Share struct {
	Span        int
	Probability float32
}

// A Linker links the spans of one document, in order. Set its fields before the first call.
type Linker struct {
	Words       []string // the document's
	Language    language.Language
	Known       Knowledge
	ByEntity    bool
	Temperature float64 // softmax(scores / Temperature) gives probabilities

	spans    []span
	entities map[int]*facts // those that have been candidates
	known    map[Identity]int
	read     []int    // the spans that have a profile
	options  []option // for the span being linked
}

type span struct {
	ScoredSpan
	entity   int
	identity Identity
	// twin is the span that stands for it: itself, or another reading of the same mention.
	twin    int
	profile *profile
}

// An option is an entity that a span might join.
type option struct {
	entity    int
	candidate int // the place of its best span
	penalty   float64
	odds      float64 // log of its mentions' summed odds against "no antecedent", less the penalty
	// merit, by which it is chosen, is the same for the root of the summed squares. By the plain sum, a large entity
	// gathers so many faint links that it draws in spans which none of its mentions supports.
	merit float64
}

// Add takes the spans of the next window, which are then linked in turn. When linking by entity, it shortens in place
// those whose name began in the sentence before.
func (l *Linker) Add(spans []ScoredSpan) {
	if l.entities == nil {
		l.entities, l.known = map[int]*facts{}, map[Identity]int{}
	}
	l.forget()
	start := len(l.spans)
	for i := range spans {
		s := &spans[i]
		if l.mayShorten(*s) {
			s.First = l.Language.InLastSentence(l.Words, s.Span)
		}
		l.spans = append(l.spans, span{ScoredSpan: *s, entity: len(l.spans), twin: len(l.spans), identity: l.Known.identify(*s, l.Words)})
	}
	l.findTwins(start)
}

func (l *Linker) mayShorten(s ScoredSpan) bool {
	return l.ByEntity && s.First != text.NoWord && !l.Known.IsForced(s.Span) && l.Known.identify(s, l.Words) == 0
}

// Twin returns the span that stands for a span in the results: itself, or a better reading of the same mention.
func (l *Linker) Twin(span int) int { return l.spans[span].twin }

// Identity returns the known entity that a span is certain to be, or 0.
func (l *Linker) Identity(span int) Identity { return l.spans[span].identity }

// Candidates are passed over below these logs of their odds.
const (
	negligible = -16 // against the best, which changes no figure
	faint      = -7  // against the best and against "no antecedent"
)

// Link decides on a span, given its scores against earlier spans. "No antecedent" scores 0, and loses a tie.
func (l *Linker) Link(index int, candidates []int, scores []float32) Decision {
	s := &l.spans[index]
	decision := Decision{Entity: index, Candidate: None}
	if l.isDropped(index) || s.identity == 0 && !l.mayLink(index, scores) {
		return decision
	}
	l.weigh(index, candidates, scores)

	entity, isKnown := l.known[s.identity]
	if isKnown {
		decision.Entity, decision.Confidence = entity, 1
		if at := slices.IndexFunc(l.options, func(o option) bool { return o.entity == entity }); at >= 0 {
			decision.Candidate = l.options[at].candidate
		}
	} else if best, ok := l.choose(scores); ok {
		decision = l.join(index, best, candidates, scores)
	}

	s.entity = decision.Entity
	if s.identity != 0 {
		l.known[s.identity] = s.entity
	}
	if s.entity != index {
		l.absorb(l.factsOf(s.entity), index)
	}
	return decision
}

// mayLink spares the work for the many spans that are far from any link.
func (l *Linker) mayLink(index int, scores []float32) bool {
	if len(scores) == 0 {
		return false
	}
	best := float64(slices.Max(scores))
	return best >= 0 || l.ByEntity && (best/l.Temperature > -4 || l.profileOf(index).Acronym != "")
}

// weigh fills l.options.
func (l *Linker) weigh(index int, candidates []int, scores []float32) {
	l.options = l.options[:0]
	if len(scores) == 0 {
		return
	}
	top := float64(slices.Max(scores))
	least := float32(min(top+negligible*l.Temperature, -1))
	if l.ByEntity && l.profileOf(index).Acronym == "" { // Each option costs more here, and there are no published figures to match.
		least = float32(min(top, 0) + faint*l.Temperature)
	}
	for place, c := range candidates {
		if !(scores[place] > least) || l.isDropped(c) || l.changesPerson(index, c) {
			continue
		}
		odds := math.Exp((float64(scores[place]) - top) / l.Temperature)
		entity := l.factsOf(l.spans[c].entity)
		if entity.weighedFor != index {
			entity.weighedFor, entity.option = index, len(l.options)
			l.options = append(l.options, option{entity: l.spans[c].entity, candidate: place, penalty: l.penalty(index, entity)})
		}
		o := &l.options[entity.option]
		o.odds, o.merit = o.odds+odds, o.merit+odds*odds
		if scores[place] > scores[o.candidate] {
			o.candidate = place
		}
	}
	for i := range l.options {
		o := &l.options[i]
		base := top/l.Temperature - o.penalty
		o.odds, o.merit = base+math.Log(o.odds), base+math.Log(o.merit)/2
	}
}

// choose returns the best option, unless "no antecedent" beats it. A tie goes to the earlier candidate.
func (l *Linker) choose(scores []float32) (best option, ok bool) {
	bestScore := 0.0
	for _, o := range l.options {
		score := o.merit
		if !l.ByEntity {
			score = float64(scores[o.candidate]) - o.penalty
		}
		if score > bestScore || score == bestScore && (!ok || o.candidate < best.candidate) {
			best, bestScore, ok = o, score, true
		}
	}
	return best, ok
}

// join shares the probability out: among the options and "no antecedent", then among the chosen entity's spans.
func (l *Linker) join(index int, chosen option, candidates []int, scores []float32) Decision {
	const leastShare = 0.002
	rivals := math.Exp(-chosen.odds)
	for _, o := range l.options {
		rivals += math.Exp(o.odds - chosen.odds)
	}
	d := Decision{Entity: chosen.entity, Candidate: chosen.candidate, Confidence: float32(1 / rivals)}
	for place, c := range candidates {
		if l.spans[c].entity == chosen.entity && !l.changesPerson(index, c) {
			if p := math.Exp(float64(scores[place])/l.Temperature-chosen.penalty-chosen.odds) / rivals; p >= leastShare {
				d.Shares = append(d.Shares, Share{l.spans[c].twin, float32(p)})
			}
		}
	}
	return d
}
