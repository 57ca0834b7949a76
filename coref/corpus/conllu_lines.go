package corpus

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// lines lays out a document that does not come from CoNLL-U, without its labels.
func (w *conlluWriter) lines(doc *Document, notes *tally) ([]sourceLine, *syntax) {
	ends := writtenSentenceEnds(doc)
	notes.add("sentences joined to the next, as a mention crosses their end", joinAcrossMentions(ends, doc.Clusters))
	glued := gluedWords(doc)

	lines := []sourceLine{newdocLine(doc.Key, notes)}
	nodes := &syntax{}
	first, sentence := 0, 0
	for last, end := range ends {
		nodes.add(node{word: last, sentence: sentence, parent: -1})
		if end {
			lines = append(lines, w.sentence(doc, Span{first, last}, glued, notes)...)
			first, sentence = last+1, sentence+1
		}
	}
	return lines, nodes
}

func newdocLine(key string, notes *tally) sourceLine {
	return sourceLine{text: "# newdoc id = " + conlluCell(key, "keys", notes)}
}

// conlluCell makes text fit for CoNLL-U, which must be in Unicode's normal form C.
func conlluCell(text, what string, notes *tally) string {
	if !norm.NFC.IsNormalString(text) {
		notes.add(what+" put in Unicode's normal form C", 1)
	}
	return cell(norm.NFC.String(text), " ", what, notes)
}

func (w *conlluWriter) sentence(doc *Document, span Span, glued []bool, notes *tally) []sourceLine {
	var rows []sourceLine
	var text strings.Builder
	for i := span[0]; i <= span[1]; i++ {
		word, misc := conlluCell(doc.Tokens[i], "words", notes), "_"
		text.WriteString(word)
		if glued[i] {
			misc = "SpaceAfter=No"
		} else if i < span[1] {
			text.WriteByte(' ')
		}
		if doc.Speakers != nil && doc.Speakers[i] != doc.Speakers[span[0]] {
			notes.add("words given to the speaker who starts their sentence", 1)
		}
		// The format demands a tag and a tree. X and dep are its ways to say that they are unknown.
		dependency := "1\tdep"
		if i == span[0] {
			dependency = "0\troot"
		}
		row := fmt.Sprintf("%d\t%s\t_\tX\t_\t_\t%s\t_\t", i-span[0]+1, word, dependency)
		rows = append(rows, sourceLine{text: row, labels: misc, kind: wordLine})
	}

	w.sentences++
	lines := []sourceLine{{text: fmt.Sprintf("# sent_id = %d", w.sentences)}}
	if doc.Speakers != nil && doc.Speakers[span[0]] != "" {
		lines = append(lines, sourceLine{text: "# speaker = " + conlluCell(doc.Speakers[span[0]], "speakers' names", notes)})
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
		// A word that starts with a combining mark would fuse with the one before it in the sentence's text.
		glued[i] = i+1 < len(glued) && rest != "" && len(rest) == len(after) &&
			norm.NFC.PropertiesString(strings.TrimSpace(doc.Tokens[i+1])+" ").BoundaryBefore()
	}
	return glued
}
