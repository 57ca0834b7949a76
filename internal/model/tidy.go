package model

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// tidySpans marks, as [subwords × width], the spans that are whole words within one sentence, and counts them.
// A span's score sees only its two ends, so a small model readily joins the start of one mention to the end of the next.
func (w Window) tidySpans(width int) (tidy []bool, count int) {
	tidy = make([]bool, len(w.IDs)*width)
	for first, word := range w.Words {
		if word == NoWord || word == w.Words[first-1] {
			continue
		}
		for last := first; last < first+width && w.Words[last] != NoWord; last++ {
			if w.Words[last] == w.Words[last+1] {
				continue
			}
			tidy[first*width+last-first] = true
			count++
			if w.endsSentence(w.Words[last]) {
				break
			}
		}
	}
	return tidy, count
}

// endsSentence reports whether a word is a full stop or the like, with no lower-case word after it.
func (w Window) endsSentence(word int) bool {
	if strings.Trim(w.Text[word], ".!?。") != "" {
		return false
	}
	if word+1 == len(w.Text) {
		return true
	}
	next, _ := utf8.DecodeRuneInString(w.Text[word+1])
	return !unicode.IsLower(next)
}
