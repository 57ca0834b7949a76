package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"lingmess/categorize"
	"lingmess/coref"
)

// hostile is text that tries to leave every place where the renderers put it.
const hostile = "</mark></script><script>window.ran=1</script><img src=x onerror=\"window.ran=1\">'&amp;{{.}}<!--\x00\x1b[2J\u009b\xff\rZoë👩‍🔬"

// hostileShown is the same as people see it.
const hostileShown = "</mark></script><script>window.ran=1</script><img src=x onerror=\"window.ran=1\">'&amp;{{.}}<!--␀␛[2J��␍Zoë👩‍🔬"

// document makes an entity of each list of ranges, named by the first. Each mention links to the one before it.
func document(text string, entities ...[]coref.Range) *coref.Document {
	doc := &coref.Document{Text: text}
	for _, ranges := range entities {
		e := coref.Entity{Name: text[ranges[0].Start:ranges[0].End]}
		for i, r := range ranges {
			m := coref.Mention{Text: text[r.Start:r.End], Start: r.Start, End: r.End}
			if i > 0 {
				m.Confidence = 0.87
				m.Link = &coref.Link{Antecedent: ranges[i-1], Type: categorize.EntityPronoun, Mention: 1.5, Shared: -0.25, Expert: 3}
			}
			e.Mentions = append(e.Mentions, m)
		}
		doc.Entities = append(doc.Entities, e)
	}
	return doc
}

// phrases is document with each mention given by its text, which is looked for after the entity's previous mention.
func phrases(text string, entities ...[]string) *coref.Document {
	ranges := make([][]coref.Range, len(entities))
	for i, mentions := range entities {
		end := 0
		for _, mention := range mentions {
			start := end + strings.Index(text[end:], mention)
			end = start + len(mention)
			ranges[i] = append(ranges[i], coref.Range{Start: start, End: end})
		}
	}
	return document(text, ranges...)
}

func nested() *coref.Document {
	return phrases("Tom met his sister. She waved to him.", []string{"Tom", "his", "him"}, []string{"his sister", "She"})
}

func crossing() *coref.Document {
	return phrases("The old mill road bends. It ends.", []string{"The old mill"}, []string{"mill road", "It"})
}

// described has an entity with all that can be known of one.
func described() *coref.Document {
	doc := phrases("Smith waved. She left.", []string{"Smith", "She"})
	e := &doc.Entities[0]
	e.FullName, e.Aliases, e.Type, e.ID = "Jane Smith", []string{"Jane Smith", "Smith", "JS"}, "person", "Q42"
	return doc
}

func attack() *coref.Document {
	return phrases(hostile+" left. It "+hostile, []string{hostile, "It"})
}

// book has 105,000 words and 15,000 mentions: 5,000 of entity 1, and 4 of each of 2,500 others.
func book(paragraphEnd string) *coref.Document {
	var text strings.Builder
	entities := make([][]coref.Range, 2501)
	for i := range 15000 {
		number, mention := 0, "she"
		if i%3 > 0 {
			number = 1 + (i-i/3-1)%2500
			mention = fmt.Sprint("Guest", number)
		}
		text.WriteString("Later on ")
		entities[number] = append(entities[number], coref.Range{Start: text.Len(), End: text.Len() + len(mention)})
		text.WriteString(mention + " walked down the lane. ")
		if i%10 == 9 {
			text.WriteString(paragraphEnd)
		}
	}
	return document(text.String(), entities...)
}

// tangle draws a text of awkward words, with mentions that nest and cross at will.
func tangle(t *rapid.T) *coref.Document {
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "Zoë", " ", "\n", "\r\n", "猫", "\x1b", "\x9b", "<b>", "&"}), 1, 12).Draw(t, "words")
	offset := func(word int) int { return len(strings.Join(words[:word], "")) }
	span := rapid.Custom(func(t *rapid.T) coref.Range {
		first := rapid.IntRange(0, len(words)-1).Draw(t, "first")
		return coref.Range{Start: offset(first), End: offset(rapid.IntRange(first+1, len(words)).Draw(t, "end"))}
	})
	spans := rapid.SliceOfNDistinct(span, 0, len(words), rapid.ID).Draw(t, "spans")
	return document(strings.Join(words, ""), slices.Collect(slices.Chunk(spans, 2))...)
}

var errFull = errors.New("the disk is full")

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }
