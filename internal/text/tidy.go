package text

import "lingmess/internal/text/words"

// TidySpans marks, as [subwords × width], the spans that are whole words within one sentence.
// A span's score sees only its two ends, so a small model readily joins the start of one mention to the end of the next.
func (w Window) TidySpans(width int) []bool {
	tidy := make([]bool, len(w.IDs)*width)
	for first, word := range w.Words {
		if word == NoWord || word == w.Words[first-1] {
			continue
		}
		for last := first; last < first+width && w.Words[last] != NoWord; last++ {
			if w.Words[last] == w.Words[last+1] {
				continue
			}
			tidy[first*width+last-first] = true
			if words.EndsSentence(w.Text, w.Words[last]) {
				break
			}
		}
	}
	return tidy
}
