package link

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/internal/model/scoring"
	"lingmess/internal/offsets"
	"lingmess/internal/text"
	"lingmess/internal/text/language"
	"lingmess/internal/text/lexicon"
)

// matrix holds made-up scores, row by row.
type matrix [][]float32

func (m matrix) Rows(from, n int) []float32 { return slices.Concat(m[from : from+n]...) }

func (m matrix) Pick(columns []int) (values []float32) {
	for row, column := range columns {
		values = append(values, m[row][column])
	}
	return values
}

func TestASpanLinksToAMentionOfAnEarlierWindow(t *testing.T) {
	words := []string{"Emma", "left", "She", "returned"}
	window := func(first int) text.Window {
		return text.Window{IDs: make([]int32, 4), Words: []int{text.NoWord, first, first + 1, text.NoWord}, Lexicon: lexicon.English(), Text: words}
	}
	firstWord := []offsets.Span{{First: 1, Last: 1}}
	r := NewReading([]text.Window{window(0), window(2)})
	r.Keep = Best(0, nil)

	assert.Equal(t, scoring.Request{Window: window(0), Following: 4}, r.Next())
	r.Link(scoring.Result{
		Spans: firstWord, Words: [][]string{{"Emma"}}, Mentions: []float32{1}, Types: []categorize.Type{categorize.None},
		Shared: matrix{{0}}, Expert: matrix{{0}}, Total: matrix{{0}}, Temperature: 1,
		Hidden: func(int) []float32 { return []float32{7} },
	})

	emma := scoring.Recalled{Hidden: []float32{7}, Score: 1, Words: []string{"Emma"}}
	assert.Equal(t, scoring.Request{Window: window(2), Recalled: []scoring.Recalled{emma}}, r.Next())
	r.Link(scoring.Result{
		Spans: firstWord, Words: [][]string{{"Emma"}, {"She"}}, Mentions: []float32{1, 2},
		Types:  []categorize.Type{categorize.None, categorize.None, categorize.EntityPronoun, categorize.None},
		Shared: matrix{{0, 0}, {4, 0}}, Expert: matrix{{0, 0}, {-5, 0}}, Total: matrix{{0, 0}, {2, 0}}, Temperature: 1,
	})
	r.Prune()

	assert.Equal(t, [][]corpus.Span{{{0, 0}, {2, 2}}}, r.Clusters(false))
	link := Pair{Antecedent: 0, Type: categorize.EntityPronoun, Mention: 3, Shared: 4, Expert: -5}
	assert.Equal(t, link, r.Spans[1].Link)
	assert.Equal(t, []Pair{link}, r.Candidates(1))
	assert.InDelta(t, 1/(1+math.Exp(-2)), r.Spans[1].Confidence, 1e-6)
}

func TestMemoryIsBoundedAndKeepsWhoMatters(t *testing.T) {
	var spans []KeptSpan
	m := memory{language: language.English()}
	for window := range 30 {
		start := len(spans)
		var words [][]string
		for i := range 400 {
			span := KeptSpan{Span: offsets.Span{First: 10 * len(spans), Last: 10 * len(spans)}, whole: true, entity: len(spans), Score: 1}
			phrase := [][]string{{"Mr.", fmt.Sprintf("Extra%c%c%c", 'a'+window%26, 'a'+i/26, 'a'+i%26)}, {"a", "house"}, {"he"}}[i%3]
			if window == 0 && i < 40 {
				span.entity, phrase = 0, []string{"Emma"}
			}
			spans, words = append(spans, span), append(words, phrase)
		}
		m.update(spans, start, words, func(int) []float32 { return []float32{0} })
		require.LessOrEqual(t, len(m.mentions), 768)
		require.LessOrEqual(t, len(m.entities), 768)
		if spans[len(spans)-1].Last < 100_000 {
			require.Equal(t, "Emma", m.mentions[0].text, "after window %d", window)
		}
	}
	recalled := m.spans()
	assert.Equal(t, len(spans)-1, recalled[len(recalled)-1], "the latest mention is carried")
}

func TestSpansThatCutWordsNeverRepeatAMention(t *testing.T) {
	r := Reading{Spans: []KeptSpan{
		{Span: offsets.Span{First: text.NoWord, Last: 0}, entity: 0, Link: Pair{Antecedent: none}},
		{Span: offsets.Span{First: 1, Last: 1}, entity: 0, Link: Pair{Antecedent: 0}, whole: true},
		{Span: offsets.Span{First: 1, Last: 1}, entity: 0, Link: Pair{Antecedent: 1}, Score: 9},
		{Span: offsets.Span{First: 3, Last: 3}, entity: 3, Link: Pair{Antecedent: none}, whole: true, Score: 9},
		{Span: offsets.Span{First: 3, Last: 3}, entity: 0, Link: Pair{Antecedent: 2}},
		{Span: offsets.Span{First: 5, Last: 6}, entity: 5, Link: Pair{Antecedent: none}, whole: true, Score: 1},
	}}
	assert.Equal(t, [][]int{{1, 4}}, r.Entities(false))
	assert.Equal(t, [][]int{{1, 4}, {5}}, r.Entities(true))
	_, ok := r.Reason(1)
	assert.False(t, ok, "its antecedent is not in the text")
}
