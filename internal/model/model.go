// Package model assembles the network, and reads and writes its folders. Training and prediction both run it:
//
//	words → windows of subwords → encoder → mention scores → kept spans → pair types → pair scores
package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sugarme/gotch/nn"

	"lingmess/categorize"
	"lingmess/experts"
	"lingmess/internal/encoder"
	"lingmess/internal/tensor"
)

// A Model is the network on one device. Its parameters belong to the store that it was built in.
type Model struct {
	config      Config
	encoder     *encoder.Encoder
	scorer      *experts.Scorer
	categorizer *categorize.Categorizer
}

// Build loads the folder's weights into store. For a bare encoder it draws a head of f.Config's sizes from seed.
func (f *Folder) Build(store *nn.VarStore, seed uint64) (*Model, error) {
	c := f.Config
	m := &Model{config: c, categorizer: f.categorizer}
	err := tensor.Run(func(s *tensor.Scope) {
		params := tensor.Params{Scope: s, Path: store.Root(), Weights: encoderWeights{f.Weights, c.Encoder.ModelType + "."}}
		m.encoder = encoder.New(params.Sub(c.Encoder.ModelType), c.Encoder)

		head := experts.Config{
			Hidden: c.Encoder.Hidden, FFNN: c.Head.FFNN, MaxSpanLength: c.Head.MaxSpanLength,
			LayerNormEps: c.Encoder.LayerNormEps, Experts: c.Experts,
		}
		var err error
		if c.HasHead {
			m.scorer, err = experts.Load(store.Root(), head, f.Weights)
		} else {
			m.scorer, err = experts.New(store.Root(), head, seed)
		}
		tensor.Check(err)
	})
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", f.Name, err)
	}
	return m, nil
}

// InEncoder reports whether a parameter is the encoder's, and not the head's.
func (c Config) InEncoder(parameter string) bool {
	return strings.HasPrefix(parameter, c.Encoder.ModelType+".")
}

// Freeze converts the encoder's dense layers for fast products of a type. Such a model only predicts, and must be closed.
func (m *Model) Freeze(s *tensor.Scope, dtype tensor.DType) {
	for _, linear := range m.encoder.Linears() {
		s.Freeze(linear, dtype)
	}
}

// Close frees what Freeze made.
func (m *Model) Close() {
	for _, linear := range m.encoder.Linears() {
		linear.Close()
	}
}

// Encode returns each window's hidden states, [subwords, hidden], from one pass over them all.
func (m *Model) Encode(ctx context.Context, s *tensor.Scope, windows []Window, pass encoder.Pass) []tensor.Tensor {
	var ids []int32
	var segments, lengths []int
	for _, w := range windows {
		ids, lengths = append(ids, w.IDs...), append(lengths, len(w.IDs))
		segment := m.config.Head.MaxSegment
		if m.config.readsWhole() {
			segment = len(w.IDs)
		}
		for part := range slices.Chunk(w.IDs, segment) {
			segments = append(segments, len(part))
		}
	}
	return s.Split(m.encoder.Forward(ctx, s, ids, segments, pass), 0, lengths...)
}

// Recalled is a mention from an earlier window, with all that is needed to score it as an antecedent.
type Recalled struct {
	Hidden []float32 // the encoder's output at its first subword, then at its last
	Score  float32   // f_m
	Words  []string
}

// Extras are what a window is scored with, beyond its own best spans.
type Extras struct {
	Recalled []Recalled     // candidates for every span
	Spans    []experts.Span // kept whatever they score
	Dropout  experts.Dropout
	Training bool // any span may be kept, so that the model also works where TidySpans is not known
}

// Scored holds one window's scores. The axes named "all" run over the recalled mentions, then the kept spans.
type Scored struct {
	Band  tensor.Tensor     // f_m of every span: [subwords, max span length]
	Spans []experts.Span    // the kept spans, in order
	Words [][]string        // [all]
	Types []categorize.Type // [all × all]

	Mentions              tensor.Tensor // f_m: [all]
	Shared, Expert, Total tensor.Tensor // f_a, f_a^T (none without experts) and F: [all, all]
}

// Score keeps the best spans of a window, and scores each against those before it.
func (m *Model) Score(s *tensor.Scope, w Window, hidden tensor.Tensor, extras Extras) Scored {
	var out Scored
	out.Band = s.Adopt(m.scorer.Mentions(s.Lend(hidden), extras.Dropout))
	out.Spans = append(m.prune(s, w, out.Band, extras.Training), extras.Spans...)
	slices.SortFunc(out.Spans, func(a, b experts.Span) int { return cmp.Or(a.First-b.First, a.Last-b.Last) })
	out.Spans = slices.Compact(out.Spans)
	out.Mentions = s.Adopt(experts.Select(s.Lend(out.Band), out.Spans))

	spans := out.Spans
	if len(extras.Recalled) > 0 {
		hidden, spans, out.Mentions = prepend(s, extras.Recalled, hidden, spans, out.Mentions)
	}
	for _, r := range extras.Recalled {
		out.Words = append(out.Words, r.Words)
	}
	for _, span := range out.Spans {
		out.Words = append(out.Words, w.wordsOf(span.First, span.Last))
	}
	out.Types = m.categorizer.Pairs(out.Words)
	for i := range out.Types[:len(extras.Recalled)*len(spans)] { // Recalled mentions have their antecedents already.
		out.Types[i] = categorize.None
	}

	candidates := experts.Candidates{Spans: spans, Mentions: s.Lend(out.Mentions), Types: out.Types}
	pairs, err := m.scorer.Pairs(s.Lend(hidden), candidates, extras.Dropout)
	tensor.Check(err)
	defer pairs.Drop()
	out.Shared, out.Total = s.Borrow(pairs.Shared, "f_a"), s.Borrow(pairs.Total, "F")
	if pairs.Expert != nil {
		out.Expert = s.Borrow(pairs.Expert, "f_a^t")
	}
	return out
}

// prune keeps the best top_lambda × n spans. The product is taken in float32, as the reference does.
func (m *Model) prune(s *tensor.Scope, w Window, band tensor.Tensor, training bool) []experts.Span {
	keep := int(float32(m.config.Head.TopLambda) * float32(len(w.IDs)))
	if m.config.Own.TidySpans && !training {
		tidy, count := w.tidySpans(m.config.Head.MaxSpanLength)
		band, keep = s.Where(tensor.Of(s, band.Device(), tidy, band.Shape()...), band, tensor.NegativeInfinity), min(keep, count)
	}
	best, err := experts.Prune(s.Lend(band), keep)
	tensor.Check(err)
	return best
}

// prepend puts recalled mentions in front of a window's spans, each as a span over two more rows of hidden.
func prepend(s *tensor.Scope, recalled []Recalled, hidden tensor.Tensor, spans []experts.Span, scores tensor.Tensor,
) (tensor.Tensor, []experts.Span, tensor.Tensor) {
	var rows, earlierScores []float32
	var all []experts.Span
	for i, r := range recalled {
		rows, earlierScores = append(rows, r.Hidden...), append(earlierScores, r.Score)
		all = append(all, experts.Span{First: hidden.Len() + 2*i, Last: hidden.Len() + 2*i + 1})
	}
	device := hidden.Device()
	return s.Cat(0, hidden, tensor.Of(s, device, rows, 2*len(recalled), hidden.Shape()[1])),
		append(all, spans...),
		s.Cat(0, tensor.Of(s, device, earlierScores), scores)
}
