package evaluate

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/internal/locate"
	"lingmess/coref/internal/trace"
	"lingmess/coref/score"
	"lingmess/internal/text/words"
)

// Options adjust an evaluation. The zero value scores the labels as they are.
type Options struct {
	// DropSingletons leaves the entities of one mention out of the metrics, on both sides.
	DropSingletons bool
	// Rewrite holds the options that [Rewriting] measures.
	Rewrite coref.RewriteOptions
	// Progress, if set, is told after each document how many are resolved.
	Progress func(done, total int)
	// Resolved, if set, gets each document's result, which says for one whether the text is in the model's language.
	Resolved func(coref.Result)

	// The rest apply to [Corpus] alone.

	// Match says when a predicted mention is one of the key's. The default is exact.
	Match score.Match
	// GoldMentions has the model link the key's mentions, and find none. One that it links to nothing is a singleton.
	GoldMentions bool
	// TrueScores keeps the model's scores for the key's links, which [Analysis.Errors] then gives. It changes no answer.
	TrueScores bool
}

// A Report holds a model's scores on a corpus, from 0 to 1.
type Report struct {
	score.Report
	PairTypes   []TypeScore `json:"pair_types"` // one for each type, in order
	Calibration Calibration `json:"calibration"`
	Analysis    *Analysis   `json:"-"`
}

// Corpus resolves labelled documents, and scores the results against their labels.
// It fails if any document does, since a score without that one would be wrong.
// Where [corpus.MarksSingletons] holds, load the resolver [coref.WithSingletons] or drop them, or they all count as missed.
func Corpus(ctx context.Context, r *coref.Resolver, docs []*corpus.Document, options Options) (*Report, error) {
	scoring := score.Options{DropSingletons: options.DropSingletons, Match: options.Match}
	inputs, err := inputsOf(docs, scoring, options.GoldMentions)
	if err != nil {
		return nil, err
	}
	analysis, err := newAnalysis(score.Report{Documents: len(docs)}, scoring, r.Language().Pairs())
	if err != nil {
		return nil, err
	}
	pairs, links := pairCounts{categorizer: analysis.categorizer}, linkCounts{}
	err = resolveAll(ctx, r, inputs, options, func(i int, result labelledResult) error {
		key, clusters := *docs[i], result.Clusters()
		if key.Tokens == nil { // It has only a text.
			key.Tokens = words.Texts(result.Text, result.Words)
		}
		if options.GoldMentions {
			clusters = withUnlinked(clusters, goldMentions(&key, options.DropSingletons))
		}
		d, err := analysis.add(&key, &corpus.Document{Key: key.Key, Place: key.Place, Tokens: key.Tokens, Clusters: clusters}, scoring)
		if err != nil {
			return err
		}
		d.links = newModelLinks(result)
		pairs.add(key.Tokens, key.Clusters, clusters)
		links.addDocument(result.Document, newAnswerKey(key.Clusters))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Report{analysis.Report(), pairs.scores(), links.calibration(), analysis}, nil
}

// inputsOf returns what the model is given. It finds a key that cannot be scored before any time is spent.
func inputsOf(docs []*corpus.Document, scoring score.Options, goldMentions bool) ([]*corpus.Document, error) {
	if err := checkLabelled(docs); err != nil {
		return nil, err
	}
	inputs := make([]*corpus.Document, len(docs))
	for i, doc := range docs {
		if _, err := score.Align(doc, nil, scoring); err != nil {
			return nil, err
		}
		if inputs[i] = doc; goldMentions {
			inputs[i] = withGoldMentions(doc, scoring.DropSingletons)
		}
	}
	return inputs, nil
}

func checkLabelled(docs []*corpus.Document) error {
	if len(docs) == 0 {
		return errors.New("there are no documents to score")
	}
	for i, doc := range docs {
		if doc == nil {
			return fmt.Errorf("document %d is nil", i)
		}
		if doc.Clusters == nil {
			return fmt.Errorf("%s: the document has no clusters to score against", locate.InList(doc.Place, doc.Key, i))
		}
		if err := checkSpans(doc, i); err != nil {
			return err
		}
	}
	return nil
}

// checkSpans passes a nil document.
func checkSpans(doc *corpus.Document, index int) error {
	if doc == nil {
		return nil
	}
	for _, cluster := range doc.Clusters {
		for _, span := range cluster {
			if span[0] < 0 || span[0] > span[1] || span[1] >= len(doc.Tokens) {
				return fmt.Errorf("%s: the span %v is not among the document's %d words", locate.InList(doc.Place, doc.Key, index), span, len(doc.Tokens))
			}
		}
	}
	return nil
}

// resolveAll passes each document's index and result to use, in order, and stops at the first failure.
func resolveAll(ctx context.Context, r *coref.Resolver, docs []*corpus.Document, options Options, use func(int, labelledResult) error) error {
	done := 0
	for result, err := range results(ctx, r, docs, options.TrueScores) {
		if err != nil {
			return err
		}
		if err := use(done, result); err != nil {
			return err
		}
		if options.Resolved != nil {
			options.Resolved(result.Result)
		}
		if done++; options.Progress != nil {
			options.Progress(done, len(docs))
		}
	}
	return nil
}

func results(ctx context.Context, r *coref.Resolver, docs []*corpus.Document, trueScores bool) iter.Seq2[labelledResult, error] {
	each := func(yield func(*corpus.Document, error) bool) {
		for _, doc := range docs {
			if !yield(doc, nil) {
				return
			}
		}
	}
	var trueLinks map[coref.Range][]coref.Link
	if trueScores {
		ctx = context.WithValue(ctx, trace.TrueLinks{}, &trueLinks)
	}
	return func(yield func(labelledResult, error) bool) {
		for result, err := range r.ResolveCorpus(ctx, each, coref.CorpusOptions{}) {
			if !yield(labelledResult{result, trueLinks}, err) {
				return
			}
		}
	}
}
