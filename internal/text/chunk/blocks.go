package chunk

import (
	"cmp"
	"slices"
	"strings"

	"lingmess/internal/offsets"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/markup"
)

// A block is a paragraph, a turn, an item, a cell, a heading or a piece of code.
type block struct {
	offsets.Range // of the source, from its first word to its last
	seam          seam
	speaker       string
	mark          string // of its item
	cells         int    // that end between the block before and it, in its row

	isCode, hasTags bool
	isHeading       bool
	headings        []string
	header          offsets.Range // the blocks that name its table's columns
}

// longestLabel bounds, in bytes, what is repeated in many chunks. A longer heading is read as a paragraph.
const longestLabel = 500

// label returns a title or a name, or "" if it is too long to repeat.
func label(text string) string {
	if len(text) > longestLabel {
		return ""
	}
	return text
}

// blocks leaves out the headings that have something under them, which then stand in its headings.
func (d Document) blocks(maxWords int) []block {
	outline := markup.ReadOutline(d.Source, d.Kind)
	l := layout{title: cmp.Or(label(strings.Join(strings.Fields(d.Title), " ")), label(outline.Title))}
	l.setHeadings()
	elements := outline.Elements
	for _, b := range d.proseBlocks(maxWords) {
		for ; len(elements) > 0 && elements[0].Start <= b.Start; elements = elements[1:] {
			l.open(elements[0])
		}
		l.add(b)
	}
	for _, e := range elements {
		l.open(e)
	}
	return l.blocks
}

// proseBlocks cuts the prose at blank lines, where the speaker changes, and around code that cannot stay in a sentence.
func (d Document) proseBlocks(maxWords int) (blocks []block) {
	text, code := d.Prose.Text, d.Prose.Code()
	end, isOpen := 0, false
	for i, w := range d.Words {
		place, speaker := d.inSource(w), ""
		if place.Len() <= 0 || w.Start < end {
			continue
		}
		if i < len(d.Speakers) {
			speaker = d.Speakers[i]
		}
		for len(code) > 0 && code[0].End <= w.Start {
			code = code[1:]
		}
		b := block{Range: place, speaker: speaker, seam: betweenParagraphs}
		if written := place.In(d.Source); len(code) > 0 && code[0] == w {
			b.hasTags = written[0] == '<' || d.Kind == markup.HTML
			b.isCode = strings.HasPrefix(written, "```") && strings.Contains(written, "\n") || len(strings.Fields(written)) > maxWords
		}
		last := len(blocks) - 1
		switch goesOn := isOpen && !b.isCode && blocks[last].speaker == speaker; {
		case goesOn && !isBlankLine(text[end:w.Start]):
			blocks[last].End = place.End
		case goesOn && d.Kind == markup.Chat && lexicon.StartsLower(w.In(text)) && !strings.ContainsAny(text[end-1:end], ".!?"):
			b.seam = betweenLines // A sentence of subtitles runs on into the next cue.
			fallthrough
		default:
			blocks = append(blocks, b)
		}
		end, isOpen = w.End, !b.isCode
	}
	return blocks
}

func (d Document) inSource(prose offsets.Range) (place offsets.Range) {
	place.Start, place.End = d.Prose.ToSource(prose.Start, prose.End)
	return place
}

func lineEnds(gap string) int { return max(strings.Count(gap, "\n"), strings.Count(gap, "\r")) }

func isBlankLine(gap string) bool { return lineEnds(gap) > 1 || strings.Contains(gap, "\u2029") }

// A layout gives each block its place in the outline.
type layout struct {
	blocks []block
	next   block // what the elements that have opened since the last block say of the next

	title    string
	path     []markup.Element // the headings that are open
	headings []string         // the title and their words
	inBody   bool             // the last heading has a block under it

	table, row markup.Element // the outermost table, and the latest row
	header     offsets.Range
	rowIsEmpty bool // no cell of the row has opened
}

func (l *layout) open(e markup.Element) {
	switch e.Role {
	case markup.Heading:
		l.openHeading(e)
	case markup.Item:
		l.next.mark, l.next.seam = e.Text, max(l.next.seam, betweenRows)
	case markup.Table:
		if e.Start >= l.table.End {
			l.table, l.header, l.next.seam = e, offsets.Range{}, max(l.next.seam, betweenParagraphs)
		}
	case markup.Row:
		l.row, l.rowIsEmpty, l.next.cells, l.next.seam = e, true, 0, max(l.next.seam, betweenRows)
	case markup.Cell:
		if !l.rowIsEmpty {
			l.next.cells++
		}
		l.rowIsEmpty, l.next.seam = false, max(l.next.seam, betweenCells)
	case markup.CodeBlock:
		if last := len(l.blocks) - 1; last < 0 || l.blocks[last].End <= e.Start {
			l.add(block{Range: e.Range, seam: betweenParagraphs, isCode: true, hasTags: e.HasTags})
		}
	}
}

func (l *layout) openHeading(e markup.Element) {
	if e.Text == "" {
		return
	}
	// A heading that the next one keeps in its path needs no chunk of its own.
	if last := len(l.path) - 1; last >= 0 && l.path[last].Level < e.Level && len(e.Text) <= longestLabel {
		l.dropHeading()
	}
	l.path = slices.DeleteFunc(l.path, func(outer markup.Element) bool { return outer.Level >= e.Level })
	if l.inBody = false; len(e.Text) <= longestLabel {
		l.path = append(l.path, e)
	}
	l.next.seam = betweenSections
	l.setHeadings()
}

// dropHeading takes back the blocks of the last heading, if nothing has followed them.
func (l *layout) dropHeading() {
	for last := len(l.blocks) - 1; len(l.path) > 0 && last >= 0 && l.blocks[last].isHeading && l.blocks[last].Start >= l.path[len(l.path)-1].Start; last-- {
		l.blocks = l.blocks[:last]
	}
}

func (l *layout) setHeadings() {
	l.headings = nil
	if l.title != "" {
		l.headings = append(l.headings, l.title)
	}
	for _, e := range l.path {
		l.headings = append(l.headings, e.Text)
	}
	l.headings = slices.CompactFunc(l.headings, strings.EqualFold)
}

func (l *layout) add(b block) {
	b.mark, b.headings = l.next.mark, l.headings
	b.isHeading = len(l.path) > 0 && b.End <= l.path[len(l.path)-1].End
	if !b.isHeading && !l.inBody {
		l.dropHeading()
		l.inBody, l.next.seam = true, betweenSections
	}
	last := len(l.blocks) - 1
	inTable := b.Start < l.table.End
	switch {
	case l.next.seam == betweenSections:
		b.seam = betweenSections
	case last >= 0 && l.blocks[last].speaker != b.speaker:
		b.seam = betweenTurns
	case inTable:
		b.seam = cmp.Or(l.next.seam, betweenLinesOfSentences)
	case l.next.mark != "":
		b.seam = betweenRows
	case last >= 0 && l.blocks[last].isCode && b.isCode && !b.hasTags:
		b.seam = betweenRows // They may be parts of one indented block.
	}
	if inTable {
		if b.cells = l.next.cells; l.row.Head && l.row.Start == l.table.Start && b.End <= l.row.End && !b.isHeading {
			l.header = offsets.Range{Start: len(l.blocks) - l.header.Len(), End: len(l.blocks) + 1}
		}
		if l.header.Len() > 0 && l.header.End <= len(l.blocks) && l.blocks[l.header.End-1].End-l.blocks[l.header.Start].Start <= 4*longestLabel {
			b.header = l.header
		}
	}
	l.blocks, l.next = append(l.blocks, b), block{}
}
