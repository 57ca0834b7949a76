package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

// The fields of a JSON line that a Document has a place for.
const (
	keyField       = "doc_key"
	textField      = "text"
	tokensField    = "tokens"
	sentencesField = "sentences"
	speakersField  = "speakers"
	clustersField  = "clusters"
)

var ownFields = []string{keyField, textField, tokensField, sentencesField, speakersField, clustersField}

// jsonObject is a JSON line, split into its fields.
type jsonObject map[string]json.RawMessage

func parseJSON(line, defaultKey string, notes *tally) (*Document, error) {
	var object jsonObject
	if err := json.Unmarshal([]byte(line), &object); err != nil {
		return nil, fmt.Errorf("malformed JSON: %w", err)
	}
	if !object.has(textField) && !object.has(tokensField) && !object.has(sentencesField) {
		return nil, errors.New(`the object has no "text", "tokens" or "sentences"`)
	}
	doc := &Document{Key: object.key(defaultKey)}
	if err := object.decode(textField, &doc.Text, "a string"); err != nil {
		return nil, err
	}
	for _, parse := range []func(*Document, *tally) error{object.words, object.speakers, object.clusters} {
		if err := parse(doc, notes); err != nil {
			return nil, err
		}
	}
	if err := doc.validate(); err != nil {
		return nil, err
	}
	for _, name := range ownFields {
		delete(object, name)
	}
	if len(object) > 0 {
		doc.Fields = object
	}
	return doc, nil
}

func (o jsonObject) has(name string) bool {
	return o[name] != nil && string(o[name]) != "null"
}

// decode leaves into as it is if the field is absent or null.
func (o jsonObject) decode(name string, into any, shape string) error {
	if o.has(name) && json.Unmarshal(o[name], into) != nil {
		return fmt.Errorf("%q must be %s", name, shape)
	}
	return nil
}

func (o jsonObject) key(fallback string) string {
	for _, name := range []string{keyField, "id"} {
		if o.has(name) {
			return label(o[name])
		}
	}
	return fallback
}

// label reads a name, which some files give as a number. Null is "".
func label(value json.RawMessage) string {
	var name string
	if json.Unmarshal(value, &name) != nil {
		return string(value)
	}
	return name
}

// A jsonWord is a string that, unlike a plain one, refuses null.
type jsonWord string

func (w *jsonWord) UnmarshalJSON(value []byte) error {
	if value[0] != '"' {
		return errors.New("not a string")
	}
	return json.Unmarshal(value, (*string)(w))
}

func (o jsonObject) words(doc *Document, _ *tally) error {
	var tokens []jsonWord
	var sentences [][]jsonWord
	if err := o.decode(tokensField, &tokens, "a list of strings"); err != nil {
		return err
	}
	if err := o.decode(sentencesField, &sentences, "a list of lists of strings"); err != nil {
		return err
	}
	if sentences != nil {
		flat := slices.Concat(sentences...)
		if tokens != nil && !slices.Equal(tokens, flat) {
			return errors.New(`"tokens" and "sentences" hold different words`)
		}
		tokens = flat
		doc.Sentences = make([]int, len(sentences))
		for i, sentence := range sentences {
			doc.Sentences[i] = len(sentence)
		}
	}
	if tokens != nil || sentences != nil {
		doc.Tokens = make([]string, len(tokens))
		for i, word := range tokens {
			doc.Tokens[i] = string(word)
		}
	}
	return nil
}

// speakers reads a name for each word, flat or in the shape of the sentences, or a name for each sentence.
func (o jsonObject) speakers(doc *Document, notes *tally) error {
	if doc.Tokens == nil {
		if o.has(speakersField) && string(o[speakersField]) != "[]" {
			notes.add(`lists of speakers left out, as there are no "tokens" or "sentences" for them to name`, 1)
		}
		return nil
	}
	var values []json.RawMessage
	var nested [][]json.RawMessage
	if json.Unmarshal(o[speakersField], &nested) == nil && len(slices.Concat(nested...)) > 0 {
		values = slices.Concat(nested...)
	} else if err := o.decode(speakersField, &values, "a list of names, one for each word"); err != nil {
		return err
	}

	perSentence := len(values) == len(doc.Sentences) && len(values) != len(doc.Tokens)
	var names []string
	for i, value := range values {
		words := 1
		if perSentence {
			words = doc.Sentences[i]
		}
		if string(value) != "[]" {
			names = append(names, slices.Repeat([]string{label(value)}, words)...)
		}
	}
	doc.Speakers = knownSpeakers(names)
	return nil
}

func (o jsonObject) clusters(doc *Document, notes *tally) error {
	const shape = "a list of clusters, each a list of [first word, last word] pairs"
	var clusters [][][]*float64 // data frames write 3 as 3.0
	if err := o.decode(clustersField, &clusters, shape); err != nil || clusters == nil {
		return err
	}
	if doc.Tokens == nil && len(clusters) > 0 {
		notes.add(`clusters left out, as there are no "tokens" or "sentences" for them to count`, len(clusters))
		return nil
	}
	isIndex := func(x *float64) bool { return x != nil && *x == math.Trunc(*x) && math.Abs(*x) <= math.MaxInt32 }
	doc.Clusters = make([][]Span, 0, len(clusters))
	for _, cluster := range clusters {
		spans := make([]Span, len(cluster))
		for i, pair := range cluster {
			if len(pair) != 2 || !isIndex(pair[0]) || !isIndex(pair[1]) {
				return fmt.Errorf("%q must be %s", clustersField, shape)
			}
			spans[i] = Span{int(*pair[0]), int(*pair[1])}
		}
		if len(spans) > 0 {
			doc.Clusters = append(doc.Clusters, spans)
		}
	}
	return nil
}
