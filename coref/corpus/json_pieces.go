package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// In the files of BERT-based resolvers, "sentences" holds segments of word pieces, and these give each piece a number.
const (
	wordMapField     = "subtoken_map"
	sentenceMapField = "sentence_map"
)

// segmentMarks stand around a segment, and are no part of a word.
var segmentMarks = []string{"[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>"}

// joinWordPieces turns a line of word pieces into one of words, and leaves any other as it is.
func (o jsonObject) joinWordPieces(notes *tally) error {
	pieces, wordOf, err := o.wordPieces()
	if err != nil || pieces == nil {
		return err
	}
	var members [][]int // the pieces of each word
	for i, piece := range pieces {
		if slices.Contains(segmentMarks, piece) {
			continue
		}
		if last := len(members) - 1; last < 0 || wordOf[members[last][0]] != wordOf[i] {
			members = append(members, nil)
		}
		members[len(members)-1] = append(members[len(members)-1], i)
	}
	words, err := o.spellWords(pieces, members)
	if err != nil {
		return err
	}

	// A span has the words that it touches, so one that starts or ends on a mark loses only that.
	err = o.moveSpans(func(span Span) (Span, bool) {
		first, _ := slices.BinarySearchFunc(members, span[0], func(word []int, piece int) int { return word[len(word)-1] - piece })
		next, _ := slices.BinarySearchFunc(members, span[1]+1, func(word []int, piece int) int { return word[0] - piece })
		return Span{first, next - 1}, span[0] >= 0 && span[0] <= span[1] && span[1] < len(pieces) && first < next
	})
	if err != nil {
		return err
	}
	var speakers [][]json.RawMessage
	if json.Unmarshal(o[speakersField], &speakers) == nil && len(slices.Concat(speakers...)) == len(pieces) {
		o.set(speakersField, ofFirstPieces(slices.Concat(speakers...), members))
	}
	var sentenceOf []float64
	hasSentences := json.Unmarshal(o[sentenceMapField], &sentenceOf) == nil && len(sentenceOf) == len(pieces)

	for _, name := range []string{sentencesField, wordMapField, sentenceMapField} {
		o.setAside(name, new(tally))
	}
	if o.set(tokensField, words); hasSentences {
		o.set(sentencesField, groupBy(words, ofFirstPieces(sentenceOf, members)))
	}
	notes.add("documents whose word pieces were joined into words", 1)
	return nil
}

// wordPieces returns a line's pieces and a number for the word of each, or nil if the line has whole words.
func (o jsonObject) wordPieces() (pieces []string, wordOf []float64, err error) {
	if !o.has(wordMapField) && !strings.Contains(string(o[sentencesField]), `"[CLS]"`) {
		return nil, nil, nil
	}
	var segments [][]string
	if err := cmp.Or(o.decode(sentencesField, &segments, "a list of lists of strings"), o.decode(wordMapField, &wordOf, "a list of numbers")); err != nil {
		return nil, nil, err
	}
	pieces = slices.Concat(segments...)
	switch isMarked := len(pieces) > 0 && slices.Contains(segmentMarks, pieces[0]); {
	case len(wordOf) == len(pieces):
		return pieces, wordOf, nil
	case !isMarked, wordOf == nil && o.has(tokensField):
		return nil, nil, nil
	case wordOf != nil:
		return nil, nil, fmt.Errorf("%q has %d numbers for %d word pieces", wordMapField, len(wordOf), len(pieces))
	}
	word := 0.0
	for _, piece := range pieces {
		if !strings.HasPrefix(piece, "##") {
			word++
		}
		wordOf = append(wordOf, word)
	}
	return pieces, wordOf, nil
}

// spellWords prefers the line's own words, since a tokenizer may have lowered or lost letters.
func (o jsonObject) spellWords(pieces []string, members [][]int) (words []string, err error) {
	if json.Unmarshal(o[tokensField], &words) == nil && len(words) == len(members) {
		return words, nil
	}
	o.setAside(tokensField, new(tally))
	ofBytes := slices.ContainsFunc(pieces, func(piece string) bool { return strings.HasPrefix(piece, "Ġ") })
	words = make([]string, len(members))
	for i, indices := range members {
		var word strings.Builder
		for j, index := range indices {
			piece := strings.TrimLeft(pieces[index], "Ġ▁")
			if j > 0 {
				piece = strings.TrimPrefix(piece, "##")
			}
			word.WriteString(piece)
		}
		if words[i] = word.String(); ofBytes && utf8.RuneCountInString(words[i]) < len(words[i]) {
			return nil, errors.New(`the word pieces stand for bytes, which are not read: give the words in "tokens" too`)
		}
	}
	return words, nil
}

func ofFirstPieces[T any](ofPieces []T, members [][]int) []T {
	ofWords := make([]T, len(members))
	for i, indices := range members {
		ofWords[i] = ofPieces[indices[0]]
	}
	return ofWords
}
