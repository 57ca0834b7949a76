// Package link turns a model's scores into entities, over a document of any length. It runs no network.
//
// Windows are read in order: [Reading.Next] says what to score, and [Reading.Link] takes the scores. A kept span's
// candidates are the earlier spans of its window, and the mentions that a bounded memory carries forward from the
// windows before. Package entity chooses among them.
package link

import (
	"lingmess/categorize"
	"lingmess/internal/link/entity"
	"lingmess/internal/model/scoring"
	"lingmess/internal/offsets"
	"lingmess/internal/text"
	"lingmess/internal/text/language"
)

// none is the index of no span.
const none = entity.None

// A KeptSpan is one that the model kept.
type KeptSpan struct {
	// Span holds the words that it touches, or text.NoWord where it ends on a subword that is not the text's.
	offsets.Span
	Score float32 // f_m
	Link  Pair    // to its antecedent, if that is not negative
	// Confidence is the probability that its antecedent is in the entity that it joined.
	Confidence float32
	EntityType scoring.TypeGuess

	whole    bool // it cuts no word
	twin     bool // another reading of the same mention stands for it
	entity   int  // the index of its entity's first span
	shares   []entity.Share
	identity entity.Identity
}

func (s KeptSpan) inText() bool { return s.First != text.NoWord && s.Last != text.NoWord }

// A Pair is a candidate antecedent of some span, with the parts of its score.
type Pair struct {
	Antecedent              int // an index into Reading.Spans
	Type                    categorize.Type
	Mention, Shared, Expert float32 // f_m of both spans, f_a and f_a^T
}

// A Reading is a document whose spans are linked, a window at a time.
type Reading struct {
	Spans []KeptSpan
	// Keep, if set before reading, chooses the pair scores that stay for [Reading.Candidates].
	Keep Filter

	windows []text.Window // those not yet linked
	linker  entity.Linker
	memory  memory
	rows    []row // one for each span, if Keep is set
	pruned  int   // how many of those Keep has seen
}

// NewReading starts on a document.
func NewReading(windows []text.Window) *Reading { return &Reading{windows: windows} }

// Know tells the reading, before it starts, what the caller knows.
func (r *Reading) Know(known entity.Knowledge) { r.linker.Known = known }

// Next asks for the scores of the first window that is not yet linked. There must be one.
func (r *Reading) Next() scoring.Request {
	w, known := r.windows[0], r.linker.Known
	request := scoring.Request{Window: w, Recalled: r.memory.recalled(), Forced: forcedIn(w, known), OnlyForced: known.Given()}
	if len(r.windows) > 1 {
		request.Following = len(r.windows[1].IDs)
	}
	return request
}

// Link takes the scores that Next asked for. It links the window's spans, and remembers some for the windows to come.
func (r *Reading) Link(scores scoring.Result) {
	w := r.windows[0]
	if r.windows = r.windows[1:]; len(scores.Spans) == 0 {
		return
	}
	indices := r.memory.spans() // maps the scores' axis to r.Spans
	recalled, start := len(indices), len(r.Spans)
	for i := range scores.Spans {
		indices = append(indices, start+i)
	}
	var raised []float32
	if r.linker.Known.Given() {
		raised = append(make([]float32, recalled), raise(scores.Mentions[recalled:])...)
	}

	r.memory.language = language.Of(w.Lexicon)
	r.linker.Words, r.linker.Language = w.Text, r.memory.language
	r.linker.ByEntity, r.linker.Temperature = scores.EntityLinking, scores.Temperature
	r.addSpans(w, scores.Spans, scores.Mentions[recalled:])
	for i, guess := range scores.EntityTypes {
		r.Spans[start+i].EntityType = guess
	}
	r.chooseAntecedents(scores, indices, raised)
	if r.Keep != nil {
		r.addRows(scores, indices)
	}
	if len(r.windows) > 0 {
		r.memory.update(r.Spans, start, scores.Words[recalled:], scores.Hidden)
	}
}

// addSpans takes a window's kept spans, in subwords, with their f_m.
func (r *Reading) addSpans(w text.Window, kept []offsets.Span, scores []float32) {
	spans := make([]entity.ScoredSpan, len(kept))
	for i, span := range kept {
		words := offsets.Span{First: w.Words[span.First], Last: w.Words[span.Last]}
		spans[i] = entity.ScoredSpan{Span: words, Score: scores[i], Whole: w.IsWhole(span.First, span.Last)}
		if spans[i].Whole && span.Last == len(w.IDs)-2 {
			spans[i].Span = uncut(words, r.linker.Known)
		}
	}
	r.linker.Add(spans)
	for _, span := range spans {
		index := len(r.Spans)
		r.Spans = append(r.Spans, KeptSpan{
			Span: span.Span, Score: span.Score, Link: Pair{Antecedent: none},
			whole: span.Whole, twin: r.linker.Twin(index) != index, identity: r.linker.Identity(index),
		})
	}
}

// chooseAntecedents hands F to the linker, some rows at a time. raised is nil, or what was added to each span's f_m.
func (r *Reading) chooseAntecedents(scores scoring.Result, indices []int, raised []float32) {
	const rowsAtOnce = 256
	k, recalled := len(indices), len(indices)-len(scores.Spans)
	places := make([]int, k) // of each span's antecedent
	for from := recalled; from < k; from += rowsAtOnce {
		rows := scores.Total.Rows(from, min(rowsAtOnce, k-from)) // [rows, all]
		for q := from; q < min(from+rowsAtOnce, k); q++ {
			row := rows[(q-from)*k:][:q]
			for c := 0; raised != nil && c < q; c++ {
				row[c] += raised[c] + raised[q]
			}
			span, decision := &r.Spans[indices[q]], r.linker.Link(indices[q], indices[:q], row)
			span.entity, span.Confidence, span.shares = decision.Entity, decision.Confidence, decision.Shares
			if c := decision.Candidate; c != none {
				places[q], span.Link = c, Pair{Antecedent: indices[c], Type: scores.Types[q*k+c], Mention: span.Score + r.Spans[indices[c]].Score}
			}
		}
	}

	shared, expert := scores.Shared.Pick(places), scores.Expert.Pick(places)
	for q := recalled; q < k; q++ {
		if link := &r.Spans[indices[q]].Link; link.Antecedent != none {
			link.Shared, link.Expert = shared[q], expert[q]
		}
	}
}
