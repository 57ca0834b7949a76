package chunk

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"lingmess/internal/offsets"
	"lingmess/internal/text/markup"
	"lingmess/internal/text/words"
)

// A word is what stands between spaces in the source. In HTML it is a word of the prose, since tags are many and say nothing.
type word struct {
	offsets.Range
	seam    seam // before it
	skipped int  // the words between it and the one before that are in no block, such as those of a comment
	block   int
}

// row returns the words of all blocks.
func (d Document) row(blocks []block) (row []word) {
	joints, code, done := d.joints(), d.Prose.Code(), 0
	for i, b := range blocks {
		first, extent := len(row), d.extent(blocks, i, done)
		for place := range d.wordsOf(b, extent) {
			w := word{Range: place, seam: betweenWords, block: i}
			gap := d.Source[done:w.Start]
			for len(code) > 0 && d.inSource(code[0]).End < w.Start {
				code = code[1:]
			}
			switch {
			case len(row) == first:
				if w.seam = b.seam; d.Kind != markup.HTML {
					w.skipped = len(strings.Fields(gap))
				}
			case b.isCode && lineEnds(gap) > 0:
				w.seam = betweenLines
			case len(code) > 0 && d.inSource(code[0]).Start < w.Start:
				w.seam = inCode
			case lineEnds(gap) > 0, strings.ContainsAny(d.Source[done-1:done], ",;:"):
				w.seam = betweenClauses
			}
			// A sentence is cut off at the first space after it, or else where the next starts.
			for ; len(joints) > 0 && (joints[0].Start <= w.Start || joints[0].End < w.End); joints = joints[1:] {
				joint := joints[0]
				if b.isCode || joint.Start <= b.Start || joint.End >= b.End {
					continue
				}
				if w.Start < joint.Start {
					row = append(row, word{offsets.Range{Start: w.Start, End: joint.End}, w.seam, w.skipped, i})
					w, gap = word{Range: offsets.Range{Start: joint.End, End: w.End}, block: i}, ""
				}
				w.seam = max(w.seam, betweenSentences)
			}
			if w.seam == betweenSentences && lineEnds(gap) > 0 && d.Kind != markup.HTML {
				w.seam = betweenLinesOfSentences
			}
			row, done = append(row, w), w.End
		}
	}
	return row
}

// joints returns, in the source, what lies between each two sentences.
func (d Document) joints() (joints []offsets.Range) {
	all := slices.DeleteFunc(slices.Clone(d.Words), func(w offsets.Range) bool { return w.Len() == 0 })
	next := 0
	for _, length := range words.SentencesIn(d.Lexicon, d.Prose.Text, all) {
		if next += length; next < len(all) {
			joints = append(joints, offsets.Range{Start: d.inSource(all[next-1]).End, End: d.inSource(all[next]).Start})
		}
	}
	return joints
}

// extent widens a block over its own markup, which is that on its lines, and for a turn the label above. It starts no
// earlier than the byte done.
func (d Document) extent(blocks []block, i, done int) offsets.Range {
	b, limit := blocks[i], len(d.Source)
	if i+1 < len(blocks) {
		limit = max(b.End, blocks[i+1].Start)
	}
	b.Start = max(b.Start, done)
	if b.End = max(b.End, b.Start); d.Kind == markup.HTML {
		return b.Range
	}
	before, after := d.Source[done:b.Start], d.Source[b.End:max(limit, b.End)]
	start := strings.LastIndexAny(before, "\r\n") + 1
	for d.Kind == markup.Chat && start > 0 { // up to a blank line
		above := strings.TrimSuffix(strings.TrimSuffix(before[:start], "\n"), "\r")
		if line := strings.LastIndexAny(above, "\r\n") + 1; strings.TrimSpace(above[line:]) != "" {
			start = line
		} else {
			break
		}
	}
	end := strings.IndexAny(after, "\r\n")
	switch {
	case b.isCode && strings.HasSuffix(b.In(d.Source), "\n"):
		end = 0
	case end < 0 && i+1 == len(blocks):
		end = len(after)
	case end < 0: // The next block is on the same line.
		end = max(0, strings.IndexFunc(after, unicode.IsSpace))
	}
	return offsets.Range{Start: done + start, End: b.End + end}
}

// wordsOf yields ranges of the source that are in order and apart.
func (d Document) wordsOf(b block, extent offsets.Range) iter.Seq[offsets.Range] {
	switch {
	case d.Kind != markup.HTML:
		return fields(extent.In(d.Source), extent.Start)
	case b.isCode:
		return fields(markup.BlankTags(extent.In(d.Source)), extent.Start)
	}
	start, end := d.Prose.FromSource(extent.Start, extent.End)
	return func(yield func(offsets.Range) bool) {
		done := extent.Start
		for field := range fields(d.Prose.Text[start:end], start) {
			place := d.inSource(field) // The words of inline code all have one place.
			if place.Start, place.End = max(place.Start, done), max(place.End, done); !yield(place) {
				return
			}
			done = place.End
		}
	}
}

// fields yields the places of what stands between spaces in a text that starts at the byte offset.
func fields(text string, offset int) iter.Seq[offsets.Range] {
	return func(yield func(offsets.Range) bool) {
		at := 0
		for field := range strings.FieldsSeq(text) {
			at += strings.Index(text[at:], field) + len(field)
			if !yield(offsets.Range{Start: offset + at - len(field), End: offset + at}) {
				return
			}
		}
	}
}

// takeInTags widens each chunk of HTML over the tags that open just before it and close just after it.
func takeInTags(source string, chunks []Chunk) {
	done := 0
	for i := range chunks {
		c, limit := &chunks[i], len(source)
		if i+1 < len(chunks) {
			limit = chunks[i+1].Start
		}
		for {
			before := strings.TrimRightFunc(source[done:c.Start], unicode.IsSpace)
			open := strings.LastIndexByte(before, '<')
			if open < 0 || strings.TrimSpace(markup.BlankTags(before[open:])) != "" || strings.ContainsAny(before[open+1:open+2], "/!") {
				break
			}
			c.Start = done + open
		}
		for {
			after := strings.TrimLeftFunc(source[c.End:limit], unicode.IsSpace)
			if !strings.HasPrefix(after, "</") || !strings.Contains(after, ">") {
				break
			}
			c.End = limit - len(after) + strings.IndexByte(after, '>') + 1
		}
		done = c.End
	}
}
