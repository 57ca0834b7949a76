package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/sugarme/gotch/ts"

	"lingmess/categorize"
	"lingmess/experts"
	"lingmess/internal/model/cues"
	"lingmess/internal/model/scoring"
	"lingmess/internal/offsets"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
)

// Encoded is a window that is ready to be scored.
type Encoded struct {
	Window     text.Window
	Hidden     tensor.Tensor      // [subwords, hidden]
	Recalled   []scoring.Recalled // candidates for every span
	Forced     []offsets.Span     // kept whatever they score, and however long they are
	OnlyForced bool               // keep no other span
	Dropout    experts.Dropout    // in training
}

// Mode says how to score. The zero value predicts.
type Mode struct {
	Training bool // any span may be kept, so that the model also works where TidySpans is not known
}

// Scored holds one window's scores. The axes named "all" run over the recalled mentions, then the kept spans.
type Scored struct {
	Band  tensor.Tensor     // f_m of every span: [subwords, max span length]
	Spans []offsets.Span    // the kept spans, in order
	Words [][]string        // [all]
	Types []categorize.Type // [all × all]

	Mentions tensor.Tensor // f_m: [all]
	Shared   tensor.Tensor // f_a: [all, all], with [q, c] for c as the antecedent of q
	Expert   tensor.Tensor // f_a^T; no tensor for a model without experts
	Total    tensor.Tensor // F

	MentionValues []float32 // Mentions, on the host
	Temperature   float64   // softmax(F / Temperature) gives probabilities that can be believed
	EntityLinking bool      // the model asks for links to whole entities

	EntityTypes tensor.Tensor // logits: [all, types]; no tensor for a model without them

	heads []int // of the kept spans, for a model with cues
}

// RowsOf lists the subwords whose vectors describe a kept span: its first, its last and, for cues, its head's.
func (w Scored) RowsOf(span int) []int {
	rows := []int{w.Spans[span].First, w.Spans[span].Last}
	if w.heads != nil {
		rows = append(rows, w.heads[span])
	}
	return rows
}

// Sum computes Total again from its parts, for all pairs.
func (w *Scored) Sum(s *tensor.Scope) {
	w.Total = s.Adopt(experts.Sum(s.Lend(w.Mentions), s.Lend(w.Shared), s.Lend(w.Expert)))
}

// Score keeps the best spans of each window, and scores each span against those before it.
// However many windows there are, it waits for a GPU twice: for the kept spans, and for their f_m.
func (m *Model) Score(s *tensor.Scope, mode Mode, windows ...Encoded) []Scored {
	all := make([]Scored, len(windows))
	texts := joinWindows(s, mode, windows, all)
	for _, t := range texts {
		m.scoreMentions(s, t)
	}
	for i, best := range m.prune(s, mode, texts) {
		m.keep(&all[i], windows[i], best)
	}
	bias := m.config.LinkBias
	if mode.Training {
		bias = 0
	}
	for _, t := range texts {
		m.scorePairs(s, t)
		t.handOutPairs(s, bias)
	}
	for i := range all {
		all[i].Temperature, all[i].EntityLinking = cmp.Or(m.config.Temperature, 1), m.config.EntityLinking
	}
	readMentions(s, mode, all)
	return all
}

// scoreMentions fills in the bands.
func (m *Model) scoreMentions(s *tensor.Scope, t *jointText) {
	band := s.Adopt(m.scorer.Mentions(s.Lend(t.hidden), t.dropout))
	if m.cues != nil {
		band = s.Add(band, m.cues.mentions(s, t.hidden, tensor.Dropout(t.dropout).At(-1)))
	}
	t.setBand(s, band)
}

// prune returns each window's best top_lambda × n spans, and any extra ones. The product is taken in float32, as the
// reference does.
func (m *Model) prune(s *tensor.Scope, mode Mode, texts []*jointText) [][]offsets.Span {
	var bands []*ts.Tensor
	var keeps []int
	onlyTidy := m.config.Cues || m.config.TidySpans && !mode.Training
	for _, t := range texts {
		var tidy []bool
		for _, w := range t.windows {
			n := len(w.Window.IDs)
			keep := min(int(float32(m.config.TopLambda)*float32(n))+m.config.ExtraSpans, n)
			if onlyTidy {
				tidy = append(tidy, w.Window.TidySpans(m.config.Head.MaxSpanLength)...)
			}
			if w.OnlyForced {
				keep = 0
			}
			keeps = append(keeps, keep)
		}
		band := t.band
		if onlyTidy {
			band = only(s, tidy, band)
		}
		if floor := m.config.MentionFloor; floor != 0 && !mode.Training {
			band = s.Where(s.Not(s.Below(band, floor)), band, tensor.NegativeInfinity) // NaN stays, to be reported.
		}
		for _, ofWindow := range s.Split(band, 0, t.lengths...) {
			bands = append(bands, s.Lend(ofWindow))
		}
	}
	best, err := experts.PruneEach(bands, keeps)
	tensor.Check(err)
	return best
}

// only gives −∞ to the spans of a band that are not allowed.
func only(s *tensor.Scope, allowed []bool, band tensor.Tensor) tensor.Tensor {
	return s.Where(tensor.Of(s, band.Device(), allowed, band.Shape()...), band, tensor.NegativeInfinity)
}

// keep fills in the kept spans, and what the host knows of them.
func (m *Model) keep(out *Scored, w Encoded, best []offsets.Span) {
	out.Spans = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(best, w.Forced)), offsets.ByPlace))
	for _, r := range w.Recalled {
		out.Words = append(out.Words, r.Words)
	}
	for _, span := range out.Spans {
		out.Words = append(out.Words, w.Window.WordsOf(span.First, span.Last))
		if m.config.Cues {
			out.heads = append(out.heads, headOf(w.Window, span))
		}
	}
	out.Types = m.config.Categorizer.Pairs(out.Words)
	for i := range out.Types[:len(w.Recalled)*len(out.Words)] { // Recalled mentions have their antecedents already.
		out.Types[i] = categorize.None
	}
}

// scorePairs fills in f_m of the kept spans, and the scores of their pairs.
func (m *Model) scorePairs(s *tensor.Scope, t *jointText) {
	hidden, described := t.describeSpans(s)
	candidates := experts.Candidates{Mentions: s.Lend(t.selectMentions(s))}
	for _, rows := range described {
		candidates.Spans = append(candidates.Spans, offsets.Span{First: rows[0], Last: rows[1]})
	}
	t.scorePairs(s, m.scorer, hidden, candidates)
	if len(described) == 0 || m.cues == nil && m.types == nil {
		return
	}
	vectors := s.Reshape(s.Rows(hidden, slices.Concat(described...)), len(described), -1) // [all, span width]
	if m.cues != nil {
		m.addCues(s, t, vectors)
	}
	if m.types != nil {
		logits, start := m.types.classify(s, vectors, tensor.Dropout(t.dropout).At(-3)), 0
		for i := range t.scored {
			t.scored[i].EntityTypes = s.Narrow(logits, 0, start, len(t.scored[i].Words))
			start += len(t.scored[i].Words)
		}
	}
}

// addCues gives the cues' term to the shared scorer and to the experts, since each is also trained to decide alone.
// described holds the vectors of each span, recalled or kept.
func (m *Model) addCues(s *tensor.Scope, t *jointText, described tensor.Tensor) {
	pairs := make([]windowPairs, len(t.windows))
	for i, w := range t.windows {
		var places []offsets.Span
		for _, r := range w.Recalled {
			places = append(places, r.Place)
		}
		for _, span := range t.scored[i].Spans {
			places = append(places, offsets.Span{First: w.Window.Words[span.First], Last: w.Window.Words[span.Last]})
		}
		pairs[i] = windowPairs{cues.NewPairs(w.Window, places, t.scored[i].Types), len(places)}
	}
	t.addToBoth(s, m.cues.antecedents(s, described, tensor.Dropout(t.dropout).At(-2), pairs...))
}

// readMentions fills in MentionValues.
func readMentions(s *tensor.Scope, mode Mode, all []Scored) {
	mentions := make([]tensor.Tensor, len(all))
	for i := range all {
		mentions[i] = s.Detach(all[i].Mentions)
	}
	values := tensor.Values[float32](s, s.Cat(0, mentions...))
	isNaN := func(score float32) bool { return math.IsNaN(float64(score)) }
	if !mode.Training && slices.ContainsFunc(values, isNaN) { // Else no span would link, and nothing would tell.
		tensor.Failf("the model's scores are NaN: its weights are damaged, or too large for this precision")
	}
	for i := range all {
		k := len(all[i].Words)
		all[i].MentionValues, values = values[:k:k], values[k:]
	}
}
