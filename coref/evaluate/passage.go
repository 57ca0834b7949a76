package evaluate

import (
	"slices"
	"strings"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/coref/score"
	"lingmess/internal/text/words"
)

// A Phrase is a mention in its sentence. Both are written as their words, with spaces between.
type Phrase struct {
	// Text has "…" in the gaps of a discontinuous mention, and is "∅" for one of empty nodes alone.
	Text string      `json:"mention"`
	Span corpus.Span `json:"span"`
	// Sentence has "…" in place of what lies more than 50 words from the mention.
	Sentence string `json:"sentence,omitempty"`
}

// sentenceReach keeps a list of errors from growing with the square of a sentence's length.
const sentenceReach = 50

// A passage is a document's words, from which it quotes mentions.
type passage struct {
	words       []string
	ends        []int // of the sentences, each one past its last word
	categorizer *categorize.Categorizer
}

// newPassage guesses the sentences where a file has no breaks.
func newPassage(doc *corpus.Document, categorizer *categorize.Categorizer) passage {
	p, end := passage{words: doc.Tokens, categorizer: categorizer}, 0
	for _, length := range doc.Sentences {
		if length > 0 {
			end += length
			p.ends = append(p.ends, end)
		}
	}
	if len(p.ends) > 1 && end == len(p.words) {
		return p
	}
	p.ends = []int{}
	for i, isEnd := range words.SentenceEnds(p.words) {
		if isEnd {
			p.ends = append(p.ends, i+1)
		}
	}
	return p
}

func (p passage) phrase(m score.Mention) Phrase {
	runs := make([]string, len(m.Words))
	for i, run := range m.Words {
		runs[i] = strings.Join(p.words[run[0]:run[1]+1], " ")
	}
	if len(runs) == 0 {
		runs = []string{"∅"}
	}
	return Phrase{strings.Join(runs, " … "), m.Span, p.sentence(m.Span)}
}

func (p passage) sentence(span corpus.Span) string {
	first, _ := slices.BinarySearch(p.ends, span[0]+1)
	last, _ := slices.BinarySearch(p.ends, span[1]+1)
	if last == len(p.ends) { // The document has only empty nodes.
		return ""
	}
	start, end := 0, p.ends[last]
	if first > 0 {
		start = p.ends[first-1]
	}
	before, after := "", ""
	if start < span[0]-sentenceReach {
		start, before = span[0]-sentenceReach, "… "
	}
	if end > span[1]+1+sentenceReach {
		end, after = span[1]+1+sentenceReach, " …"
	}
	return before + strings.Join(p.words[start:end], " ") + after
}

// pairType is None if a mention has no words.
func (p passage) pairType(a, b score.Mention) categorize.Type {
	var both [2][]string
	for i, m := range []score.Mention{a, b} {
		for _, run := range m.Words {
			both[i] = append(both[i], p.words[run[0]:run[1]+1]...)
		}
		if both[i] == nil {
			return categorize.None
		}
	}
	return p.categorizer.Pair(both[0], both[1])
}

// plainMention is a run of words, with nothing else known of it.
func plainMention(span corpus.Span) score.Mention {
	return score.Mention{Mention: corpus.Mention{Words: []corpus.Span{span}, Head: corpus.NoHead}, Span: span}
}
