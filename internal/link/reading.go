// Package link turns a model's scores into entities, over a document of any length.
//
// Windows are read in order. A kept span's candidates are the earlier spans of its window, and the mentions that a
// bounded memory carries forward from the windows before. Package entity chooses among them.
package link

import (
	"context"
	"slices"

	"lingmess/categorize"
	"lingmess/internal/link/entity"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
)

// none is the index of no span.
const none = entity.None

// A KeptSpan is one that the model kept.
type KeptSpan struct {
	// Span holds the words that it touches, or text.NoWord where it ends on a subword that is not the text's.
	text.Span
	Score float32 // f_m
	Link  Pair    // to its antecedent, if that is not negative
	// Confidence is the probability that its antecedent is in the entity that it joined.
	Confidence float32

	whole    bool // it cuts no word
	twin     bool // another reading of the same mention stands for it
	entity   int  // the index of its entity's first span
	shares   []entity.Share
	identity entity.Identity
}

// A Pair is a candidate antecedent of some span, with the parts of its score.
type Pair struct {
	Antecedent              int // an index into Reading.Spans
	Type                    categorize.Type
	Mention, Shared, Expert float32 // f_m of both spans, f_a and f_a^T
}

// A Reading is a document on its way through a model.
type Reading struct {
	Spans []KeptSpan
	// KeepPairs, set before reading, makes Candidates work. It takes memory in the square of the window, for each window.
	KeepPairs bool
	// Forget switches the memory off, to measure what it is worth.
	Forget bool

	windows []text.Window // those not yet read
	linker  entity.Linker
	memory  memory
	rows    []row // one for each span, if KeepPairs
}

// A row holds one span's scores against its candidates.
type row struct {
	candidates     []int
	types          []categorize.Type
	shared, expert []float32
}

// NewReading starts on a document.
func NewReading(windows []text.Window) *Reading { return &Reading{windows: windows} }

// Know tells the reading, before it starts, what the caller knows.
func (r *Reading) Know(known entity.Knowledge) { r.linker.Known = known }

// Next returns the length of the next window in subwords, or 0 at the end.
func (r *Reading) Next() int {
	if len(r.windows) == 0 {
		return 0
	}
	return len(r.windows[0].IDs)
}

// Unread returns the number of windows left.
func (r *Reading) Unread() int { return len(r.windows) }

// Advance reads the next window of each reading that has one, in one pass of the encoder.
func Advance(ctx context.Context, s *tensor.Scope, m *model.Model, pass encoder.Pass, readings ...*Reading) {
	readings = slices.DeleteFunc(slices.Clone(readings), func(r *Reading) bool { return r.Unread() == 0 })
	if len(readings) == 0 {
		return
	}
	windows := make([]text.Window, len(readings))
	for i, r := range readings {
		windows[i], r.windows = r.windows[0], r.windows[1:]
	}
	s.Do(func(s *tensor.Scope) {
		s.RecordGradients(false)
		var encoded []model.Encoded
		for i, hidden := range m.Encode(ctx, s, windows, pass) {
			known := readings[i].linker.Known
			encoded = append(encoded, model.Encoded{
				Window: windows[i], Hidden: hidden, Recalled: readings[i].memory.recalled(),
				Forced: forcedIn(windows[i], known), OnlyForced: known.Given(),
			})
		}
		tensor.Check(ctx.Err())
		for i, scored := range fetch(s, readings, encoded, m.Score(s, model.Mode{}, encoded...)) {
			tensor.Check(ctx.Err())
			s.Do(func(s *tensor.Scope) { readings[i].read(s, encoded[i], scored) })
		}
	})
}

// fetched is a scored window, with all that its reading needs on the host.
type fetched struct {
	model.Scored
	total, shared, expert tensor.Fetched // [all, all]
	hidden                tensor.Fetched // [subwords, hidden], if the reading remembers
}

// fetch brings more than will be read, so that a batch waits for a GPU once, and not again after each decision.
func fetch(s *tensor.Scope, readings []*Reading, encoded []model.Encoded, scored []model.Scored) []fetched {
	all, wanted := make([]fetched, len(scored)), map[*tensor.Fetched]tensor.Tensor{}
	for i := range all {
		f := &all[i]
		f.Scored = scored[i]
		wanted[&f.total], wanted[&f.shared], wanted[&f.expert] = f.Total, f.Shared, f.Expert
		if readings[i].remembers() {
			wanted[&f.hidden] = encoded[i].Hidden
		}
	}
	s.Fetch(wanted)
	return all
}

// remembers reports whether a later window will recall mentions.
func (r *Reading) remembers() bool { return r.Unread() > 0 && !r.Forget }

func (r *Reading) read(s *tensor.Scope, encoded model.Encoded, scored fetched) {
	w, recalled := encoded.Window, encoded.Recalled
	indices := r.memory.spans() // maps the scores' axis to r.Spans
	if len(scored.Spans) == 0 {
		return
	}
	start, scores := len(r.Spans), scored.MentionValues[len(recalled):]
	var raised []float32
	if r.linker.Known.Given() {
		raised = append(make([]float32, len(recalled)), raise(scores)...)
	}
	spans := make([]entity.Span, len(scores))
	for i, span := range scored.Spans {
		first, last := w.Words[span.First], w.Words[span.Last]
		spans[i] = entity.Span{Span: text.Span{First: first, Last: last}, Score: scores[i], Whole: w.IsWhole(span.First, span.Last)}
		if spans[i].Whole && span.Last == len(w.IDs)-2 {
			spans[i].Span = uncut(spans[i].Span, r.linker.Known)
		}
	}
	r.linker.Words, r.linker.ByEntity, r.linker.Temperature = w.Text, scored.EntityLinking, scored.Temperature
	r.linker.Lexicon = w.Lexicon
	r.linker.Add(spans)
	for i, span := range spans {
		indices = append(indices, start+i)
		r.Spans = append(r.Spans, KeptSpan{
			Span: span.Span, Score: span.Score, Link: Pair{Antecedent: none},
			whole: span.Whole, twin: r.linker.Twin(start+i) != start+i, identity: r.linker.Identity(start + i),
		})
	}
	r.link(s, scored, indices, raised)
	if r.KeepPairs {
		r.keepPairs(s, scored, indices)
	}
	if r.remembers() {
		r.memory.language = w.Lexicon
		r.memory.update(r.Spans, start, scored.Words[len(recalled):], func(i int) (vectors []float32) {
			for _, row := range scored.RowsOf(i) {
				vectors = append(vectors, scored.hidden.Rows(s, row, 1)...)
			}
			return vectors
		})
	}
}

// link hands the scores to the linker, some rows at a time. raised holds what was added to each span's f_m.
func (r *Reading) link(s *tensor.Scope, scored fetched, indices []int, raised []float32) {
	const rowsAtOnce = 256
	k := len(indices)
	places := make([]int, k) // of each span's antecedent
	for from := k - len(scored.Spans); from < k; from += rowsAtOnce {
		rows := scored.total.Rows(s, from, min(rowsAtOnce, k-from)) // [rows, all]
		for q := from; q < min(from+rowsAtOnce, k); q++ {
			scores := rows[(q-from)*k:][:q]
			for c := 0; raised != nil && c < q; c++ {
				scores[c] += raised[c] + raised[q]
			}
			span, decision := &r.Spans[indices[q]], r.linker.Link(indices[q], indices[:q], scores)
			span.entity, span.Confidence, span.shares = decision.Entity, decision.Confidence, decision.Shares
			if c := decision.Candidate; c != none {
				places[q], span.Link = c, Pair{Antecedent: indices[c], Type: scored.Types[q*k+c], Mention: span.Score + r.Spans[indices[c]].Score}
			}
		}
	}

	shared, expert := scored.shared.Pick(s, places), make([]float32, k)
	if scored.expert.Defined() {
		expert = scored.expert.Pick(s, places)
	}
	for q := k - len(scored.Spans); q < k; q++ {
		if link := &r.Spans[indices[q]].Link; link.Antecedent != none {
			link.Shared, link.Expert = shared[q], expert[q]
		}
	}
}

func (r *Reading) keepPairs(s *tensor.Scope, scored fetched, indices []int) {
	k := len(indices)
	shared, expert := scored.shared.Rows(s, 0, k), make([]float32, k*k)
	if scored.expert.Defined() {
		expert = scored.expert.Rows(s, 0, k)
	}
	for q := k - len(scored.Spans); q < k; q++ {
		from, to := q*k, q*k+q
		r.rows = append(r.rows, row{
			indices[:q], slices.Clone(scored.Types[from:to]), slices.Clone(shared[from:to]), slices.Clone(expert[from:to]),
		})
	}
}

// Candidates returns all spans of the text that a span was scored against, in order. It needs KeepPairs.
func (r *Reading) Candidates(span int) []Pair {
	row := r.rows[span]
	var pairs []Pair
	for i, c := range row.candidates {
		if r.Spans[c].inText() {
			pairs = append(pairs, Pair{c, row.types[i], r.Spans[span].Score + r.Spans[c].Score, row.shared[i], row.expert[i]})
		}
	}
	return pairs
}
