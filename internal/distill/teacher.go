package distill

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/coref/corpus"
	"lingmess/internal/concurrent"
	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/model/scoring"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/internal/text"
	"lingmess/parallel"
)

// About this many subwords go through the teacher at once, so that short texts share the reading of its weights.
const (
	cpuPassSubwords = 512
	gpuPassSubwords = 8192
)

// A Teacher is a model, on each of some devices.
type Teacher struct {
	folder   *store.Folder
	replicas *parallel.Replicas[*model.Model]
	pass     encoder.Pass

	threads, passSubwords int
}

// NewTeacher builds a folder's model with its encoder's products in dtype. The folder stays the caller's to close.
func NewTeacher(folder *store.Folder, devices []gotch.Device, threads int, dtype tensor.DType) (*Teacher, error) {
	if err := folder.RequireHead(); err != nil {
		return nil, err
	}
	source := folder.Source()
	source.Config.MentionFloor = 0 // An unlikely mention has its probability too.
	build := func(vars *nn.VarStore) (*model.Model, error) {
		return model.ForInference(source, tensor.DeviceOf(vars.Device()), dtype)
	}
	replicas, err := parallel.NewReplicas(devices, build, parallel.WithThreads(threads))
	t := &Teacher{folder, replicas, encoder.Pass{BFloat16: dtype == tensor.BFloat16}, threads, gpuPassSubwords}
	if slices.Contains(devices, gotch.CPU) {
		t.passSubwords = cpuPassSubwords
	}
	return t, err
}

// Batch is how many documents of the usual length keep the devices busy through a call of Label.
func (t *Teacher) Batch() int { return t.replicas.Len() * t.passSubwords / 8 }

// Close frees the models.
func (t *Teacher) Close() {
	for i := range t.replicas.Len() {
		t.replicas.Model(i).Close()
	}
	t.replicas.Close()
}

// Label returns a labelled copy of each document, which must be in words. As in training, each window stands alone.
func (t *Teacher) Label(ctx context.Context, docs []*corpus.Document) ([]*corpus.Document, error) {
	labels, err := t.labelWords(ctx, docs)
	if err != nil {
		return nil, err
	}
	return concurrent.Map(t.threads, docs, func(i int, doc *corpus.Document) (*corpus.Document, error) { return labels[i].apply(doc) })
}

func (t *Teacher) labelWords(ctx context.Context, docs []*corpus.Document) ([]Labels, error) {
	window, err := t.folder.Config.Window(0)
	if err != nil {
		return nil, err
	}
	byDocument, err := concurrent.Map(t.threads, docs, func(_ int, doc *corpus.Document) ([]text.Window, error) {
		if doc.Speakers != nil && len(doc.Speakers) != len(doc.Tokens) {
			return nil, fmt.Errorf("document %q has %d speakers for %d words", doc.Key, len(doc.Speakers), len(doc.Tokens))
		}
		return t.folder.Windower().Windows(ctx, doc.Tokens, doc.Speakers, window)
	})
	if err != nil {
		return nil, err
	}
	var passes []pass
	for i, windows := range byDocument {
		for _, w := range windows {
			if passes == nil || passes[len(passes)-1].subwords+len(w.IDs) > t.passSubwords {
				passes = append(passes, pass{})
			}
			p := &passes[len(passes)-1]
			p.windows, p.documents, p.subwords = append(p.windows, w), append(p.documents, i), p.subwords+len(w.IDs)
		}
	}
	var taken atomic.Int64
	err = t.replicas.Run(ctx, func(ctx context.Context, _ int, m *model.Model) error {
		return tensor.Run(func(s *tensor.Scope) {
			for i := taken.Add(1) - 1; i < int64(len(passes)); i = taken.Add(1) - 1 {
				s.Do(func(s *tensor.Scope) { passes[i].labels = t.label(ctx, s, m, passes[i].windows) })
			}
		})
	})
	if err != nil {
		return nil, err
	}
	labels := make([]Labels, len(docs))
	for _, p := range passes {
		for i, doc := range p.documents {
			labels[doc] = labels[doc].join(p.labels[i])
		}
	}
	return labels, nil
}

// A pass is some windows, with the document and the labels of each.
type pass struct {
	windows   []text.Window
	documents []int
	labels    []Labels
	subwords  int
}

func (t *Teacher) label(ctx context.Context, s *tensor.Scope, m *model.Model, windows []text.Window) (labels []Labels) {
	requests := make([]scoring.Request, len(windows))
	for i, w := range windows {
		requests[i].Window = w
	}
	for i, result := range m.Predict(ctx, s, t.pass, requests...) {
		w := scores{
			window: windows[i], spans: result.Spans, pairs: result.Total.Rows(0, len(result.Spans)),
			types: result.EntityTypes, temperature: result.Temperature,
		}
		if t.folder.Config.Extensions.Singletons {
			w.mentions = result.Mentions
		}
		labels = append(labels, w.labels())
	}
	return labels
}
