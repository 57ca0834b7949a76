// Package chunk cuts a document into pieces for a search index, and writes each as plain text.
//
// A document becomes a row of words, with a seam between each two that is as strong as what it parts:
//
//	outline and prose → blocks → words with seams → chunks, each cut at the strongest seam within its limit
package chunk

import (
	"slices"

	"lingmess/internal/offsets"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/markup"
)

// A Document is a source with its prose.
type Document struct {
	Source   string
	Kind     markup.Kind
	Prose    *markup.Prose
	Words    []offsets.Range // of Prose.Text
	Speakers []string        // nil, or one for each word
	Lexicon  *lexicon.Lexicon
	Title    string // comes before any that the source has
}

// Limits bound a chunk. Both must be above 0.
type Limits struct{ Words, Sentences int }

// A Chunk is a range of the source.
type Chunk struct {
	offsets.Range
	Headings []string      // from the title inwards
	Prose    offsets.Range // what it holds of Prose.Text

	lead          offsets.Range // the prose of its first paragraph that earlier chunks hold
	header, parts []part
}

// A seam says what the gap before a word parts. A chunk is cut at the strongest that it can reach.
type seam uint8

const (
	inCode seam = iota // two words of inline code
	betweenWords
	betweenClauses
	betweenLines // of a code block, or of one sentence of subtitles
	betweenCells
	betweenSentences
	betweenLinesOfSentences
	betweenRows // and the items of a list
	betweenParagraphs
	betweenTurns
	betweenSections
)

// Cut returns the chunks in order. Each word of the prose and of the code blocks is in one, or else in its headings.
func Cut(d Document, limits Limits) (chunks []Chunk) {
	blocks := d.blocks(limits.Words)
	row := d.row(blocks)
	for len(row) > 0 {
		count := reach(row, limits)
		if c := d.chunk(blocks, row[:count]); len(c.parts) > 0 || blocks[row[0].block].isHeading { // not markup alone
			chunks = append(chunks, c)
		}
		row = row[count:]
	}
	if d.Kind == markup.HTML {
		takeInTags(d.Source, chunks)
	}
	return chunks
}

// reach returns how many of the words go into the next chunk.
func reach(row []word, limits Limits) (count int) {
	words, sentences, best := 1, 1, inCode
	for i := 1; i < len(row); i++ {
		if row[i].seam >= best {
			count, best = i, row[i].seam
		}
		if row[i].seam >= betweenSentences {
			sentences++
		}
		if words += 1 + row[i].skipped; words > limits.Words || sentences > limits.Sentences || best == betweenSections {
			return count
		}
	}
	return len(row)
}

func (d Document) chunk(blocks []block, row []word) Chunk {
	first := &blocks[row[0].block]
	c := Chunk{Range: offsets.Range{Start: row[0].Start, End: row[len(row)-1].End}, Headings: slices.Clone(first.headings)}
	c.Prose.Start, c.Prose.End = d.Prose.FromSource(c.Start, c.End)
	if first.isHeading {
		return c
	}
	if !first.isCode && first.speaker == "" {
		c.lead.Start, c.lead.End = d.Prose.FromSource(first.Start, c.Start)
	}
	c.parts = d.parts(blocks[row[0].block:row[len(row)-1].block+1], c.Range)
	if head := first.header; head.Start < head.End && head.End <= row[0].block {
		c.header = d.parts(blocks[head.Start:head.End], offsets.Range{End: len(d.Source)})
	}
	return c
}
