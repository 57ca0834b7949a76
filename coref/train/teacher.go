package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/distill"
	"lingmess/internal/store"
	"lingmess/internal/store/atomicfile"
	"lingmess/internal/tensor"
)

// taughtFile, in the checkpoint's folder, keeps the teacher's labels. A resumed run needs the very same ones.
const taughtFile = "teacher.jsonl"

func isUnlabelled(doc *corpus.Document) bool { return doc != nil && doc.Clusters == nil }

// teach gives the teacher's labels to the training documents that have none. It leaves the caller's documents alone.
func (t *trainer) teach(ctx context.Context, resuming bool) (err error) {
	if t.Teacher == "" {
		return nil
	}
	unlabelled := slices.DeleteFunc(slices.Clone(t.Train), func(doc *corpus.Document) bool { return !isUnlabelled(doc) })
	if len(unlabelled) == 0 {
		return fmt.Errorf("%w: every training document has labels, so there is nothing for the teacher to label", ErrConfig)
	}
	if resuming {
		if t.taught, err = corpus.ReadAll(filepath.Join(t.checkpointDir(), taughtFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if len(t.taught) != len(unlabelled) {
		for i, doc := range unlabelled {
			unlabelled[i] = new(*doc)
			if err := (*coref.Language)(t.folder.Config.Lexicon()).SplitWords(ctx, unlabelled[i]); err != nil {
				return err
			}
		}
		ask := t.askForClusters
		if t.SoftLabels {
			ask = t.askForProbabilities
		}
		if t.taught, err = ask(ctx, unlabelled); err != nil {
			return fmt.Errorf("teacher: %w", err)
		}
	}
	t.Train = slices.Clone(t.Train)
	rest := t.taught
	for i, doc := range t.Train {
		if isUnlabelled(doc) {
			t.Train[i], rest = rest[0], rest[1:]
		}
	}
	return nil
}

func (t *trainer) askForClusters(ctx context.Context, docs []*corpus.Document) (taught []*corpus.Document, err error) {
	options := []coref.Option{coref.WithDevices(t.Devices), coref.WithThreads(t.Threads), coref.WithDownloadProgress(t.Download)}
	if t.BFloat16 {
		options = append(options, coref.WithPrecision(coref.BFloat16))
	}
	if len(docs) == len(t.Train) || marksSingletons(t.Train) { // Its labels must not contradict the others.
		options = append(options, coref.WithSingletons())
	}
	teacher, err := coref.Load(ctx, t.Teacher, options...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, teacher.Close()) }()

	inputs := make([]coref.Input, len(docs))
	for i, doc := range docs {
		inputs[i] = coref.Input{Words: doc.Tokens, Speakers: doc.Speakers}
	}
	for result, err := range teacher.Stream(ctx, slices.Values(inputs)) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", placeOf(docs[min(len(taught), len(docs)-1)]), err)
		}
		doc := docs[len(taught)]
		taught = append(taught, &corpus.Document{Key: doc.Key, Place: doc.Place, Tokens: doc.Tokens, Speakers: doc.Speakers, Clusters: result.Clusters()})
		if t.Labelled != nil {
			t.Labelled(len(taught), len(docs))
		}
	}
	return taught, nil
}

func (t *trainer) askForProbabilities(ctx context.Context, docs []*corpus.Document) (taught []*corpus.Document, err error) {
	folder, err := store.Open(ctx, t.Teacher, t.Download)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	dtype := tensor.Float32
	if t.BFloat16 {
		dtype = tensor.BFloat16
	}
	teacher, err := distill.NewTeacher(folder, t.devices, t.Threads, dtype)
	if err != nil {
		return nil, err
	}
	defer teacher.Close()
	for some := range slices.Chunk(docs, teacher.Batch()) {
		labelled, err := teacher.Label(ctx, some)
		if err != nil {
			return nil, err
		}
		if taught = append(taught, labelled...); t.Labelled != nil {
			t.Labelled(len(taught), len(docs))
		}
	}
	return taught, nil
}

func (t *trainer) saveTaught() error {
	if t.taught == nil {
		return nil
	}
	return atomicfile.Write(filepath.Join(t.checkpointDir(), taughtFile), func(w io.Writer) error {
		out := corpus.NewWriter(w, corpus.JSONL)
		for _, doc := range t.taught {
			if err := out.Write(doc); err != nil {
				return err
			}
		}
		return nil
	})
}

func placeOf(doc *corpus.Document) string { return cmp.Or(doc.Place, "document "+doc.Key) }
