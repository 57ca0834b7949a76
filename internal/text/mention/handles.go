package mention

import (
	"regexp"
	"strings"

	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
)

var handle = regexp.MustCompile(`^(?:@\w[\w.-]*|<@\w+>)$`)

// IsHandle reports whether a word is a user's name in a chat: "@ana.r", or "<@U04KQ7>" as Slack and Discord store it.
func (t Token) IsHandle() bool {
	return strings.Contains(t.Folded, "@") && handle.MatchString(t.Folded)
}

// readHandle takes a handle in angle brackets for one word, whichever of them the mention has.
func readHandle(text string, start, end int) (Phrase, bool) {
	if strings.HasSuffix(text[:start], "<") {
		start--
	}
	if strings.HasPrefix(text[end:], ">") {
		end++
	}
	if !strings.HasPrefix(text[start:end], "<@") || !handle.MatchString(text[start:end]) {
		return Phrase{}, false
	}
	return Phrase{Words: []Token{{Range: offsets.Range{Start: start, End: end}, Folded: english.Fold(text[start:end])}}}, true
}
