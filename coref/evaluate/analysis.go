package evaluate

import (
	"cmp"
	"slices"

	"lingmess/categorize"
	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
)

// An Analysis holds a key and a response, mention by mention. It tells where a score was lost: in which documents, by
// which errors, and against which other response. [Corpus] gives a model's, and [Analyze] that of any response.
// It is safe for concurrent use.
type Analysis struct {
	report         score.Report
	documents      []*document
	dropSingletons bool
	categorizer    *categorize.Categorizer
}

// Analyze pairs and scores documents as [score.Documents] does. It types pairs of mentions as English ones.
func Analyze(key, response []*corpus.Document, options score.Options) (*Analysis, error) {
	return AnalyzeIn(nil, key, response, options)
}

// AnalyzeIn is [Analyze] for documents in a language, which [coref.DetectLanguage] can tell.
func AnalyzeIn(language *coref.Language, key, response []*corpus.Document, options score.Options) (*Analysis, error) {
	paired, report, err := score.Pair(key, response)
	if err != nil {
		return nil, err
	}
	a, err := newAnalysis(report, options, language.Pairs())
	if err != nil {
		return nil, err
	}
	for i := range key {
		if _, err := a.add(key[i], paired[i], options); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func newAnalysis(report score.Report, options score.Options, lexicon categorize.Lexicon) (*Analysis, error) {
	categorizer, err := categorize.New(lexicon)
	return &Analysis{report: report, dropSingletons: options.DropSingletons, categorizer: categorizer}, err
}

// add takes a nil response for one without mentions.
func (a *Analysis) add(key, response *corpus.Document, options score.Options) (*document, error) {
	for _, doc := range []*corpus.Document{key, response} {
		if err := checkSpans(doc, len(a.documents)); err != nil {
			return nil, err
		}
	}
	alignment, err := score.Align(key, response, options)
	if err != nil {
		return nil, err
	}
	d := newDocument(key, alignment, a.categorizer)
	a.documents = append(a.documents, d)
	return d, nil
}

// Report returns the scores of the whole corpus.
func (a *Analysis) Report() score.Report {
	var sum score.Scorer
	for _, d := range a.documents {
		sum.Merge(&d.counts)
	}
	report := a.report
	report.Result = sum.Result()
	return report
}

// A DocumentScore holds the scores of one document alone.
type DocumentScore struct {
	Key string `json:"doc_key"`
	// Place tells apart the documents of several files that have one key.
	Place string `json:"place,omitempty"`
	score.Result
	Errors int `json:"errors"` // how many [Analysis.Errors] lists
}

// ByDocument lists the documents by their CoNLL F1, worst first. Those without errors come last, since one that has no
// link to find scores low however right it is.
func (a *Analysis) ByDocument() []DocumentScore {
	scores := []DocumentScore{}
	for _, d := range a.worstFirst() {
		scores = append(scores, DocumentScore{d.key, d.place, d.counts.Result(), len(d.faults)})
	}
	return scores
}

func (a *Analysis) worstFirst() []*document {
	return slices.SortedStableFunc(slices.Values(a.documents), func(x, y *document) int {
		return cmp.Or(min(len(y.faults), 1)-min(len(x.faults), 1), cmp.Compare(x.counts.Result().CoNLL, y.counts.Result().CoNLL))
	})
}
