package markup

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"lingmess/internal/offsets"
)

// Prose is the text that a model reads. Its methods take byte ranges.
type Prose struct {
	Text  string // blocks and turns are parted by a blank line
	Turns []Turn // of a chat, in order; text outside them has no speaker
	// HasStrangers says that there may be people in the conversation besides the speakers of Turns.
	HasStrangers bool

	under  *Prose          // what this was made from; nil for the source itself
	pieces []piece         // cover Text, and are in the order of under.Text too
	code   []offsets.Range // inline code and addresses, in order

	kept []func() []offsets.Range // each gives ranges of Text that must not change, in order and apart

	isSpoken    bool // it was read as turns
	hidesMarkup bool // what lies between pieces must be kept
	hasLinkDefs bool // a word in brackets may be a Markdown link
}

// A Turn is one speaker's part of [Prose.Text].
type Turn struct {
	Speaker    string
	Role       string // as the label gives it, or ""
	Start, End int
}

// A piece says that Text[start:end] stands for under.Text[from:to].
type piece struct {
	start, end, from, to int
	origin               origin
	syntax               syntax // of the place that it comes from
}

type origin uint8

const (
	copied  origin = iota // byte for byte
	decoded               // as a whole: an entity, an escape, a letter with its accents
	code                  // as a whole: inline code or an address
	added                 // from nothing: a break or a full stop
)

// IsSource reports whether the prose is the source itself.
func (p *Prose) IsSource() bool { return p.under == nil }

func (p *Prose) source() *Prose {
	for p.under != nil {
		p = p.under
	}
	return p
}

// Code lists the inline code and the addresses. They stay in the prose to keep its sentences whole.
func (p *Prose) Code() []offsets.Range { return p.code }

// ToSource maps a range of the prose to the source. It is empty for what the source does not have, as an added full stop.
func (p *Prose) ToSource(start, end int) (from, to int) {
	if p.under == nil {
		return start, end
	}
	return p.under.ToSource(p.down(start, end))
}

// FromSource maps a range of the source to the prose inside it. It is empty if there is none.
func (p *Prose) FromSource(from, to int) (start, end int) {
	if p.under == nil {
		return from, to
	}
	return p.up(p.under.FromSource(from, to))
}

// CanMention reports whether a range may be a mention: it lies in one block, and is more than code or an address.
func (p *Prose) CanMention(start, end int) bool {
	i := sort.Search(len(p.code), func(i int) bool { return p.code[i].End > start })
	if i < len(p.code) && p.code[i].Start <= start && end <= p.code[i].End {
		return false
	}
	if p.under == nil {
		return true
	}
	for _, c := range p.piecesIn(start, end) {
		if text := p.Text[c.start:c.end]; c.origin == added && text != " " && text != "\n" {
			return false
		}
	}
	return p.under.CanMention(p.down(start, end))
}

// piecesIn returns the pieces that share a byte with a range of Text.
func (p *Prose) piecesIn(start, end int) []piece {
	rest := p.pieces[sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].end > start }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].start >= end })]
}

// down maps a range of Text to under.Text. An empty one stays with the byte before it.
func (p *Prose) down(start, end int) (from, to int) {
	if start >= end {
		if end > 0 {
			_, to = p.down(end-1, end)
		}
		return to, to
	}
	pieces := p.piecesIn(start, end)
	if len(pieces) == 0 {
		return len(p.under.Text), len(p.under.Text)
	}
	first, last := pieces[0], pieces[len(pieces)-1]
	from, to = first.from, last.to
	if first.origin == copied {
		from += max(0, start-first.start)
	}
	if last.origin == copied {
		to -= max(0, last.end-end)
	}
	return from, to
}

// up maps a range of under.Text to Text.
func (p *Prose) up(from, to int) (start, end int) {
	i := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].to > from })
	j := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].from >= to })
	for i < j && p.pieces[i].origin == added {
		i++
	}
	for i < j && p.pieces[j-1].origin == added {
		j--
	}
	if i >= j || from >= to {
		return 0, 0
	}
	first, last := p.pieces[i], p.pieces[j-1]
	start, end = first.start, last.end
	if first.origin == copied {
		start += max(0, from-first.from)
	}
	if last.origin == copied {
		end -= max(0, last.to-to)
	}
	return start, end
}

// A builder makes a Prose from the one under it, piece by piece.
type builder struct {
	Prose
	text   strings.Builder
	syntax syntax // given to new pieces
}

func newBuilder(under *Prose) *builder { return &builder{Prose: Prose{under: under}} }

func (b *builder) copy(from, to int) { b.add(b.under.Text[from:to], from, to, copied) }

// add appends text, which stands for under.Text[from:to].
func (b *builder) add(text string, from, to int, how origin) {
	if text == "" {
		return
	}
	next := piece{start: b.text.Len(), end: b.text.Len() + len(text), from: from, to: to, origin: how, syntax: b.syntax}
	b.text.WriteString(text)
	if how == code {
		b.code = append(b.code, offsets.Range{Start: next.start, End: next.end})
	}
	if n := len(b.pieces); n > 0 && how == copied {
		if last := &b.pieces[n-1]; last.origin == copied && last.to == from && last.syntax == b.syntax {
			last.end, last.to = next.end, next.to
			return
		}
	}
	b.pieces = append(b.pieces, next)
}

// done is how far under.Text has been read.
func (b *builder) done() int {
	if len(b.pieces) == 0 {
		return 0
	}
	return b.pieces[len(b.pieces)-1].to
}

func (b *builder) finish() *Prose {
	p := b.Prose
	p.Text = b.text.String()
	for _, r := range p.under.code {
		if start, end := p.up(r.Start, r.End); start < end {
			p.code = append(p.code, offsets.Range{Start: start, End: end})
		}
	}
	for _, turn := range p.under.Turns {
		turn.Start, turn.End = p.up(turn.Start, turn.End)
		p.Turns = append(p.Turns, turn)
	}
	p.isSpoken, p.HasStrangers = p.isSpoken || p.under.isSpoken, p.HasStrangers || p.under.HasStrangers
	slices.SortFunc(p.code, func(a, b offsets.Range) int { return cmp.Compare(a.Start, b.Start) })
	return &p
}
