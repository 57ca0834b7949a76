// Package offsets has the two ways to say where something is in a text: by its bytes, and by its words.
// The public packages give them aliases, so a place passes through every stage as it is.
package offsets

import "cmp"

// A Range is the bytes text[Start:End].
type Range struct{ Start, End int }

// In returns what stands there.
func (r Range) In(text string) string { return text[r.Start:r.End] }

// Len counts its bytes.
func (r Range) Len() int { return r.End - r.Start }

// A Span runs from its first word, or subword, to its last, inclusive.
type Span struct{ First, Last int }

// ByPlace orders spans by their first word, then their last.
func ByPlace(a, b Span) int { return cmp.Or(a.First-b.First, a.Last-b.Last) }
