package entity_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/link/entity"
	"lingmess/internal/text/words"
)

// identified lists the spans that are forced, as "words:name".
func (s scene) identified() string {
	source, _ := s.parse()
	l := entity.Linker{Words: words.Texts(source.Text, source.Words), Language: source.Language, Known: entity.Know(source)}
	var spans []entity.ScoredSpan
	for _, span := range l.Known.Forced(0, len(l.Words)) {
		spans = append(spans, entity.ScoredSpan{Span: span, Whole: true})
	}
	l.Add(spans)
	var found []string
	for i, span := range spans {
		found = append(found, strings.Join(l.Words[span.First:span.Last+1], " ")+":"+l.Known.Name(l.Identity(i)))
	}
	return strings.Join(found, ", ")
}

func TestSpellings(t *testing.T) {
	named := []entity.Named{
		{Name: "Rose Hale", Aliases: []string{"Rose", "Hale", "Miss Hale", "the nurse"}}, {Name: "Will Hale", Aliases: []string{"Will", "Hale"}},
		{Name: "Tom Reed", Aliases: []string{"Reed"}}, {Name: "Zoe\u0308"}, {Name: "Tom Reed"}, {Name: "iPhone"},
	}
	for text, want := range map[string]string{
		"Rose Hale saw Miss\nHale.":           "Rose Hale:Rose Hale, Miss Hale:Rose Hale",
		"A rose for ROSE. The nurse's rose.":  "ROSE:Rose Hale, The nurse:Rose Hale",
		"Hale is either.":                     "",
		"Will you ask Will?":                  "Will:Will Hale",
		"Mr. Reed, Dr. Reed and Tom Reed":     "Reed:Tom Reed, Reed:Tom Reed, Tom Reed:Tom Reed",
		"Mrs. Reed, Anna Reed and Rose Quinn": "",
		"Yesterday Reed gave Zoë an iPhone.":  "Reed:Tom Reed, Zoë:Zoe\u0308, iPhone:iPhone",
		"Ask Miss\n\nHale":                    "",
	} {
		assert.Equal(t, want, scene{marked: text, named: named}.identified(), text)
	}
}

func TestSpeakers(t *testing.T) {
	speakers := map[string]string{"Well": "Ana", "Oh": "Raj Rao", "So": "Mei"}
	for text, want := range map[string]string{
		"Well, I fixed it. Oh, did you? Show me.":                               "I:Ana, you:Ana, me:Raj Rao",
		"Well, you know, you all saw World War I. Oh, a mine.":                  "",
		`Well, he said "I like you" to me. Oh.`:                                 "me:Ana",
		"Well, can you? Oh, no. So, Raj, will you? Well, Mei is here, you see.": "you:Raj Rao",
	} {
		assert.Equal(t, want, scene{marked: text, speakers: speakers}.identified(), text)
	}
	known := []entity.Named{{Name: "Ana Ruiz", Aliases: []string{"Ana"}}}
	assert.Equal(t, "I:Ana Ruiz", scene{marked: "Well, I did.", speakers: speakers, named: known}.identified())
}
