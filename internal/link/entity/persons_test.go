package entity_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASpeakerIsNotWhoIsSpokenOf(t *testing.T) {
	type scores = map[[2]int]float32
	for _, c := range []struct {
		marked string
		scores scores
		want   string
	}{
		{"Well, [Maria] called. [I] will cover. Oh, is [she] ill?", scores{{1, 0}: 9, {2, 1}: 9, {2, 0}: 2}, "Maria=she"},
		{"Well, [the nurse] called. [I] will cover. Oh, is [she] ill?", scores{{1, 0}: 9, {2, 0}: 9}, "the nurse=she"},
		{"Well, [I] met [Maria]. Oh, is [she] ill?", scores{{1, 0}: 9, {2, 0}: 9, {2, 1}: 2}, "Maria=she"},
		{"Well, [Maria] called. Oh, thanks [Ana]. Is [she] ill?", scores{{1, 0}: 9, {2, 1}: 9, {2, 0}: 2}, "Maria=she"},
		{"Oh, [Ana] fixed it. Well, [I] did. Oh, [Maria] helped.", scores{{2, 0}: 9}, "Ana=I"},
		{"Oh, [Ana] fixed it. Well, [I] did. Oh, [she] is quick.", scores{{2, 0}: 2}, "Ana=I=she"},
		{"Oh, meet [Dr. Ana Ruiz]. Well, [I] am glad.", scores{{1, 0}: 2}, "Dr. Ana Ruiz=I"},
		{"Well, [I] am [Annie].", scores{{1, 0}: 2}, "I=Annie"},
	} {
		entities, _ := scene{marked: c.marked, scores: c.scores, speakers: map[string]string{"Well": "Ana", "Oh": "Raj"}, byEntity: true}.link()
		assert.Equal(t, c.want, strings.Join(entities, " "), c.marked)
	}
}

func TestANameThatBeganInTheSentenceBeforeIsShortened(t *testing.T) {
	s := scene{marked: "We audit [Firm A. [Kim Lee]] came. [He] sat.", scores: map[[2]int]float32{{2, 0}: 9}, byEntity: true}
	entities, _ := s.link()
	assert.Equal(t, []string{"Kim Lee=He"}, entities)
	s.byEntity = false
	entities, _ = s.link()
	assert.Equal(t, []string{"Firm A. Kim Lee=He"}, entities, "a published model keeps its answers")
}
