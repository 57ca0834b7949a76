package entity_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/link/entity"
	"lingmess/internal/testutil"
)

func TestAnotherLanguageIsLinkedByItsOwnLexicon(t *testing.T) {
	type scores = map[[2]int]float32
	for name, c := range map[string]struct {
		code, marked   string
		scores         scores
		own, byEnglish string
	}{
		"no English plural": {"nl", "[De kaars] of [de lamp], [this thing].", scores{{2, 0}: 2, {2, 1}: 1}, "De kaars=this thing", "de lamp=this thing"},
		"gender, from an earlier pronoun": {
			"nl", "[Kim] zei dat [hij] [Sam] zag, en [haar] riep.", scores{{1, 0}: 9, {3, 0}: 2, {3, 2}: 1}, "Kim=hij Sam=haar", "Kim=hij=haar",
		},
		"one reading for each head": {"nl", "[[de man] uit Gent] lacht.", scores{{1, 0}: 5}, "", "de man=de man uit Gent"},
		"a head that comes first":   {"fr", "[[la maison] blanche] brûle.", scores{{1, 0}: 5}, "", "la maison=la maison blanche"},
		"names that differ":         {"de", "[Herr Jan Roth] traf [Herr Uwe Roth].", scores{{1, 0}: 5}, "", ""},
	} {
		s := scene{marked: c.marked, scores: c.scores, byEntity: true}
		entities, _ := s.link()
		assert.Equal(t, c.byEnglish, strings.Join(entities, " "), name)
		s.language = testutil.Lexicon(t, c.code)
		entities, _ = s.link()
		assert.Equal(t, c.own, strings.Join(entities, " "), name)
	}
}

func TestKnownNamesAndSpeakersInAnotherLanguage(t *testing.T) {
	s := scene{
		marked: "Salut, j'attends Jean-Luc et « mon ami ». Oui, d'Anne à moi, I said.", language: testutil.Lexicon(t, "fr"),
		named: []entity.Named{{Name: "Jean-Luc"}, {Name: "Anne"}}, speakers: map[string]string{"Salut": "Ida", "Oui": "Bo"},
	}
	assert.Equal(t, "j':Ida, Jean-Luc:Jean-Luc, Anne:Anne, moi:Bo", s.identified())
}
