package entity_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/link/entity"
	"lingmess/internal/offsets"
	"lingmess/internal/text/language"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/words"
)

// A scene is a text whose kept spans are in brackets, numbered by their place, with made-up scores.
type scene struct {
	marked   string
	scores   map[[2]int]float32 // of a span against an earlier one; the rest are far below 0
	doubted  []int              // spans with a negative f_m
	byEntity bool
	language *lexicon.Lexicon
	named    []entity.Named
	speakers map[string]string // a word that starts a turn, to its speaker
}

func (s scene) parse() (source entity.Source, spans []entity.ScoredSpan) {
	source.Text, source.Named = strings.NewReplacer("[", "", "]", "").Replace(s.marked), s.named
	source.Language = language.Of(cmp.Or(s.language, lexicon.English()))
	source.Words = source.Language.Split(source.Text)
	wordAt := func(offset int) int {
		return slices.IndexFunc(source.Words, func(w offsets.Range) bool { return w.End > offset })
	}
	var open []int
	for i, marks := 0, 0; i < len(s.marked); i++ {
		switch s.marked[i] {
		case '[':
			open, marks = append(open, wordAt(i-marks)), marks+1
		case ']':
			spans = append(spans, entity.ScoredSpan{Span: offsets.Span{First: open[len(open)-1], Last: wordAt(i - marks - 1)}, Score: 1, Whole: true})
			open, marks = open[:len(open)-1], marks+1
		}
	}
	slices.SortFunc(spans, func(a, b entity.ScoredSpan) int { return offsets.ByPlace(a.Span, b.Span) })
	for _, i := range s.doubted {
		spans[i].Score = -1
	}
	speaker := ""
	for _, word := range words.Texts(source.Text, source.Words) {
		if s.speakers[word] != "" {
			speaker = s.speakers[word]
		}
		if s.speakers != nil {
			source.Speakers = append(source.Speakers, speaker)
		}
	}
	return source, spans
}

// link returns the entities of several mentions, each as its mentions joined by "=", and every decision.
func (s scene) link() (entities []string, decisions []entity.Decision) {
	source, spans := s.parse()
	l := entity.Linker{Words: words.Texts(source.Text, source.Words), Known: entity.Know(source), ByEntity: s.byEntity, Temperature: 1}
	l.Language = source.Language
	l.Add(spans)
	mentions := make([][]string, len(spans))
	var candidates []int
	for q, span := range spans {
		scores := slices.Repeat([]float32{-50}, q)
		for c := range scores {
			if score, ok := s.scores[[2]int{q, c}]; ok {
				scores[c] = score
			}
		}
		d := l.Link(q, candidates, scores)
		if candidates, decisions = append(candidates, q), append(decisions, d); l.Twin(q) == q {
			mentions[d.Entity] = append(mentions[d.Entity], source.Text[source.Words[span.First].Start:source.Words[span.Last].End])
		}
	}
	for _, texts := range mentions {
		if len(texts) > 1 {
			entities = append(entities, strings.Join(texts, "="))
		}
	}
	return entities, decisions
}

func TestTheTwoWaysOfLinking(t *testing.T) {
	type scores = map[[2]int]float32
	for name, c := range map[string]struct {
		scene
		byAntecedent, byEntity string
	}{
		"weak links add up": {
			scene{marked: "[Kim] saw [Lee]. [Lee] is [the cook].", scores: scores{{2, 1}: 9, {3, 0}: 1.2, {3, 1}: 1, {3, 2}: 1}},
			"Kim=the cook Lee=Lee", "Lee=Lee=the cook",
		},
		"even past no antecedent": {
			scene{marked: "[Lee] sat. [Lee] is [the cook].", scores: scores{{1, 0}: 9, {2, 0}: -0.2, {2, 1}: -0.2}},
			"Lee=Lee", "Lee=Lee=the cook",
		},
		"a tie goes to the earlier, and beats no antecedent": {
			scene{marked: "[Kim] or [Lee] is [the cook].", scores: scores{{2, 0}: 0, {2, 1}: 0}}, "Kim=the cook", "Kim=the cook",
		},
		"number": {
			scene{marked: "[The coins] lay in [a dish]. [It] fell.", scores: scores{{2, 0}: 3, {2, 1}: 1}}, "The coins=It", "a dish=It",
		},
		"gender, from an earlier pronoun": {
			scene{marked: "[Kim] met [Lee]. [She] left, and [he] sat.", scores: scores{{2, 0}: 9, {3, 0}: 3, {3, 1}: 1}},
			"Kim=She=he", "Kim=She Lee=he",
		},
		"titles": {scene{marked: "[Mr. Diaz] met [Mrs. Diaz].", scores: scores{{1, 0}: 9}}, "Mr. Diaz=Mrs. Diaz", ""},
		"a telling word, also through a short form": {
			scene{marked: "[Lake Anne] froze. [The lake] is deep, unlike [Lake Louise].", scores: scores{{1, 0}: 9, {2, 1}: 9}},
			"Lake Anne=The lake=Lake Louise", "Lake Anne=The lake",
		},
		"a letter": {scene{marked: "[Company A] sued [Company C] too.", scores: scores{{1, 0}: 9}}, "Company A=Company C", ""},
		"an acronym": {
			scene{marked: "[The Bureau of Land Use] met. [The BLU] voted.", scores: scores{{1, 0}: -5}}, "", "The Bureau of Land Use=The BLU",
		},
		"an acronym that the text defines": {
			scene{marked: "We use [magnetic resonance imaging] (MRI). [MRI] is slow.", scores: scores{{1, 0}: -5}}, "", "magnetic resonance imaging=MRI",
		},
		"one reading of each mention": {
			scene{marked: "[Uma] came. [[Uma]'s] dog sat.", scores: scores{{1, 0}: 9, {2, 0}: 9}, doubted: []int{1}}, "Uma=Uma=Uma's", "Uma=Uma's",
		},
		"a list is not its last member": {
			scene{marked: "[Kim and [Lee]] came. [They] fed [Lee].", scores: scores{{2, 0}: 9, {3, 1}: 9}},
			"Kim and Lee=They Lee=Lee", "Kim and Lee=They Lee=Lee",
		},
	} {
		entities, _ := c.link()
		assert.Equal(t, c.byAntecedent, strings.Join(entities, " "), name)
		c.scene.byEntity = true
		entities, _ = c.link()
		assert.Equal(t, c.byEntity, strings.Join(entities, " "), name)
	}
}

func TestConfidenceIsTheEntitysShareOfTheSoftmax(t *testing.T) {
	ln := func(x float64) float32 { return float32(math.Log(x)) }
	s := scene{marked: "[Kim] saw [Lee]. [Lee] is [the cook].", scores: map[[2]int]float32{{2, 1}: 9, {3, 0}: ln(2), {3, 1}: ln(3), {3, 2}: ln(4)}}
	for _, s.byEntity = range []bool{false, true} {
		_, decisions := s.link()
		d := decisions[3]
		assert.Equal(t, []int{1, 2}, []int{d.Entity, d.Candidate})
		assert.InDelta(t, 0.7, d.Confidence, 1e-6)
		require.Len(t, d.Shares, 2)
		assert.InDelta(t, 0.3, d.Shares[0].Probability, 1e-6)
		assert.InDelta(t, 0.4, d.Shares[1].Probability, 1e-6)
	}
}

func TestKnownEntitiesOverrideTheScores(t *testing.T) {
	s := scene{
		marked: "[Meg] met [Jo]. [She] wrote. [Mr. [Brooke]] read, and [he] called [Margaret].",
		scores: map[[2]int]float32{{1, 0}: 9, {2, 1}: 9, {5, 3}: 9, {6, 1}: 9},
		named:  []entity.Named{{Name: "Margaret March", Aliases: []string{"Meg", "Margaret"}}, {Name: "Josephine March", Aliases: []string{"Jo"}}, {Name: "John Brooke", Aliases: []string{"Brooke"}}},
	}
	for _, s.byEntity = range []bool{false, true} {
		entities, _ := s.link()
		assert.Equal(t, []string{"Meg=Margaret", "Jo=She", "Brooke=he"}, entities)
	}
}

func TestTwoSpeakersHaveTwoRouters(t *testing.T) {
	entities, _ := scene{
		marked:   "Well, [[my] router] died. Oh, [[my] router] works. Is [[your] router] old?",
		scores:   map[[2]int]float32{{2, 0}: 9, {3, 1}: 9, {5, 1}: 5, {5, 3}: 9},
		speakers: map[string]string{"Well": "Ana", "Oh": "Raj"}, byEntity: true,
	}.link()
	assert.Equal(t, []string{"my=your", "my router=your router"}, entities)
}
