package coref

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"lingmess/internal/link"
	"lingmess/internal/offsets"
	"lingmess/internal/text/rewrite"
)

// addEntities turns a finished reading into the document's entities.
func (d *Document) addEntities(reading *link.Reading, singletons bool, canMention func(Range) bool) {
	n := naming{d, reading, d.modelLanguage.Namer(d.Text), d.speakerTest()}
	joins := reading.LinksByEntity() // Any other model gives fastcoref's answers.
	var chains []chain
	for _, spans := range reading.Entities(singletons || joins) {
		spans = slices.DeleteFunc(spans, func(span int) bool { return !canMention(d.rangeOf(reading.Spans[span])) })
		if len(spans) > 1 || len(spans) == 1 && (singletons || n.mayBeNamed(spans[0])) {
			chains = append(chains, n.chain(spans))
		}
	}
	if joins {
		chains = n.joinNamesakes(chains)
	}
	for _, c := range chains {
		if len(c.spans) > 1 || singletons || c.given {
			d.Entities = append(d.Entities, c.Entity)
		}
	}
}

// naming makes entities of the linked spans of one document.
type naming struct {
	*Document
	reading   *link.Reading
	namer     rewrite.Namer
	isSpeaker func(Mention) bool
}

// A chain is an entity, with what is needed to join it to another.
type chain struct {
	Entity
	spans  []int // indices into the reading's
	bearer link.Bearer
}

// mayBeNamed spares the work on most spans that are alone.
func (n naming) mayBeNamed(span int) bool {
	_, identity := n.reading.Known(span)
	m := n.mention(n.reading, span)
	return identity != 0 || n.isSpeaker(m) || strings.ContainsFunc(m.Text, unicode.IsUpper)
}

func (n naming) chain(spans []int) chain {
	c := chain{Entity: Entity{Type: n.reading.EntityType(spans)}, spans: spans}
	c.bearer.Type = c.Type
	for _, span := range spans {
		c.Mentions = append(c.Mentions, n.mention(n.reading, span))
	}
	certain := n.giveKnownName(&c)
	// Widening spans to whole words can move an entity's unlinked span from the front, and a namesake has no link.
	for i := range c.Mentions {
		if m := &c.Mentions[i]; m.Confidence == 0 {
			m.Confidence = cmp.Or(c.Mentions[0].Confidence, 1)
		}
	}
	c.Mentions[0].Confidence = 0

	mentions := n.places(c.Entity)
	if !c.given {
		c.Name = n.ownName(n.namer, mentions)
	}
	chances := n.namer.NameConfidences(mentions, antecedents(n.reading, spans), certain)
	for i, kind := range n.namer.Kinds(mentions) {
		// Zero would mean that nobody has judged the mention.
		c.Mentions[i].Kind, c.Mentions[i].NameConfidence = MentionKind(kind), min(max(chances[i], 1e-4), 1)
		mentions[i].Confidence = chances[i]
	}
	c.bearer.Names = n.namer.Names(mentions)
	c.giveFullName()
	return c
}

// giveFullName keeps a name that was given, except a speaker's label that the text has in a longer form.
func (c *chain) giveFullName() {
	names, isKnown := &c.bearer.Names, c.bearer.Identity < 0
	if c.given && (isKnown || !strings.Contains(" "+strings.ToLower(names.Full)+" ", " "+strings.ToLower(c.Name)+" ")) {
		others := slices.DeleteFunc(names.All, func(alias string) bool { return strings.EqualFold(alias, c.Name) })
		names.Full, names.All = c.Name, slices.Insert(others, 0, c.Name)
	}
	c.FullName, c.Aliases = cmp.Or(names.Full, c.Name), names.All
}

func (n naming) joinNamesakes(chains []chain) (joined []chain) {
	bearers := make([]link.Bearer, len(chains))
	for i, c := range chains {
		bearers[i] = c.bearer
	}
	for _, group := range link.JoinNamesakes(bearers) {
		if len(group) == 1 {
			joined = append(joined, chains[group[0]])
			continue
		}
		var spans []int
		for _, i := range group {
			spans = append(spans, chains[i].spans...)
		}
		slices.SortFunc(spans, func(a, b int) int { return offsets.ByPlace(n.reading.Spans[a].Span, n.reading.Spans[b].Span) })
		joined = append(joined, n.chain(spans))
	}
	return joined
}

// speakerTest returns a function that knows the mentions by which speakers mean themselves: "I", outside a quotation.
func (d *Document) speakerTest() func(Mention) bool {
	if d.Speakers == nil {
		return func(Mention) bool { return false }
	}
	quoted := d.modelLanguage.Quoted(d.Text, d.Words)
	return func(m Mention) bool { return d.modelLanguage.MeansSpeaker(m.Text) && !quoted[m.FirstWord] }
}

// giveKnownName names an entity that is a known one, or else that someone calls "I". It marks the mentions that show it.
func (n naming) giveKnownName(c *chain) (certain []bool) {
	certain = make([]bool, len(c.spans))
	for i, span := range c.spans {
		if known, identity := n.reading.Known(span); identity != 0 && (!c.given || known.Name == c.Name) {
			c.Name, c.ID, c.numericID, c.Type = known.Name, known.ID, known.NumericID, cmp.Or(known.Type, c.Type)
			c.given, c.bearer.Identity, certain[i] = true, int(identity), true
		}
	}
	for i, m := range c.Mentions {
		if !n.isSpeaker(m) {
			continue
		}
		if name := n.Speakers[m.FirstWord]; name != "" && (!c.given || name == c.Name) {
			c.Name, c.given, certain[i] = name, true, true
		}
	}
	return certain
}

// ownName returns the name that an entity's mentions, of which there must be one, give it.
func (d *Document) ownName(namer rewrite.Namer, mentions []rewrite.Mention) string {
	if name, ok := namer.Label(mentions); ok {
		return name
	}
	return d.Text[mentions[0].Start:mentions[0].End]
}

func antecedents(reading *link.Reading, spans []int) [][]rewrite.Link {
	links := make([][]rewrite.Link, len(spans))
	for i, shares := range reading.Antecedents(spans) {
		for _, share := range shares {
			links[i] = append(links[i], rewrite.Link{Antecedent: share.Span, Probability: float64(share.Probability)})
		}
	}
	return links
}

func (d *Document) mention(reading *link.Reading, index int) Mention {
	span := reading.Spans[index]
	place := d.rangeOf(span)
	m := Mention{
		Text: d.Text[place.Start:place.End], Start: place.Start, End: place.End,
		FirstWord: span.First, LastWord: span.Last, Confidence: float64(span.Confidence),
	}
	if pair, ok := reading.Reason(index); ok {
		m.Link = new(d.link(reading, pair))
	}
	return m
}

func (d *Document) link(reading *link.Reading, pair link.Pair) Link {
	return Link{
		Antecedent: d.rangeOf(reading.Spans[pair.Antecedent]), Type: pair.Type,
		Mention: float64(pair.Mention), Shared: float64(pair.Shared), Expert: float64(pair.Expert),
	}
}

func (d *Document) rangeOf(span link.KeptSpan) Range {
	return Range{Start: d.Words[span.First].Start, End: d.Words[span.Last].End}
}
