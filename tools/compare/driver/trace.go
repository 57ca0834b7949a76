package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
)

type document struct {
	Tokens   []string `json:"tokens"`
	Speakers []string `json:"speakers"`
}

// stages are named as in reference.py.
type stages struct {
	IDs           []int32     `json:"input_ids"`
	Hidden        []float32   `json:"hidden"` // [subwords × hidden]
	Spans         [][2]int    `json:"spans"`
	MentionScores []float32   `json:"mention_scores"`
	PairScores    [][]float32 `json:"pair_scores"`
}

// trace also takes a bare encoder, and then stops at the hidden states.
func trace(ctx context.Context, name string) error {
	folder, err := store.Open(ctx, name, store.Watcher{})
	if err != nil {
		return err
	}
	if !folder.Config.HasHead {
		folder.Config.Head.FFNN = 1 // Build draws a head, which goes unused.
	}
	vars := nn.NewVarStore(gotch.CPU)
	defer vars.Destroy()
	m, err := model.ForTraining(folder.Source(), vars, 0)
	if err := errors.Join(err, folder.Close()); err != nil {
		return err
	}
	return answerEach(func(doc document) (out stages, err error) {
		windows, err := folder.Windower().Windows(ctx, doc.Tokens, doc.Speakers, store.DefaultWindow)
		if err != nil {
			return out, err
		}
		if len(windows) != 1 {
			return out, fmt.Errorf("a document has %d windows, and fastcoref reads one", len(windows))
		}
		err = tensor.Run(func(s *tensor.Scope) {
			s.RecordGradients(false)
			hidden := m.Encode(ctx, s, windows, encoder.Pass{})[0]
			out.IDs, out.Hidden = windows[0].IDs, tensor.Values[float32](s, hidden)
			if folder.Config.HasHead {
				out.addScores(s, m.Score(s, model.Mode{}, model.Encoded{Window: windows[0], Hidden: hidden})[0])
			}
		})
		return out, err
	})
}

func (out *stages) addScores(s *tensor.Scope, scored model.Scored) {
	out.MentionScores = tensor.Values[float32](s, scored.Mentions)
	total, k := tensor.Values[float32](s, scored.Total), len(scored.Spans)
	for q, span := range scored.Spans {
		out.Spans = append(out.Spans, [2]int{span.First, span.Last})
		out.PairScores = append(out.PairScores, total[q*k:q*k+q])
	}
}
