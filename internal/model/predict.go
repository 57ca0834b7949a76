package model

import (
	"context"

	"lingmess/internal/model/encoder"
	"lingmess/internal/model/scoring"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
)

// Predict takes windows through the whole network together, and brings their scores to the host.
// The results are valid until s closes, and s records no gradients until then.
func (m *Model) Predict(ctx context.Context, s *tensor.Scope, pass encoder.Pass, requests ...scoring.Request) []scoring.Result {
	s.Infer()
	windows, encoded := make([]text.Window, len(requests)), make([]Encoded, len(requests))
	for i, request := range requests {
		windows[i] = request.Window
	}
	for i, hidden := range m.Encode(ctx, s, windows, pass) {
		request := requests[i]
		encoded[i] = Encoded{
			Window: request.Window, Hidden: hidden, Recalled: request.Recalled,
			Forced: request.Forced, OnlyForced: request.OnlyForced,
		}
	}
	tensor.Check(ctx.Err())
	scored := m.Score(s, Mode{}, encoded...)

	// More is fetched than will be read, so that a batch waits for a GPU once, and not again after each decision.
	results, wanted := make([]scoring.Result, len(requests)), map[*tensor.Fetched]tensor.Tensor{}
	typeLogits := make([]tensor.Fetched, len(requests))
	for i, w := range scored {
		results[i], wanted[&typeLogits[i]] = w.result(s, wanted), w.EntityTypes
		if requests[i].Following > 0 {
			results[i].Hidden = w.hiddenOfSpans(s, wanted, encoded[i].Hidden)
		}
	}
	s.Fetch(wanted)
	for i, w := range scored {
		if typeLogits[i].Defined() && len(w.Spans) > 0 {
			results[i].EntityTypes = guessTypes(typeLogits[i].Rows(s, len(requests[i].Recalled), len(w.Spans)), m.config.EntityTypes)
		}
	}
	return results
}

// result adds its matrices to wanted. They can be read once that is fetched.
func (w Scored) result(s *tensor.Scope, wanted map[*tensor.Fetched]tensor.Tensor) scoring.Result {
	want := func(scores tensor.Tensor) scoring.Matrix {
		if !scores.Defined() {
			return zeros(len(w.Words))
		}
		matrix := &fetchedMatrix{scope: s}
		wanted[&matrix.values] = scores
		return matrix
	}
	return scoring.Result{
		Spans: w.Spans, Words: w.Words, Mentions: w.MentionValues, Types: w.Types,
		Shared: want(w.Shared), Expert: want(w.Expert), Total: want(w.Total),
		Temperature: w.Temperature, EntityLinking: w.EntityLinking,
	}
}

// hiddenOfSpans adds hidden, [subwords, hidden], to wanted, and returns what then reads a kept span's rows of it.
func (w Scored) hiddenOfSpans(s *tensor.Scope, wanted map[*tensor.Fetched]tensor.Tensor, hidden tensor.Tensor) func(int) []float32 {
	var fetched tensor.Fetched
	wanted[&fetched] = hidden
	return func(span int) (vectors []float32) {
		for _, row := range w.RowsOf(span) {
			vectors = append(vectors, fetched.Rows(s, row, 1)...)
		}
		return vectors
	}
}

type fetchedMatrix struct {
	scope  *tensor.Scope
	values tensor.Fetched
}

func (m *fetchedMatrix) Rows(from, n int) []float32   { return m.values.Rows(m.scope, from, n) }
func (m *fetchedMatrix) Pick(columns []int) []float32 { return m.values.Pick(m.scope, columns) }

// zeros is a square matrix of that width.
type zeros int

func (z zeros) Rows(_, n int) []float32 { return make([]float32, n*int(z)) }
func (z zeros) Pick([]int) []float32    { return make([]float32, z) }
