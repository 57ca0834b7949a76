package entity

import "lingmess/internal/text"

// A model keeps several readings of one mention: "Ines" and "Ines's", "the house" and "the house by the sea". They have
// the same head word. Left alone, they become two mentions of one entity, or start two chains for one thing.

// findTwins lets one of the spans from start on stand for all that have its head: one that the caller knows, else,
// when linking by entity, the likeliest. Mentions that the caller gave all stay.
func (l *Linker) findTwins(start int) {
	if l.Known.given || !l.ByEntity && len(l.Known.forced) == 0 {
		return
	}
	rank := func(s span) (rank int) {
		if s.identity != 0 {
			rank += 2
		}
		if s.Whole {
			rank++
		}
		return rank
	}
	best := map[int]int{} // by head
	for i := start; i < len(l.spans); i++ {
		head := l.profileOf(i).Head
		rival, ok := best[head]
		if by := rank(l.spans[i]) - rank(l.spans[rival]); !ok || by > 0 || by == 0 && l.spans[i].Score > l.spans[rival].Score {
			best[head] = i
		}
	}
	for i := start; i < len(l.spans); i++ {
		s, head := &l.spans[i], l.profileOf(i).Head
		twin := l.spans[best[head]]
		if head != text.NoWord && (s.identity == 0 || s.Span == twin.Span) && (l.ByEntity || twin.identity != 0) {
			s.twin, s.identity = best[head], twin.identity
		}
	}
}

// isDropped reports whether a span takes no part in linking. The twins of a known mention do, since the model may have
// given its links to "Mr. Darcy" where the caller knows "Darcy".
func (l *Linker) isDropped(index int) bool {
	return l.spans[index].twin != index && l.spans[index].identity == 0
}
