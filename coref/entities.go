package coref

import (
	"cmp"
	"slices"

	"lingmess/internal/link"
	"lingmess/internal/text"
	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/rewrite"
	"lingmess/internal/text/words"
)

// addEntities turns a finished reading into the document's entities.
func (d *Document) addEntities(reading *link.Reading, singletons bool, canMention func(Range) bool) {
	namer, isSpeaker := rewrite.NewNamer(d.lexicon, d.Text), d.speakerTest()
	for _, all := range reading.Entities(singletons) {
		spans := slices.DeleteFunc(slices.Clone(all), func(span int) bool { return !canMention(d.rangeOf(reading.Spans[span])) })
		if len(spans) == 0 {
			continue
		}
		var entity Entity
		for _, span := range spans {
			entity.Mentions = append(entity.Mentions, d.mention(reading, span))
		}
		certain := d.giveKnownName(&entity, reading, spans, isSpeaker)
		if len(spans) == 1 && !singletons && !entity.given {
			continue
		}
		// Widening spans to whole words can move an entity's unlinked span from the front.
		for i := range entity.Mentions {
			if m := &entity.Mentions[i]; m.Confidence == 0 {
				m.Confidence = cmp.Or(entity.Mentions[0].Confidence, 1)
			}
		}
		entity.Mentions[0].Confidence = 0

		mentions := d.places(entity)
		if !entity.given {
			entity.Name = d.ownName(namer, mentions)
		}
		chances := namer.NameConfidences(mentions, antecedents(reading, spans), certain)
		for i, kind := range namer.Kinds(mentions) {
			// Zero would mean that nobody has judged the mention.
			entity.Mentions[i].Kind, entity.Mentions[i].NameConfidence = MentionKind(kind), min(max(chances[i], 1e-4), 1)
		}
		d.Entities = append(d.Entities, entity)
	}
}

// speakerTest returns a function that knows the mentions by which speakers mean themselves: "I", outside a quotation.
func (d *Document) speakerTest() func(Mention) bool {
	switch {
	case d.Speakers == nil:
		return func(Mention) bool { return false }
	case d.lexicon.IsEnglish():
		quotations := english.FindQuotations(d.Text)
		return func(m Mention) bool {
			pro, _ := english.LookUpPronoun(m.Text)
			return pro.IsSpeaker() && quotations.At(m.Start) == 0
		}
	default:
		quoted := text.Quoted(d.lexicon, words.Texts(d.Text, d.Words))
		return func(m Mention) bool {
			pro, _ := d.lexicon.Pronoun(m.Text)
			return pro.Person == lexicon.FirstSingular && !quoted[m.FirstWord]
		}
	}
}

// giveKnownName names an entity that is a known one, or else that someone calls "I". It marks the mentions that show it.
func (d *Document) giveKnownName(entity *Entity, reading *link.Reading, spans []int, isSpeaker func(Mention) bool) (certain []bool) {
	knownName := func(i int) string {
		name, _ := reading.KnownName(spans[i])
		return name
	}
	speaker := func(i int) string {
		if m := entity.Mentions[i]; isSpeaker(m) {
			return d.Speakers[m.FirstWord]
		}
		return ""
	}
	certain = make([]bool, len(spans))
	for _, nameOf := range []func(int) string{knownName, speaker} {
		for i := range spans {
			if name := nameOf(i); name != "" && (!entity.given || name == entity.Name) {
				entity.Name, entity.given, certain[i] = name, true, true
			}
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
	return Range{d.Words[span.First].Start, d.Words[span.Last].End}
}
