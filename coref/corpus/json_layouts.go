package corpus

import (
	"cmp"
	"fmt"
	"slices"
)

// adoptLayout gives a line in another research code's layout the fields of ours. Its own stay. They are read only
// where ours are missing, so what is written from such a line reads back the same.
func (o jsonObject) adoptLayout(notes *tally) error {
	switch {
	case o.isList("cased_words") && !o.has(tokensField) && !o.has(sentencesField):
		return o.adoptCasedWords()
	case o.isList("mention_clusters") && o.isList(sentencesField) && !o.has(clustersField):
		return o.adoptMentionClusters()
	}
	return o.joinWordPieces(notes)
}

// adoptCasedWords reads the layout of wl-coref and its heirs: a value for each word, and spans that stop before their end.
func (o jsonObject) adoptCasedWords() error {
	var words []jsonWord
	var sentenceOf []float64
	if err := cmp.Or(o.decode("cased_words", &words, "a list of strings"), o.decode("sent_id", &sentenceOf, "a list of numbers")); err != nil {
		return err
	}
	if sentenceOf != nil && len(sentenceOf) != len(words) {
		return fmt.Errorf(`"sent_id" has %d numbers for %d words`, len(sentenceOf), len(words))
	}
	if o.set(tokensField, words); sentenceOf != nil {
		o.set(sentencesField, groupBy(words, sentenceOf))
	}
	if o.isList("speaker") && !o.has(speakersField) {
		o[speakersField] = o["speaker"]
	}
	if key := label(o["document_id"]); key != "" && o.key("") == "" {
		if part := label(o["part_id"]); isNumber(part) {
			key += "_" + part
		}
		o.set(keyField, key)
	}

	// Its "span_clusters" are the labels, or a prediction if there are labels beside them.
	switch spans := o["span_clusters"]; {
	case spans != nil && !o.has(clustersField):
		o[clustersField] = spans
	case spans != nil && o[predictionFields[0]] == nil:
		o[predictionFields[0]] = spans
	}
	return o.moveSpans(func(span Span) (Span, bool) { return Span{span[0], span[1] - 1}, span[0] < span[1] })
}

// adoptMentionClusters reads PreCo's mentions: a sentence, a word in it, and the word before which the mention stops.
func (o jsonObject) adoptMentionClusters() error {
	var sentences [][]jsonWord
	var given [][][]int
	if err := cmp.Or(o.decode(sentencesField, &sentences, "a list of lists of strings"),
		o.decode("mention_clusters", &given, "a list of clusters, each a list of [sentence, start, end]")); err != nil {
		return err
	}
	starts := make([]int, len(sentences)+1)
	for i, sentence := range sentences {
		starts[i+1] = starts[i] + len(sentence)
	}
	clusters := make([][]Span, len(given))
	for i, cluster := range given {
		for _, m := range cluster {
			if len(m) != 3 || m[0] < 0 || m[0] >= len(sentences) || m[1] < 0 || m[1] >= m[2] || m[2] > len(sentences[m[0]]) {
				return fmt.Errorf(`%v in "mention_clusters" is not [sentence, start, end] within a sentence, counted from 0 and without the end`, m)
			}
			clusters[i] = append(clusters[i], Span{starts[m[0]] + m[1], starts[m[0]] + m[2] - 1})
		}
	}
	o.set(clustersField, clusters)
	return nil
}

// moveSpans renumbers the words of the labels, and of a prediction beside them.
func (o jsonObject) moveSpans(move func(Span) (moved Span, ok bool)) error {
	for _, name := range slices.Concat([]string{clustersField}, predictionFields) {
		clusters, err := o.spans(name)
		if err != nil {
			return err
		}
		for _, cluster := range clusters {
			for i, span := range cluster {
				var ok bool
				if cluster[i], ok = move(span); !ok {
					return fmt.Errorf("span [%d, %d] of %q is empty or out of range", span[0], span[1], name)
				}
			}
		}
		if clusters != nil {
			o.set(name, clusters)
		}
	}
	return nil
}

// groupBy cuts values wherever their keys change.
func groupBy[V any, K comparable](values []V, keys []K) [][]V {
	groups := [][]V{}
	for i, value := range values {
		if i == 0 || keys[i] != keys[i-1] {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], value)
	}
	return groups
}
