package model

import (
	"slices"

	"lingmess/internal/model/cues"
	"lingmess/internal/offsets"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
)

// The cue scorer's widths: of a token's or a span's vector, and of the product that says whether a span goes on.
const (
	cueWidth    = 128
	insideWidth = 16
)

// Two spans' similarity is the cosine of vectors of this width, less 1, times this scale.
const (
	SimilarityWidth = 256
	similarityScale = 12
)

// cueScorer adds what package cues knows to the encoder's output, to f_m and to f_a. The paper has no such part.
// No cue has a fixed score: a vector gives one for each class, so "she" and "the firm" weigh distance differently.
type cueScorer struct {
	shapes tensor.Tensor // [shapes, hidden]

	token            tensor.MLP
	fromStart, toEnd *tensor.Linear // a score for each length
	opens, continues *tensor.Linear
	span             tensor.MLP
	pairs            []*tensor.Linear // for each of cues.Pairwise, a score for each class
	similarity       tensor.MLP
}

func newCueScorer(p tensor.Params, c Config) *cueScorer {
	const deviation, epsilon = 0.02, 1e-5
	const rarity = -4 // Few spans are mentions. A head that starts at even odds spends a hundred steps on learning that.
	hidden, lengths, spanWidth := c.Encoder.Hidden, c.Head.MaxSpanLength, c.spanWidth()
	m := &cueScorer{
		shapes: p.New("shapes", tensor.Normal{Deviation: deviation}, text.Shapes, hidden),
		token:  p.MLP("token", hidden, cueWidth, deviation, epsilon),
		fromStart: &tensor.Linear{
			Weight: p.New("from_start.weight", tensor.Normal{}, lengths, cueWidth),
			Bias:   p.New("from_start.bias", tensor.Normal{Mean: rarity}, lengths),
		},
		toEnd:      p.Linear("to_end", cueWidth, lengths, 0),
		opens:      p.Linear("opens", cueWidth, insideWidth, deviation),
		continues:  p.Linear("continues", cueWidth, insideWidth, deviation),
		span:       p.MLP("span", spanWidth, cueWidth, deviation, epsilon),
		similarity: p.MLP("similarity", spanWidth, SimilarityWidth, deviation, epsilon),
	}
	for _, cue := range cues.Pairwise {
		m.pairs = append(m.pairs, p.Linear(cue.Name, cueWidth, cue.Classes, 0))
	}
	return m
}

// headOf returns the first subword of a span's head word.
func headOf(w text.Window, span offsets.Span) int {
	first, last := w.Words[span.First], w.Words[span.Last]
	head := first + w.Lexicon.Head(w.Text[first:last+1])
	return span.First + max(0, slices.Index(w.Words[span.First:span.Last+1], head)) // A word may have no subwords.
}

// addShapes tells hidden, [subwords, hidden], how the words of its windows are written.
func (m *cueScorer) addShapes(s *tensor.Scope, hidden tensor.Tensor, windows ...text.Window) tensor.Tensor {
	shapes, row := make([]int, hidden.Len()), 0
	for _, w := range windows {
		for _, word := range w.Words {
			if word != text.NoWord {
				shapes[row] = int(w.Facts[word].Shape)
			}
			row++
		}
	}
	return s.Residual(s.Rows(m.shapes, shapes), hidden)
}

// mentions returns a term of f_m, [subwords, lengths], for what a span's two ends cannot tell: its length and its inside.
func (m *cueScorer) mentions(s *tensor.Scope, hidden tensor.Tensor, dropout tensor.Dropout) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		n, lengths := hidden.Len(), m.toEnd.Bias.Len()
		x := s.MLP(m.token, hidden, dropout)

		ends := make([]int32, n*lengths)         // [i, w] picks [i+w, w]
		upTo := make([]float32, lengths*lengths) // sums over a span's subwords
		for w := range lengths {
			for i := range n {
				ends[i*lengths+w] = int32(min(i+w, n-1)*lengths + w)
			}
			for v := range w + 1 {
				upTo[v*lengths+w] = 1.0 / insideWidth
			}
		}
		toEnd := s.IndexSelect(s.Reshape(s.Linear(m.toEnd, x), -1), tensor.Of(s, x.Device(), ends))

		goesOn := s.BandProducts(s.Linear(m.opens, x), s.Linear(m.continues, x), lengths)
		inside := s.MatMul(goesOn, tensor.Of(s, x.Device(), upTo, lengths, lengths))
		return s.Add(s.Linear(m.fromStart, x), s.Reshape(toEnd, n, lengths), inside)
	})
}

// windowPairs are the pairs of one window's spans.
type windowPairs struct {
	cues.Pairs
	spans int
}

// antecedents returns a term of f_a: each window's [spans × spans], end to end. described has a row for each span of each
// window, with the hidden states that describe it side by side.
func (m *cueScorer) antecedents(s *tensor.Scope, described tensor.Tensor, dropout tensor.Dropout, windows ...windowPairs) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		spans, pairs := make([]int, len(windows)), 0
		for i, w := range windows {
			spans[i], pairs = w.spans, pairs+w.spans*w.spans
		}
		x, places := s.MLP(m.span, described, dropout), make([]int32, pairs)
		sum := s.Full(x.Device(), x.DType(), 0, pairs)
		for i, cue := range cues.Pairwise {
			fillPlaces(places, cue, windows)
			s.Do(func(s *tensor.Scope) {
				s.AddInto(sum, s.IndexSelect(s.Reshape(s.Linear(m.pairs[i], x), -1), tensor.Of(s, x.Device(), places)))
			})
		}
		return s.Add(sum, m.similarities(s, described, spans))
	})
}

// fillPlaces gives each pair of each window its index into the scores of all spans, [spans × cue.Classes].
func fillPlaces(places []int32, cue cues.Cue, windows []windowPairs) {
	first := 0 // the window's first span
	for _, w := range windows {
		own := places[:w.spans*w.spans]
		clear(own)
		w.Places(cue, own)
		for i := 0; first > 0 && i < len(own); i++ {
			own[i] += int32(first * cue.Classes)
		}
		places, first = places[len(own):], first+w.spans
	}
}

// similarities are laid out as antecedents are. A bilinear form starts near 0, and is slow to learn that like goes with like.
func (m *cueScorer) similarities(s *tensor.Scope, described tensor.Tensor, spans []int) tensor.Tensor {
	vectors := s.MLP(m.similarity, described, tensor.Dropout{}) // They are normalised, so u·u is about their width.
	cosines := s.Scale(productsWithin(s, vectors, spans), 1.0/SimilarityWidth)
	return s.Scale(s.Sub(cosines, s.Full(vectors.Device(), vectors.DType(), 1)), similarityScale)
}

// productsWithin multiplies each row of vectors by each of its own window, which has so many spans.
func productsWithin(s *tensor.Scope, vectors tensor.Tensor, spans []int) tensor.Tensor {
	if device := vectors.Device(); len(spans) > 1 && tensor.LikeGPU(device) {
		return s.EachPair(s.Squares(device, spans), vectors, vectors, (*tensor.Scope).MatMul)
	}
	var products []tensor.Tensor
	for _, u := range s.Split(vectors, 0, spans...) {
		products = append(products, s.Reshape(s.MatMul(u, s.Transpose(u)), u.Len()*u.Len()))
	}
	return s.Cat(0, products...)
}
