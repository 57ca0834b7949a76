package train

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/internal/locate"
	"lingmess/internal/distill"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
)

// These files, in the checkpoint's folder, keep the labels that models gave. A resumed run needs the very same ones.
const (
	taughtFile = "teacher.jsonl"
	filledFile = "filled-in.jsonl"
)

func isUnlabelled(doc *corpus.Document) bool { return doc.Clusters == nil }

// A labeller returns a labelled copy of each document.
type labeller func(ctx context.Context, docs []*corpus.Document) ([]*corpus.Document, error)

// teach gives the teacher's labels to the training documents that have none.
func (t *trainer) teach(ctx context.Context, resuming bool) error {
	switch {
	case t.Teacher == "":
		return nil
	case !slices.ContainsFunc(t.Train, isUnlabelled):
		return fmt.Errorf("%w: every training document has labels, so there is nothing for the teacher to label", ErrConfig)
	}
	return t.relabel(ctx, resuming, taughtFile, isUnlabelled, t.askTeacher)
}

// relabel replaces the chosen training documents with labelled copies. It leaves the caller's documents alone.
func (t *trainer) relabel(ctx context.Context, resuming bool, file string, chosen func(*corpus.Document) bool, label labeller) (err error) {
	docs := slices.DeleteFunc(slices.Clone(t.Train), func(doc *corpus.Document) bool { return !chosen(doc) })
	var labelled []*corpus.Document
	if resuming {
		if labelled, err = corpus.ReadAll(filepath.Join(t.checkpointDir(), file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if len(labelled) != len(docs) {
		if labelled, err = label(ctx, docs); err != nil {
			return err
		}
	}
	t.Train, t.labelled[file] = slices.Clone(t.Train), labelled
	for i, doc := range t.Train {
		if chosen(doc) {
			t.Train[i], labelled = labelled[0], labelled[1:]
		}
	}
	return nil
}

func (t *trainer) askTeacher(ctx context.Context, docs []*corpus.Document) (taught []*corpus.Document, err error) {
	for i, doc := range docs {
		docs[i] = new(*doc)
		if err := (*coref.Language)(t.folder.Config.Lexicon()).SplitWords(ctx, docs[i]); err != nil {
			return nil, err
		}
	}
	ask := t.askForClusters
	if t.SoftLabels {
		ask = t.askForProbabilities
	}
	if taught, err = ask(ctx, docs); err != nil {
		return nil, fmt.Errorf("teacher: %w", err)
	}
	return taught, nil
}

func (t *trainer) askForClusters(ctx context.Context, docs []*corpus.Document) (taught []*corpus.Document, err error) {
	options := []coref.Option{coref.WithDevices(t.Devices), coref.WithThreads(t.Threads), coref.WithDownloadProgress(t.Download), coref.WithLogger(t.Logger)}
	if t.BFloat16 {
		options = append(options, coref.WithPrecision(coref.BFloat16))
	}
	if len(docs) == len(t.Train) || corpus.MarksSingletons(t.Train) { // Its labels must not contradict the others.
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
			doc := docs[min(len(taught), len(docs)-1)]
			return nil, fmt.Errorf("%s: %w", locate.Document(doc.Place, doc.Key), err)
		}
		doc := docs[len(taught)]
		labelled := &corpus.Document{Key: doc.Key, Place: doc.Place, Tokens: doc.Tokens, Speakers: doc.Speakers, Clusters: result.Clusters()}
		for _, entity := range result.Entities {
			if entity.Type != "" { // A teacher has a type for all or for none.
				labelled.Types = append(labelled.Types, entity.Type)
			}
		}
		taught = append(taught, labelled)
		if t.Labelled != nil {
			t.Labelled(len(taught), len(docs))
		}
	}
	return taught, nil
}

func (t *trainer) askForProbabilities(ctx context.Context, docs []*corpus.Document) (taught []*corpus.Document, err error) {
	folder, err := store.Open(ctx, t.Teacher, t.watcher())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	return t.probabilitiesOf(ctx, folder, docs)
}

// probabilitiesOf labels documents with a model's probabilities, in the precision that the run allows.
func (t *trainer) probabilitiesOf(ctx context.Context, folder *store.Folder, docs []*corpus.Document) (taught []*corpus.Document, err error) {
	dtype := tensor.Float32
	if hasInt8 := tensor.HasKernels(tensor.DeviceOf(t.devices[0])); hasInt8 && (t.FrozenInt8 || folder.StoredInInt8()) {
		dtype = tensor.Int8
	} else if t.BFloat16 {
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

func (t *trainer) saveLabelled() error {
	for file, docs := range t.labelled {
		if err := distill.WriteFile(filepath.Join(t.checkpointDir(), file), docs); err != nil {
			return err
		}
	}
	return nil
}
