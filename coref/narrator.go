package coref

import (
	"encoding/json"
	"fmt"
	"sort"

	"lingmess/coref/corpus"
	"lingmess/internal/link/entity"
	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/language"
	"lingmess/internal/text/markup"
	"lingmess/internal/text/words"
)

// narratorOf returns a document's field "narrator". What is no string is some other field of the same name.
func narratorOf(doc *corpus.Document) (name string) {
	_ = json.Unmarshal(doc.Fields["narrator"], &name)
	return english.OneLine(name)
}

// narrator finds the forms of "I" and "we" that mean whoever has a name, which may be "".
func (v view) narrator(name string) (entity.Narrator, error) {
	narrator := entity.Narrator{Name: english.OneLine(name)}
	if len(narrator.Name) > entity.LongestName {
		return entity.Narrator{}, fmt.Errorf("the narrator's name has more than %d bytes", entity.LongestName)
	}
	if narrator.Name == "" {
		return narrator, nil
	}
	texts, cited := words.Texts(v.Text, v.Words), v.modelLanguage.Cited(v.Text, v.Words)
	blocks := markup.BlockQuotes(v.source, v.markup)
	for i, word := range v.Words {
		who := v.modelLanguage.Participant(texts, i)
		if who != language.Speaker && who != language.Group || cited[i] || overlaps(blocks, v.sourceRange(word)) {
			continue
		}
		var speaker string
		if v.Speakers != nil {
			speaker = v.Speakers[i]
		}
		turn := v.prose.TurnAt(word.Start)
		if speaker == "" && !v.prose.MayBeStranger(word.Start) || english.Fold(speaker) == english.Fold(narrator.Name) ||
			who == language.Group && turn != nil && english.SpeaksFor(turn.Role, narrator.Name) {
			narrator.Pronouns = append(narrator.Pronouns, offsets.Span{First: i, Last: i})
		}
	}
	return narrator, nil
}

// isNarrator reports whether an entity is the one that "I" and "we" were given to.
func (d *Document) isNarrator(entity Entity) bool {
	return d.Narrator != "" && entity.Name == d.Narrator
}

// overlaps reports whether a place shares a byte with one of some others, which are in order and apart.
func overlaps(others []Range, place Range) bool {
	i := sort.Search(len(others), func(i int) bool { return others[i].End > place.Start })
	return i < len(others) && others[i].Start < place.End
}
