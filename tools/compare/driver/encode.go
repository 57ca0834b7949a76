package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"lingmess/internal/model/encoder"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
)

type encodeRequest struct {
	Int8   bool        `json:"int8"`
	Texts  [][][]int32 `json:"texts"`  // each is a list of segments, and gets a pass of its own
	Hidden bool        `json:"hidden"` // asks for the hidden states
}

type encoded struct {
	Seconds float64   `json:"seconds"`
	Hidden  []float32 `json:"hidden"` // [subwords × hidden]
}

// encode runs a model's encoder alone, built as a resolver builds it.
func encode(ctx context.Context, name string) (err error) {
	folder, err := store.Open(ctx, name, store.Watcher{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	worker, err := tensor.NewWorker(tensor.DefaultCores())
	if err != nil {
		return err
	}
	defer worker.Close()

	builds := map[tensor.DType]*encoder.Encoder{} // They last as long as the process.
	return answerEach(func(r encodeRequest) (out encoded, err error) {
		err = worker.Run(func(s *tensor.Scope) {
			s.RecordGradients(false)
			dtype, config := tensor.Float32, folder.Config.Encoder
			if r.Int8 {
				dtype = tensor.Int8
			}
			if builds[dtype] == nil {
				p := tensor.Params{Scope: s, Frozen: &tensor.Frozen{Device: tensor.CPU, DType: dtype}, Weights: folder.Source().Encoder}
				builds[dtype] = encoder.New(p.Sub(config.Prefix), config)
			}
			start := time.Now()
			for _, segments := range r.Texts {
				lengths := make([]int, len(segments))
				for i, segment := range segments {
					lengths[i] = len(segment)
				}
				s.Do(func(s *tensor.Scope) {
					if hidden := builds[dtype].Forward(ctx, s, slices.Concat(segments...), lengths, encoder.Pass{}); r.Hidden {
						out.Hidden = append(out.Hidden, tensor.Values[float32](s, hidden)...)
					}
				})
			}
			out.Seconds = time.Since(start).Seconds()
		})
		return out, err
	})
}
