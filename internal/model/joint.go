package model

import (
	"slices"

	"github.com/sugarme/gotch/ts"

	"lingmess/categorize"
	"lingmess/experts"
	"lingmess/internal/tensor"
)

// A jointText is windows laid end to end, and scored as one text in which no span is a candidate for another window's.
// So each scorer's weights are read once, and each operation is launched once, however many short texts there are.
type jointText struct {
	windows []Encoded
	scored  []Scored // one for each window, filled in step by step
	lengths []int    // of the windows, in subwords
	dropout experts.Dropout

	hidden tensor.Tensor // [subwords, hidden]
	band   tensor.Tensor // [subwords, max span length]
}

// fullText is the number of subwords and recalled mentions at which a jointText takes no further window. Its work grows
// with the square of that, and most of it is for pairs across windows, which are thrown away.
const fullText = 2048

// joinWindows joins neighbouring windows. In training each stays alone, so that its dropout does not depend on its batch.
func joinWindows(s *tensor.Scope, mode Mode, windows []Encoded, scored []Scored) (texts []*jointText) {
	for len(windows) > 0 {
		t := &jointText{dropout: windows[0].Dropout}
		var hidden []tensor.Tensor
		size := 0
		for _, w := range windows {
			hidden, t.lengths = append(hidden, w.Hidden), append(t.lengths, w.Hidden.Len())
			if size += w.Hidden.Len() + len(w.Recalled); size >= fullText || mode.Training {
				break
			}
		}
		n := len(hidden)
		t.windows, t.scored, t.hidden = windows[:n], scored[:n], s.Cat(0, hidden...)
		texts, windows, scored = append(texts, t), windows[n:], scored[n:]
	}
	return texts
}

// setBand takes f_m of the whole text, rules out the spans that run into the next window, and gives each window its part.
func (t *jointText) setBand(s *tensor.Scope, band tensor.Tensor) {
	if t.band = band; len(t.windows) > 1 {
		width, end := band.Shape()[1], 0
		inWindow := slices.Repeat([]bool{true}, band.Count())
		for _, length := range t.lengths {
			end += length
			for first := end - min(length, width); first < end; first++ {
				clear(inWindow[first*width:][end-first : width])
			}
		}
		t.band = only(s, inWindow, band)
	}
	for i, part := range s.Split(t.band, 0, t.lengths...) {
		t.scored[i].Band = part
	}
}

// selectMentions gives each window f_m of its recalled mentions and kept spans, and returns them all.
func (t *jointText) selectMentions(s *tensor.Scope) tensor.Tensor {
	var spans []experts.Span
	recalled, counts := make([][]float32, len(t.windows)), make([]int, len(t.windows))
	start, width := 0, t.band.Shape()[1]
	for i, w := range t.windows {
		for _, r := range w.Recalled {
			recalled[i] = append(recalled[i], r.Score)
		}
		for _, span := range t.scored[i].Spans { // A forced span that is too long takes f_m from its beginning.
			spans = append(spans, experts.Span{First: start + span.First, Last: start + min(span.Last, span.First+width-1)})
		}
		counts[i], start = len(t.scored[i].Spans), start+t.lengths[i]
	}
	ofKept := s.Split(s.Adopt(experts.Select(s.Lend(t.band), spans)), 0, counts...)
	var all []tensor.Tensor
	for i, ofRecalled := range tensor.OfEach(s, t.band.Device(), recalled...) {
		t.scored[i].Mentions = s.Cat(0, ofRecalled, ofKept[i])
		all = append(all, t.scored[i].Mentions)
	}
	return s.Cat(0, all...)
}

// describeSpans returns the vectors of the recalled mentions and then of the subwords, [rows, hidden], and for each
// recalled mention and kept span the rows that describe it, in the order of [Scored.RowsOf].
func (t *jointText) describeSpans(s *tensor.Scope) (hidden tensor.Tensor, described [][]int) {
	var vectors []float32
	for _, w := range t.windows {
		for _, r := range w.Recalled {
			vectors = append(vectors, r.Hidden...)
		}
	}
	add := func(rows []int, offset int) {
		for i := range rows {
			rows[i] += offset
		}
		described = append(described, rows)
	}
	width := t.hidden.Shape()[1]
	nextRecalled, nextWindow := 0, len(vectors)/width
	for i, w := range t.windows {
		for _, r := range w.Recalled {
			add([]int{0, 1, 2}[:len(r.Hidden)/width], nextRecalled)
			nextRecalled += len(r.Hidden) / width
		}
		for span := range t.scored[i].Spans {
			add(t.scored[i].RowsOf(span), nextWindow)
		}
		nextWindow += t.lengths[i]
	}
	if vectors == nil {
		return t.hidden, described
	}
	return s.Cat(0, tensor.Of(s, t.hidden.Device(), vectors, len(vectors)/width, width), t.hidden), described
}

// diagonalTypes lays the windows' types along the diagonal of [spans × spans], with None elsewhere.
func (t *jointText) diagonalTypes(spans int) []categorize.Type {
	if len(t.scored) == 1 {
		return t.scored[0].Types
	}
	types, start := slices.Repeat([]categorize.Type{categorize.None}, spans*spans), 0
	for _, w := range t.scored {
		k := len(w.Words)
		for q := range k {
			copy(types[(start+q)*spans+start:], w.Types[q*k:(q+1)*k])
		}
		start += k
	}
	return types
}

// setPairs gives each window its square on the diagonal of the whole text's scores.
func (t *jointText) setPairs(s *tensor.Scope, pairs *experts.Scores) {
	start := 0
	for i := range t.scored {
		out, k := &t.scored[i], len(t.scored[i].Words)
		square := func(scores *ts.Tensor) tensor.Tensor {
			return s.Narrow(s.Narrow(s.Borrow(scores, "pair scores"), 0, start, k), 1, start, k)
		}
		out.Shared, out.Total = square(pairs.Shared), square(pairs.Total)
		if pairs.Expert != nil {
			out.Expert = square(pairs.Expert)
		}
		start += k
	}
}
