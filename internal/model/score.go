package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/sugarme/gotch/ts"

	"lingmess/categorize"
	"lingmess/experts"
	"lingmess/internal/model/cues"
	"lingmess/internal/pairscore"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
)

// Encoded is a window that is ready to be scored.
type Encoded struct {
	Window     text.Window
	Hidden     tensor.Tensor   // [subwords, hidden]
	Recalled   []Recalled      // candidates for every span
	Forced     []experts.Span  // kept whatever they score, and however long they are
	OnlyForced bool            // keep no other span
	Dropout    experts.Dropout // in training
}

// Recalled is a mention from an earlier window, with all that is needed to score it as an antecedent.
type Recalled struct {
	Hidden []float32 // the encoder's output at each of [Scored.RowsOf]
	Score  float32   // f_m
	Words  []string
	Place  text.Span
}

// Mode says how to score. The zero value predicts.
type Mode struct {
	Training bool // any span may be kept, so that the model also works where TidySpans is not known
}

// Scored holds one window's scores. The axes named "all" run over the recalled mentions, then the kept spans.
type Scored struct {
	Band  tensor.Tensor     // f_m of every span: [subwords, max span length]
	Spans []experts.Span    // the kept spans, in order
	Words [][]string        // [all]
	Types []categorize.Type // [all × all]

	pairscore.Scores           // over all
	MentionValues    []float32 // Mentions, on the host
	Temperature      float64   // softmax(F / Temperature) gives probabilities that can be believed
	EntityLinking    bool      // the model asks for links to whole entities

	heads []int // of the kept spans, for a model with similarity
}

// RowsOf lists the subwords whose vectors describe a kept span: its first, its last and, for similarity, its head's.
func (s Scored) RowsOf(span int) []int {
	rows := []int{s.Spans[span].First, s.Spans[span].Last}
	if s.heads != nil {
		rows = append(rows, s.heads[span])
	}
	return rows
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
	for _, t := range texts {
		m.scorePairs(s, t)
	}
	for i := range all {
		if bias := m.config.LinkBias; bias != 0 && !mode.Training {
			all[i].AddToShared(s, s.Full(all[i].Shared.Device(), tensor.Float32, bias))
		}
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
func (m *Model) prune(s *tensor.Scope, mode Mode, texts []*jointText) [][]experts.Span {
	var bands []*ts.Tensor
	var keeps []int
	onlyTidy := m.config.Cues || m.config.TidySpans && !mode.Training
	for _, t := range texts {
		var tidy []bool
		for _, w := range t.windows {
			n := len(w.Window.IDs)
			keep := min(int(float32(m.config.TopLambda)*float32(n))+m.config.ExtraSpans, n)
			if onlyTidy {
				ofWindow, count := w.Window.TidySpans(m.config.Head.MaxSpanLength)
				tidy, keep = append(tidy, ofWindow...), min(keep, count)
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
func (m *Model) keep(out *Scored, w Encoded, best []experts.Span) {
	out.Spans = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(best, w.Forced)), ByPlace))
	for _, r := range w.Recalled {
		out.Words = append(out.Words, r.Words)
	}
	for _, span := range out.Spans {
		out.Words = append(out.Words, w.Window.WordsOf(span.First, span.Last))
		if m.config.Similarity {
			out.heads = append(out.heads, headOf(w.Window, span))
		}
	}
	out.Types = m.config.Categorizer.Pairs(out.Words)
	for i := range out.Types[:len(w.Recalled)*len(out.Words)] { // Recalled mentions have their antecedents already.
		out.Types[i] = categorize.None
	}
}

// ByPlace orders spans by their first subword, then their last.
func ByPlace(a, b experts.Span) int { return cmp.Or(a.First-b.First, a.Last-b.Last) }

// scorePairs fills in f_m of the kept spans, and the scores of their pairs.
func (m *Model) scorePairs(s *tensor.Scope, t *jointText) {
	hidden, described := t.describeSpans(s)
	candidates := experts.Candidates{Mentions: s.Lend(t.selectMentions(s)), Types: t.diagonalTypes(len(described))}
	for _, rows := range described {
		candidates.Spans = append(candidates.Spans, experts.Span{First: rows[0], Last: rows[1]})
	}
	pairs, err := m.scorer.Pairs(s.Lend(hidden), candidates, t.dropout)
	tensor.Check(err)
	defer pairs.Drop()
	t.setPairs(s, pairs)
	if m.cues != nil && len(described) > 0 {
		m.addCues(s, t, s.Reshape(s.Rows(hidden, slices.Concat(described...)), len(described), -1))
	}
}

// addCues gives the cues' term to the shared scorer and to the experts, since each is also trained to decide alone.
// described holds the vectors of each span, recalled or kept.
func (m *Model) addCues(s *tensor.Scope, t *jointText, described tensor.Tensor) {
	pairs, sizes := make([]windowPairs, len(t.windows)), make([]int, len(t.windows))
	for i, w := range t.windows {
		var places []text.Span
		for _, r := range w.Recalled {
			places = append(places, r.Place)
		}
		for _, span := range t.scored[i].Spans {
			places = append(places, text.Span{First: w.Window.Words[span.First], Last: w.Window.Words[span.Last]})
		}
		k := len(places)
		pairs[i], sizes[i] = windowPairs{cues.NewPairs(w.Window, places, t.scored[i].Types), k}, k*k
	}
	terms := m.cues.antecedents(s, described, tensor.Dropout(t.dropout).At(-2), pairs...)
	for i, term := range s.Split(terms, 0, sizes...) {
		term = s.Reshape(term, pairs[i].spans, pairs[i].spans)
		t.scored[i].AddToShared(s, term)
		t.scored[i].AddToExpert(s, term)
	}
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
