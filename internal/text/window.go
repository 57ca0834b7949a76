package text

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/subwords"
	"lingmess/internal/text/words"
)

// NoWord is the word of a subword that the text does not have: a special token, or part of a speaker's name.
const NoWord = -1

// A Window is a stretch of a document that the model reads at once.
type Window struct {
	IDs   []int32 // subwords, between the two special tokens
	Words []int   // for each, its word's index in the document, or NoWord
	// Text holds all the document's words, as the model reads them.
	Text []string
	// Facts describes each word of Text, for a model with cues.
	Facts []WordFacts
	// Lexicon is that of the model's language.
	Lexicon *lexicon.Lexicon
}

// A Windower prepares documents for one model.
type Windower struct {
	Tokenizer      *subwords.Tokenizer
	Lexicon        *lexicon.Lexicon
	StraightQuotes bool // read curly quotes and apostrophes as straight ones
	Facts          bool // fill in Window.Facts
}

// Windows encodes a document, and cuts it into windows of up to limit subwords, between sentences where it can.
// speakers is nil, or names the speaker of each word. A document with nothing to read has no window.
func (r Windower) Windows(ctx context.Context, tokens, speakers []string, limit int) ([]Window, error) {
	if r.StraightQuotes {
		tokens = straightened(tokens)
	}
	if !slices.ContainsFunc(speakers, func(name string) bool { return name != "" }) {
		speakers = nil
	}

	all := Window{Text: tokens}
	if r.Facts {
		all.Facts = ReadFacts(r.Lexicon, tokens, speakers)
	}
	for i, word := range tokens {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if speakers != nil && (i == 0 || speakers[i] != speakers[i-1]) {
			all.add(r.announce(speakers[i]), NoWord)
		}
		if strings.TrimSpace(word) != "" {
			all.IDs = r.Tokenizer.Append(all.IDs, word)
			all.add(nil, i)
		}
	}

	var windows []Window
	for from := 0; from < len(all.IDs); {
		w := Window{Text: tokens, Facts: all.Facts, Lexicon: r.Lexicon}
		w.add([]int32{r.Tokenizer.Start()}, NoWord)
		if word := all.Words[from]; speakers != nil && word != NoWord { // A turn goes on from the last window.
			if announcement := r.announce(speakers[word]); len(announcement) < limit/2 {
				w.add(announcement, NoWord)
			}
		}
		to := all.cut(from, limit-len(w.IDs)-1)
		w.IDs, w.Words = append(w.IDs, all.IDs[from:to]...), append(w.Words, all.Words[from:to]...)
		w.add([]int32{r.Tokenizer.End()}, NoWord)
		windows, from = append(windows, w), to
	}
	return windows, nil
}

// announce encodes a change of speaker, as the published checkpoints were trained to read it.
func (r Windower) announce(speaker string) (ids []int32) {
	for _, word := range []string{"#####", cmp.Or(speaker, "-"), "###"} {
		ids = r.Tokenizer.Append(ids, word)
	}
	return ids
}

// add appends ids, and gives word to all subwords that have none yet.
func (w *Window) add(ids []int32, word int) {
	w.IDs = append(w.IDs, ids...)
	w.Words = slices.Grow(w.Words, len(w.IDs)-len(w.Words))
	for len(w.Words) < len(w.IDs) {
		w.Words = append(w.Words, word)
	}
}

// cut returns where a window that starts at from should end: in its second half, after a sentence, or else a word.
func (w Window) cut(from, capacity int) int {
	full := from + capacity
	if full >= len(w.IDs) {
		return len(w.IDs)
	}
	afterWord := 0
	for to := full; to > from+capacity/2; to-- {
		if word := w.Words[to-1]; word != NoWord && word != w.Words[to] {
			if words.EndsSentence(w.Text, word) {
				return to
			}
			afterWord = cmp.Or(afterWord, to)
		}
	}
	return cmp.Or(afterWord, full)
}

// WordsOf lists the words that the subwords from first to last touch.
func (w Window) WordsOf(first, last int) (tokens []string) {
	for i := first; i <= last; i++ {
		if word := w.Words[i]; word != NoWord && (i == first || word != w.Words[i-1]) {
			tokens = append(tokens, w.Text[word])
		}
	}
	return tokens
}

// IsWhole reports whether the subwords from first to last run from the start of a word of the text to the end of one.
func (w Window) IsWhole(first, last int) bool {
	return w.Words[first] != NoWord && w.Words[last] != NoWord && w.Words[first-1] != w.Words[first] && w.Words[last+1] != w.Words[last]
}
