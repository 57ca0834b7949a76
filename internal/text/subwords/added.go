package subwords

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An addedToken has its own id wherever it stands, even inside a word. ModernBERT has them for runs of spaces.
type addedToken struct {
	ID         int    `json:"id"`
	Content    string `json:"content"`
	Special    bool   `json:"special"`    // never looked for: "[SEP]" in a text is plain text
	Normalized bool   `json:"normalized"` // looked for after normalisation, not before
	SingleWord bool   `json:"single_word"`
	StripLeft  bool   `json:"lstrip"` // takes the white space before it along
	StripRight bool   `json:"rstrip"`
}

// addedTokens finds tokens in a text: the leftmost, and of those the longest.
type addedTokens struct {
	byContent map[string]addedToken
	lengths   map[byte][]int // of the contents that start with a byte, ascending
}

func (a *addedTokens) add(content string, token addedToken) {
	if content == "" {
		return
	}
	if a.byContent == nil {
		a.byContent, a.lengths = map[string]addedToken{}, map[byte][]int{}
	}
	a.byContent[content] = token
	lengths := a.lengths[content[0]]
	if i, found := slices.BinarySearch(lengths, len(content)); !found {
		a.lengths[content[0]] = slices.Insert(lengths, i, len(content))
	}
}

// cut splits text around its first token. If it has none, before is all of it.
func (a *addedTokens) cut(text string) (before string, id int32, after string, found bool) {
	for start := 0; a.byContent != nil && start < len(text); {
		token, n := a.longestPrefix(text[start:])
		before, after = text[:start], text[start+n:]
		if n == 0 || token.SingleWord && touchesWord(before, after) {
			start += max(n, 1)
			continue
		}
		if token.StripLeft {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		if token.StripRight {
			after = strings.TrimLeftFunc(after, unicode.IsSpace)
		}
		return before, int32(token.ID), after, true
	}
	return text, 0, "", false
}

// longestPrefix returns the longest token that text starts with, and its length, which is 0 if there is none.
func (a *addedTokens) longestPrefix(text string) (addedToken, int) {
	for _, n := range slices.Backward(a.lengths[text[0]]) {
		if n > len(text) {
			continue
		}
		if token, ok := a.byContent[text[:n]]; ok {
			return token, n
		}
	}
	return addedToken{}, 0
}

func touchesWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return isWordCharacter(last) || isWordCharacter(first)
}

// isWordCharacter is Unicode's \w.
func isWordCharacter(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}

// appendText appends the ids of the tokens in text, and leaves each stretch between them to appendRest.
func (a *addedTokens) appendText(ids []int32, text string, appendRest func([]int32, string) []int32) []int32 {
	for text != "" {
		before, id, after, found := a.cut(text)
		if before != "" {
			ids = appendRest(ids, before)
		}
		if found {
			ids = append(ids, id)
		}
		text = after
	}
	return ids
}
