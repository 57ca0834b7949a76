package model

import "slices"

// segments are windows as the encoder reads them.
type segments struct {
	ids     []int32 // end to end
	lengths []int
	rows    []int // for each subword of the windows, the place in ids that gives its vector
}

func (c Config) segments(windows []Window) (all segments) {
	for _, w := range windows {
		switch {
		case c.readsWhole():
			all.add(w.IDs, 0, len(w.IDs))
		case c.Own.SegmentOverlap > 0:
			all.addOverlapping(w, c.Head.MaxSegment, c.Own.SegmentOverlap)
		default: // As fastcoref does: anywhere, and with no special tokens of their own.
			for part := range slices.Chunk(w.IDs, c.Head.MaxSegment) {
				all.add(part, 0, len(part))
			}
		}
	}
	return all
}

// add appends a segment, of which ids[from:to] are wanted and the rest is context.
func (s *segments) add(ids []int32, from, to int) {
	for i := from; i < to; i++ {
		s.rows = append(s.rows, len(s.ids)+i)
	}
	s.ids, s.lengths = append(s.ids, ids...), append(s.lengths, len(ids))
}

// addOverlapping cuts a window into segments of about equal length, between sentences where it can. Each has the two
// special tokens, and starts with up to overlap subwords of the one before.
func (s *segments) addOverlapping(w Window, limit, overlap int) {
	end, room := len(w.IDs)-1, limit-overlap-2
	for from := 1; from < end; {
		start, to := max(1, from-overlap), end
		for start < from && w.Words[start] == w.Words[start-1] {
			start++
		}
		if end-start+2 > limit {
			parts := (end - from + room - 1) / room
			to = min(end, w.cut(from, min(room, (end-from)/parts+overlap)))
		}
		ids := slices.Concat(w.IDs[:1], w.IDs[start:to], w.IDs[end:])
		first, last := from-start+1, len(ids)-1
		if from == 1 {
			first = 0
		}
		if to == end {
			last++
		}
		s.add(ids, first, last)
		from = to
	}
}
