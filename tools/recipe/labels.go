package main

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/sugarme/gotch"

	"lingmess/coref/corpus"
	"lingmess/internal/distill"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
)

// A labelLine holds the teacher's labels of an excerpt, without its text.
type labelLine struct {
	Excerpt       string          `json:"excerpt"`
	Probabilities json.RawMessage `json:"probabilities"`
}

// label has a teacher label the first of the texts, up to a number of words. It writes gzipped JSON Lines as it goes.
func label(ctx context.Context, texts []*corpus.Document, teacherName string, words int, out io.Writer) (err error) {
	folder, err := store.Open(ctx, teacherName, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	devices, dtype := slices.Repeat([]gotch.Device{gotch.CPU}, min(runtime.NumCPU(), 4)), tensor.Int8
	if tensor.GPUs() > 0 {
		devices, dtype = []gotch.Device{gotch.CudaBuilder(0)}, tensor.BFloat16
	}
	teacher, err := distill.NewTeacher(folder, devices, 0, dtype)
	if err != nil {
		return err
	}
	defer teacher.Close()

	zipped, done := gzip.NewWriter(out), 0
	defer func() { err = errors.Join(err, zipped.Close()) }()
	for some := range slices.Chunk(texts, 200) {
		labelled, err := teacher.Label(ctx, some)
		if err != nil {
			return err
		}
		for _, doc := range labelled {
			if err := json.NewEncoder(zipped).Encode(labelLine{doc.Key, doc.Fields[distill.Field]}); err != nil {
				return err
			}
			if done += len(doc.Tokens); done >= words {
				return nil
			}
		}
		fmt.Printf("labelled %d of %d words\n", done, words)
	}
	return nil
}

// readLabelled joins the labels in a file with their texts.
func readLabelled(path string, texts []*corpus.Document) (docs []*corpus.Document, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	byKey := map[string]*corpus.Document{}
	for _, doc := range texts {
		if other := byKey[doc.Key]; other != nil && !slices.Equal(other.Tokens, doc.Tokens) {
			return nil, fmt.Errorf("two excerpts are called %q", doc.Key)
		}
		byKey[doc.Key] = doc
	}
	for decoder := json.NewDecoder(unzipped); decoder.More(); {
		var line labelLine
		var labels distill.Labels
		if err := errors.Join(decoder.Decode(&line), json.Unmarshal(line.Probabilities, &labels)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(docs)+1, err)
		}
		if byKey[line.Excerpt] == nil {
			return nil, fmt.Errorf("%s:%d: the texts have no excerpt %q: they, or their words, have changed", path, len(docs)+1, line.Excerpt)
		}
		doc, err := labels.Apply(byKey[line.Excerpt])
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, nil
}
