package corpus

import (
	"fmt"
	"strings"
	"unicode"
)

// lines lays out a document that does not come from CoNLL-U, without its labels.
func (w *conlluWriter) lines(doc *Document, notes *tally) []sourceLine {
	ends := writtenSentenceEnds(doc)
	notes.add("sentences joined to the next, as a mention crosses their end", joinAcrossMentions(ends, doc.Clusters))
	glued := gluedWords(doc)

	lines := []sourceLine{newdocLine(doc.Key, notes)}
	first := 0
	for last, end := range ends {
		if end {
			lines = append(lines, w.sentence(doc, Span{first, last}, glued, notes)...)
			first = last + 1
		}
	}
	return lines
}

func newdocLine(key string, notes *tally) sourceLine {
	return sourceLine{text: "# newdoc id = " + cell(key, " ", "keys", notes)}
}

func (w *conlluWriter) sentence(doc *Document, span Span, glued []bool, notes *tally) []sourceLine {
	var rows []sourceLine
	var text strings.Builder
	for i := span[0]; i <= span[1]; i++ {
		word, misc := cell(doc.Tokens[i], " ", "words", notes), "_"
		text.WriteString(word)
		if glued[i] {
			misc = "SpaceAfter=No"
		} else if i < span[1] {
			text.WriteByte(' ')
		}
		if doc.Speakers != nil && doc.Speakers[i] != doc.Speakers[span[0]] {
			notes.add("words given to the speaker who starts their sentence", 1)
		}
		// With no parse every word hangs from the root, which is how udapi writes such a sentence.
		row := fmt.Sprintf("%d\t%s\t_\t_\t_\t_\t0\t_\t_\t", i-span[0]+1, word)
		rows = append(rows, sourceLine{text: row, labels: misc, kind: wordLine})
	}

	w.sentences++
	lines := []sourceLine{{text: fmt.Sprintf("# sent_id = %d", w.sentences)}}
	if doc.Speakers != nil && doc.Speakers[span[0]] != "" {
		lines = append(lines, sourceLine{text: "# speaker = " + cell(doc.Speakers[span[0]], " ", "speakers' names", notes)})
	}
	lines = append(lines, sourceLine{text: "# text = " + text.String()})
	return append(append(lines, rows...), sourceLine{})
}

// gluedWords marks the words that no space follows in the text, as far as the text and the words agree.
func gluedWords(doc *Document) []bool {
	glued := make([]bool, len(doc.Tokens))
	rest := strings.TrimLeftFunc(doc.Text, unicode.IsSpace)
	for i, word := range doc.Tokens {
		after, found := strings.CutPrefix(rest, strings.TrimSpace(word))
		if !found {
			break
		}
		rest = strings.TrimLeftFunc(after, unicode.IsSpace)
		glued[i] = rest != "" && len(rest) == len(after)
	}
	return glued
}
