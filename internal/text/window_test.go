package text

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/testutil"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/subwords"
)

func goldenWindower(t *testing.T) Windower {
	t.Helper()
	file, err := os.ReadFile(filepath.Join(testutil.Golden(), "tokenizer.json"))
	require.NoError(t, err)
	tokenizer, err := subwords.Load(file)
	require.NoError(t, err)
	return Windower{Tokenizer: tokenizer, Lexicon: lexicon.English()}
}

func windows(t *testing.T, r Windower, words, speakers []string, limit int) []Window {
	t.Helper()
	windows, err := r.Windows(t.Context(), words, speakers, limit)
	require.NoError(t, err)
	return windows
}

func TestWindowsLoseNothingAndEndSentences(t *testing.T) {
	windower := goldenWindower(t)
	prose := strings.Fields(strings.Repeat("She painted the lighthouse . ", 40))
	for _, words := range [][]string{prose, {strings.Repeat("qz", 200)}, slices.Repeat([]string{"goats"}, 200)} {
		whole := windows(t, windower, words, nil, 4096)
		require.Len(t, whole, 1)
		var joined []int32
		for _, w := range windows(t, windower, words, nil, 40) {
			assert.LessOrEqual(t, len(w.IDs), 40)
			joined = append(joined, w.IDs[1:len(w.IDs)-1]...)
			if words[0] == "She" {
				assert.Equal(t, ".", words[w.Words[len(w.Words)-2]])
			}
		}
		assert.Equal(t, whole[0].IDs[1:len(whole[0].IDs)-1], joined)
	}
	assert.Empty(t, windows(t, windower, []string{"", " "}, nil, 40))
}

func TestEveryWindowNamesItsSpeaker(t *testing.T) {
	windower := goldenWindower(t)
	words := strings.Fields(strings.Repeat("I lost my ticket . ", 30))
	announcement := windower.announce("Ida")
	all := windows(t, windower, words, slices.Repeat([]string{"Ida"}, len(words)), 64)
	require.Greater(t, len(all), 2)
	for _, w := range all {
		assert.Equal(t, announcement, w.IDs[1:1+len(announcement)])
		assert.Equal(t, []string{"I"}, w.WordsOf(0, 1+len(announcement)))
	}
	assert.Equal(t, windows(t, windower, words, nil, 64), windows(t, windower, words, make([]string, len(words)), 64), "unknown speakers add nothing")
}

func TestTidySpansAreWholeWordsWithinASentence(t *testing.T) {
	w := Window{IDs: make([]int32, 9), Words: []int{NoWord, 0, 0, 1, 2, 3, 4, 5, NoWord}, Lexicon: lexicon.English(), Text: strings.Fields("Lindqvist . She ? asked Bo")}
	var spans [][2]int
	for place, ok := range w.TidySpans(3) {
		if ok {
			spans = append(spans, [2]int{place / 3, place/3 + place%3})
		}
	}
	assert.Equal(t, [][2]int{{1, 2}, {1, 3}, {3, 3}, {4, 4}, {4, 5}, {4, 6}, {5, 5}, {5, 6}, {5, 7}, {6, 6}, {6, 7}, {7, 7}}, spans)
}
