package model

import (
	"slices"

	"lingmess/experts"
	"lingmess/internal/offsets"
	"lingmess/internal/tensor"
)

// A jointText is windows laid end to end, and scored as one text in which no span is a candidate for another window's.
// So each scorer's weights are read once, and each operation is launched once, however many short texts there are.
type jointText struct {
	windows []Encoded
	scored  []Scored // one for each window, filled in step by step
	lengths []int    // of the windows, in subwords
	dropout experts.Dropout
	// whole says that the text is a GPU's whole batch. Only the pairs within its windows are then scored.
	whole bool

	hidden tensor.Tensor // [subwords, hidden]
	band   tensor.Tensor // [subwords, max span length]
	pairs  []pairScores  // each window's [all, all] or, if whole, one vector with them all
}

// fullText is the number of subwords and recalled mentions at which a jointText that is not whole takes no further
// window. Its work grows with the square of that, and most of it is for pairs across windows, which are thrown away.
// A gradient needs that work twice more, and its memory kept.
const fullText, fullTrainingText = 2048, 384

// joinWindows joins neighbouring windows. One with dropout stays alone, so that its masks do not depend on its batch.
func joinWindows(s *tensor.Scope, mode Mode, windows []Encoded, scored []Scored) (texts []*jointText) {
	full := fullText
	if mode.Training {
		full = fullTrainingText
	}
	for len(windows) > 0 {
		t := &jointText{dropout: windows[0].Dropout}
		t.whole = t.dropout.Rate == 0 && tensor.LikeGPU(windows[0].Hidden.Device())
		var hidden []tensor.Tensor
		size := 0
		for _, w := range windows {
			hidden, t.lengths = append(hidden, w.Hidden), append(t.lengths, w.Hidden.Len())
			if size += w.Hidden.Len() + len(w.Recalled); !t.whole && size >= full || w.Dropout.Rate > 0 {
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
	var spans []offsets.Span
	recalled, counts := make([][]float32, len(t.windows)), make([]int, len(t.windows))
	start, width := 0, t.band.Shape()[1]
	for i, w := range t.windows {
		for _, r := range w.Recalled {
			recalled[i] = append(recalled[i], r.Score)
		}
		for _, span := range t.scored[i].Spans { // A forced span that is too long takes f_m from its beginning.
			spans = append(spans, offsets.Span{First: start + span.First, Last: start + min(span.Last, span.First+width-1)})
		}
		counts[i], start = len(t.scored[i].Spans), start+t.lengths[i]
	}
	ofKept := s.Split(s.Adopt(experts.Select(s.Lend(t.band), spans)), 0, counts...)
	var parts []tensor.Tensor
	for i, ofRecalled := range tensor.OfEach(s, t.band.Device(), recalled...) {
		parts = append(parts, ofRecalled, ofKept[i])
	}
	all := s.Cat(0, parts...)
	for i, mentions := range s.Split(all, 0, t.counts()...) {
		t.scored[i].Mentions = mentions
	}
	return all
}

// counts has the number of each window's recalled mentions and kept spans.
func (t *jointText) counts() []int {
	counts := make([]int, len(t.scored))
	for i, w := range t.scored {
		counts[i] = len(w.Words)
	}
	return counts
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
