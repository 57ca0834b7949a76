package score

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lingmess/coref/corpus"
)

// Options adjust [Documents] and [Align].
type Options struct {
	// DropSingletons leaves out the entities of one mention, on both sides.
	DropSingletons bool
	// Match says when a mention of the response is one of the key's. The default, which "" keeps, is [MatchExact].
	Match Match
}

// A Report is the score of a corpus, and how its documents were paired.
type Report struct {
	Result
	// Documents is the number of documents in the key.
	Documents int `json:"documents"`
	// MissingFromResponse lists the key's documents that have no response. Their entities count as missed.
	MissingFromResponse []string `json:"missing_from_response,omitempty"`
	// MissingFromKey lists the response's documents that have no key. They are not scored.
	MissingFromKey []string `json:"missing_from_key,omitempty"`
	// PairedByOrder is set if the two sides have no key in common, and were paired first with first.
	PairedByOrder bool `json:"paired_by_order,omitempty"`
}

// Documents scores a response against a key. It pairs their documents as [Pair] does, matches the mentions of
// each pair as [Align] does, and fails where they do.
func Documents(key, response []*corpus.Document, opts Options) (Report, error) {
	paired, report, err := Pair(key, response)
	if err != nil {
		return Report{}, err
	}
	var scorer Scorer
	for i, k := range key {
		alignment, err := Align(k, paired[i], opts)
		if err != nil {
			return Report{}, err
		}
		scorer.AddAlignment(alignment)
	}
	report.Result = scorer.Result()
	return report, nil
}

// Pair returns the response to each document of the key, or nil where it has none, and a report without scores.
// Documents are paired by their keys. A key matches itself with "_0" added, which is how the first part of
// a CoNLL-2012 document is named.
//
// A response that has the field "predicted_clusters" is scored by those, as its "clusters" are then a copy of the key's.
//
// Some files name no documents. So if no keys match, documents are paired in order, provided that each side has
// just one, or that both have the same words throughout.
//
// It is an error if no documents can be paired, if a side has a key twice or a document without labels,
// or if a pair differs in its number of words.
func Pair(key, response []*corpus.Document) ([]*corpus.Document, Report, error) {
	keys, err := index(key, "key")
	if err != nil {
		return nil, Report{}, err
	}
	if response, err = predictions(response); err != nil {
		return nil, Report{}, err
	}
	responses, err := index(response, "response")
	if err != nil {
		return nil, Report{}, err
	}

	report := Report{Documents: len(key)}
	answers := map[*corpus.Document]*corpus.Document{} // by key document
	for _, r := range response {
		if k := keys[r.Key]; k != nil {
			answers[k] = r
		} else if k := firstPart(keys, r.Key); k != nil && responses[k.Key] == nil && answers[k] == nil {
			answers[k] = r
		} else {
			report.MissingFromKey = append(report.MissingFromKey, r.Key)
		}
	}
	if len(answers) == 0 {
		sameWords := func(k, r *corpus.Document) bool { return len(key) == 1 || slices.Equal(k.Tokens, r.Tokens) }
		if !slices.EqualFunc(key, response, sameWords) {
			return nil, Report{}, fmt.Errorf("the key and the response have no document in common: one starts with %q, the other with %q",
				key[0].Key, response[0].Key)
		}
		report.PairedByOrder, report.MissingFromKey = true, nil
		for i, k := range key {
			answers[k] = response[i]
		}
	}

	paired := make([]*corpus.Document, len(key))
	var mismatches []error
	for i, k := range key {
		if paired[i] = answers[k]; paired[i] == nil {
			report.MissingFromResponse = append(report.MissingFromResponse, k.Key)
		} else if err := checkWords(k, paired[i]); err != nil {
			mismatches = append(mismatches, err)
		}
	}
	if len(mismatches) > 0 {
		return nil, Report{}, errors.Join(mismatches...)
	}
	return paired, report, nil
}

// predictions gives each document the clusters that were predicted for it. Where only some have them in a field
// of their own, the others' clusters would be the key's.
func predictions(response []*corpus.Document) ([]*corpus.Document, error) {
	var predicted []*corpus.Document
	var lacking *corpus.Document
	for _, doc := range response {
		if doc == nil {
			return response, nil // index reports it
		}
		switch prediction, err := doc.Prediction(); {
		case err != nil:
			return nil, err
		case prediction == nil:
			lacking = cmp.Or(lacking, doc)
		default:
			predicted = append(predicted, prediction)
		}
	}
	switch {
	case predicted == nil:
		return response, nil
	case lacking != nil:
		return nil, fmt.Errorf(`%s: document %q has no "predicted_clusters", as others of the response do`, place(lacking, "response"), lacking.Key)
	}
	return predicted, nil
}

func checkWords(key, response *corpus.Document) error {
	if len(response.Tokens) == len(key.Tokens) {
		return nil
	}
	return fmt.Errorf("%s: document %q has %d words, but %d in the key (%s), so their spans cannot be compared",
		place(response, "response"), response.Key, len(response.Tokens), len(key.Tokens), place(key, "key"))
}

func index(docs []*corpus.Document, side string) (map[string]*corpus.Document, error) {
	if len(docs) == 0 {
		return nil, fmt.Errorf("the %s has no documents", side)
	}
	byKey := make(map[string]*corpus.Document, len(docs))
	for i, doc := range docs {
		if doc == nil {
			return nil, fmt.Errorf("document %d of the %s is nil", i, side)
		}
		if doc.Clusters == nil {
			return nil, fmt.Errorf("%s: document %q has no coreference labels", place(doc, side), doc.Key)
		}
		if first := byKey[doc.Key]; first != nil {
			return nil, fmt.Errorf("%s: document %q is repeated (first in %s)", place(doc, side), doc.Key, place(first, side))
		}
		byKey[doc.Key] = doc
	}
	return byKey, nil
}

// firstPart finds the document whose key differs from key by a final "_0".
func firstPart(docs map[string]*corpus.Document, key string) *corpus.Document {
	return cmp.Or(docs[key+"_0"], docs[strings.TrimSuffix(key, "_0")])
}

func place(doc *corpus.Document, side string) string { return cmp.Or(doc.Place, side) }
