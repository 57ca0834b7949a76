package corpus

import "strings"

// sentenceEnds marks the last word of each sentence, of which there are words in all.
func sentenceEnds(sentences []int, words int) []bool {
	ends, next := make([]bool, words), 0
	for _, n := range sentences {
		if next += n; n > 0 {
			ends[next-1] = true
		}
	}
	return ends
}

// guessSentenceEnds ends a sentence at final punctuation and where the speaker changes, but never inside a mention.
func guessSentenceEnds(doc *Document) []bool {
	madeOf := func(word, marks string) bool { return word != "" && strings.Trim(word, marks) == "" }
	ends, stopped := make([]bool, len(doc.Tokens)), false
	for i, word := range doc.Tokens {
		const final, closing = ".!?。！？", ")]”’»"
		stopped = madeOf(word, final) || stopped && madeOf(word, closing)
		ends[i] = i == len(ends)-1 ||
			stopped && !madeOf(doc.Tokens[i+1], final+closing) ||
			doc.Speakers != nil && doc.Speakers[i] != doc.Speakers[i+1]
	}
	joinAcrossMentions(ends, doc.Clusters)
	return ends
}

// joinAcrossMentions unmarks the sentence ends that lie inside a mention, and returns their number.
func joinAcrossMentions(ends []bool, clusters [][]Span) (joined int) {
	opened := make([]int, len(ends)) // mentions that start at each word, less those that end there
	for _, cluster := range clusters {
		for _, span := range cluster {
			opened[span[0]]++
			opened[span[1]]--
		}
	}
	depth := 0
	for i := range ends {
		if depth += opened[i]; depth > 0 && ends[i] {
			ends[i] = false
			joined++
		}
	}
	return joined
}

// writtenSentenceEnds marks the sentences of doc, guessing them if they are unknown.
func writtenSentenceEnds(doc *Document) []bool {
	if doc.Sentences == nil {
		return guessSentenceEnds(doc)
	}
	return sentenceEnds(doc.Sentences, len(doc.Tokens))
}
