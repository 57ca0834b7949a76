package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"lingmess/internal/setting"
)

// The fields of a JSON line that a Document has a place for.
const (
	keyField       = "doc_key"
	textField      = "text"
	tokensField    = "tokens"
	sentencesField = "sentences"
	speakersField  = "speakers"
	clustersField  = "clusters"
	typesField     = "types"
)

var ownFields = []string{keyField, textField, tokensField, sentencesField, speakersField, clustersField}

// jsonObject is a JSON line, split into its fields.
type jsonObject map[string]json.RawMessage

// parseJSON reads an object whose text is in field, or a string that is a text.
func parseJSON(line, field, defaultKey string, notes *tally) (*Document, error) {
	doc := &Document{Key: defaultKey}
	var object jsonObject
	into := any(&object)
	if line[0] == '"' {
		into = &doc.Text
	}
	if err := json.Unmarshal([]byte(line), into); err != nil {
		return nil, fmt.Errorf("malformed JSON: %w", err)
	}
	if object == nil {
		return doc, nil
	}

	if err := object.adoptLayout(notes); err != nil {
		return nil, err
	}
	doc.Key = object.key(defaultKey)
	if err := object.text(doc, cmp.Or(field, textField), notes); err != nil {
		return nil, err
	}
	for _, parse := range []func(*Document, *tally) error{
		object.words, object.speakers, object.clusters, object.turns, object.known, object.mentions,
	} {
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

// text reads field, and leaves it in the object as "text".
func (o jsonObject) text(doc *Document, field string, notes *tally) error {
	wanted, found := fmt.Sprintf("%q", field), o.has(field)
	if field == textField {
		wanted, found = `"text", "tokens" or "sentences"`, found || o.has(tokensField) || o.has(sentencesField) || o.conversationField() != ""
	}
	if !found && o[field] != nil {
		return fmt.Errorf("%q is null", field)
	} else if !found {
		return markedError{fmt.Errorf("the object has no %s: its fields are %s", wanted, listNames(slices.Sorted(maps.Keys(o)))), setting.ErrTextField}
	}
	if err := o.decode(field, &doc.Text, "a string"); err != nil || field == textField {
		return err
	}
	text := o[field]
	delete(o, field)
	o.setAside(textField, notes)
	o[textField] = text
	return nil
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

// wordsIn decodes a field of words. Beside a text, one of another shape is the user's own, such as a count.
func wordsIn[T any](o jsonObject, name, shape string, notes *tally) (words []T, err error) {
	if err = o.decode(name, &words, shape); err != nil && (o.has(textField) || o.conversationField() != "") {
		o.setAside(name, notes)
		return nil, nil
	}
	return words, err
}

func (o jsonObject) words(doc *Document, notes *tally) error {
	tokens, err := wordsIn[jsonWord](o, tokensField, "a list of strings", notes)
	if err != nil {
		return err
	}
	sentences, err := wordsIn[[]jsonWord](o, sentencesField, "a list of lists of strings", notes)
	if err != nil {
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
			o.setAside(speakersField, notes) // There are no words for them to name.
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

// spans reads clusters of words. It gives nil for a field that is absent or null.
func (o jsonObject) spans(name string) ([][]Span, error) {
	const shape = "a list of clusters, each a list of [first word, last word] pairs"
	var pairs [][][]*float64
	if err := o.decode(name, &pairs, shape); err != nil || pairs == nil {
		return nil, err
	}
	clusters := make([][]Span, len(pairs))
	for i, cluster := range pairs {
		clusters[i] = make([]Span, len(cluster))
		for j, pair := range cluster {
			var ok bool
			if clusters[i][j], ok = indexPair(pair); !ok {
				return nil, fmt.Errorf("%q must be %s", name, shape)
			}
		}
	}
	return clusters, nil
}

func (o jsonObject) clusters(doc *Document, notes *tally) error {
	clusters, err := o.spans(clustersField)
	isEmpty := err == nil && len(clusters) == 0
	if doc.Tokens == nil && !isEmpty { // There are no words for them to count.
		o.setAside(clustersField, notes)
		return nil
	}
	if err != nil || clusters == nil {
		return err
	}
	types, err := o.takeTypes(len(clusters))
	if err != nil {
		return err
	}
	doc.Clusters = make([][]Span, 0, len(clusters))
	for entity, spans := range clusters {
		if len(spans) > 0 {
			doc.Clusters, doc.Types = append(doc.Clusters, spans), append(doc.Types, types[entity])
		}
	}
	doc.Types = knownTypes(doc.Types)
	return nil
}

// takeTypes returns a type for each cluster, and removes them from the object. What is no list of names is
// some other field of the same name, and stays.
func (o jsonObject) takeTypes(clusters int) ([]string, error) {
	var types []string
	switch isList := o.has(typesField) && json.Unmarshal(o[typesField], &types) == nil; {
	case !isList:
		return make([]string, clusters), nil
	case len(types) != clusters:
		return nil, fmt.Errorf("there are %d %q for %d %q", len(types), typesField, clusters, clustersField)
	}
	delete(o, typesField)
	return types, nil
}

// indexPair reads two whole numbers. They come as floats, since data frames write 3 as 3.0.
func indexPair(pair []*float64) (indices [2]int, ok bool) {
	isIndex := func(x *float64) bool { return x != nil && *x == math.Trunc(*x) && math.Abs(*x) <= math.MaxInt32 }
	if len(pair) != 2 || !isIndex(pair[0]) || !isIndex(pair[1]) {
		return indices, false
	}
	return [2]int{int(*pair[0]), int(*pair[1])}, true
}
