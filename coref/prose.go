package coref

import (
	"slices"
	"strings"

	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/markup"
	"lingmess/internal/text/words"
)

// Markup says how a text is written. The zero value is the same as [PlainText].
type Markup = markup.Kind

// The kinds of markup. Of any but PlainText the model reads the prose alone, and offsets still count the text's own bytes.
const (
	PlainText Markup = markup.Text
	Markdown  Markup = markup.Markdown
	HTML      Markup = markup.HTML
	Chat      Markup = markup.Chat // lines of "Name: words", with or without times
	Mail      Markup = markup.Mail // headers, a body and what it quotes; [lingmess/coref/corpus.Read] decodes one that is MIME-encoded
)

// ErrTooComplex is the error for Markdown that passes a limit, such as 200 levels of nesting.
var ErrTooComplex = markup.ErrTooComplex

// DetectMarkup guesses from the start of a text how it is written. It answers [PlainText] when in doubt.
func DetectMarkup(text string) Markup { return markup.Detect(text) }

// A view is a document as the model and the rewriter see it: its Text is the prose of the user's text.
type view struct {
	*Document
	prose  *markup.Prose
	source string
	markup Markup
}

// sourceRange maps a range of the prose to the user's text.
func (v view) sourceRange(r Range) Range {
	start, end := v.prose.ToSource(r.Start, r.End)
	return Range{Start: start, End: end}
}

func (v view) proseRange(r Range) Range {
	start, end := v.prose.FromSource(r.Start, r.End)
	return Range{Start: start, End: end}
}

func (v view) canMention(r Range) bool { return v.prose.CanMention(r.Start, r.End) }

// inSource returns the document with offsets into the user's text. The full stops that the prose added are no words of it.
func (v view) inSource() *Document {
	if v.prose.IsSource() {
		return v.Document
	}
	doc := *v.Document
	doc.Text, doc.Markup, doc.Words, doc.Speakers = v.source, v.markup, nil, nil
	index := make([]int, len(v.Words)) // in doc.Words
	for i, word := range v.Words {
		index[i] = len(doc.Words)
		if place := v.sourceRange(word); place.Start < place.End {
			doc.Words = append(doc.Words, place)
			if v.Speakers != nil {
				doc.Speakers = append(doc.Speakers, v.Speakers[i])
			}
		}
	}
	doc.moveEntities(v.sourceRange)
	for _, entity := range doc.Entities {
		for i := range entity.Mentions {
			m := &entity.Mentions[i]
			m.FirstWord, m.LastWord = index[m.FirstWord], index[m.LastWord]
		}
	}
	// An entity may have lost its first mention for being code.
	slices.SortStableFunc(doc.Entities, func(a, b Entity) int { return a.Mentions[0].Start - b.Mentions[0].Start })
	return &doc
}

// inProse is the reverse of inSource, for any Document, even one that a caller made. Words and mentions keep their
// indices: those with no prose become empty. A text that cannot be read has no prose at all.
func (d *Document) inProse() view {
	prose, err := markup.Read(d.Text, d.Markup)
	if err != nil {
		prose = markup.Nothing(d.Text)
	}
	v := view{Document: d, prose: prose, source: d.Text, markup: d.Markup}
	prose.Keep(func() []Range { return v.doubtfulPersons() })
	if prose.IsSource() {
		return v
	}
	v.Document = new(*d)
	v.Text, v.Markup, v.Words = prose.Text, "", make([]Range, len(d.Words))
	end := 0
	for i, word := range d.Words {
		if v.Words[i] = v.proseRange(word); v.Words[i].Start < end || v.Words[i].End == 0 {
			v.Words[i] = Range{Start: end, End: end}
		}
		end = v.Words[i].End
	}
	v.moveEntities(func(r Range) Range {
		if r.Start < 0 || r.End > len(d.Text) {
			return Range{}
		}
		return v.proseRange(r)
	})
	return v
}

// doubtfulPersons finds the mentions that depend on who speaks or is spoken to, where the text leaves that open.
// The model would take one person's "I" for another's there.
func (v view) doubtfulPersons() (places []Range) {
	pronouns := v.language().Lexicon()
	personOf := func(word string) lexicon.Person {
		pronoun, _ := pronouns.Pronoun(word)
		return pronoun.Person
	}
	var narrated []Range // The caller has said whose these are.
	for _, entity := range v.Entities {
		for _, m := range entity.Mentions {
			if person := personOf(m.Text); v.isNarrator(entity) && (person == lexicon.FirstSingular || person == lexicon.FirstPlural) {
				narrated = append(narrated, m.Range())
			}
		}
	}
	for _, entity := range v.Entities {
		owner, _, _ := strings.Cut(entity.Name, " ") // "my router"
		for _, m := range entity.Mentions {
			if m.Start < 0 || m.Start >= m.End || m.End > len(v.Text) || overlaps(narrated, m.Range()) {
				continue
			}
			person := max(personOf(v.Text[m.Start:m.End]), personOf(owner))
			if person != lexicon.Third && v.prose.SpeakerAt(m.Start) == "" || person == lexicon.Second && v.prose.HasStrangers {
				places = append(places, m.Range())
			}
		}
	}
	if places == nil || v.prose.Turns == nil && (v.Speakers != nil || v.prose.HasOneVoice()) {
		return nil
	}
	return places
}

// moveEntities replaces the entities by copies whose ranges are moved into d.Text.
func (d *Document) moveEntities(move func(Range) Range) {
	d.Entities = slices.Clone(d.Entities)
	for e := range d.Entities {
		mentions := slices.Clone(d.Entities[e].Mentions)
		for i := range mentions {
			m := &mentions[i]
			place := move(m.Range())
			m.Text, m.Start, m.End = d.Text[place.Start:place.End], place.Start, place.End
			if m.Link != nil {
				m.Link = new(*m.Link)
				m.Link.Antecedent = move(m.Link.Antecedent)
			}
		}
		d.Entities[e].Mentions = mentions
	}
}

// tokens returns the words and the sentences' lengths, as a corpus has them. Those of a plain text spell it.
func (d *Document) tokens() (tokens []string, sentences []int) {
	if !d.Markup.IsPlain() {
		d = d.inProse().Document
	}
	return words.Texts(d.Text, d.Words), words.SentencesIn(d.language().Lexicon(), d.Text, d.Words)
}
