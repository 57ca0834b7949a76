package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/sugarme/gotch"

	"lingmess/coref/corpus"
	_ "lingmess/coref/large" // for the teacher "large"
	"lingmess/internal/distill"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
)

// label has a teacher label documents with its probabilities. A partial one keeps its own labels among them.
func label(ctx context.Context, docs []*corpus.Document, teacherName string) (labelled []*corpus.Document, err error) {
	folder, err := store.Open(ctx, teacherName, store.Watcher{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	device, dtype := gotch.CPU, tensor.Int8
	if tensor.GPUs() > 0 {
		device, dtype = gotch.CudaBuilder(0), tensor.BFloat16
	}
	teacher, err := distill.NewTeacher(folder, slices.Repeat([]gotch.Device{device}, min(runtime.NumCPU(), 8)), 0, dtype)
	if err != nil {
		return nil, err
	}
	defer teacher.Close()

	for some := range slices.Chunk(docs, teacher.Batch()) {
		taught, err := teacher.Label(ctx, some)
		if err != nil {
			return nil, err
		}
		for i, doc := range some {
			if doc.Clusters != nil {
				taught[i] = distill.Around(doc, taught[i])
			}
		}
		labelled = append(labelled, taught...)
		fmt.Printf("labelled %d of %d documents\n", len(labelled), len(docs))
	}
	return labelled, nil
}
