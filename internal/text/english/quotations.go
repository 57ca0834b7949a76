package english

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Quotations holds the byte offsets at which a text's direct speech starts and ends, in turn.
type Quotations []int

// FindQuotations goes by double quotation marks. One that is left open ends with its paragraph.
func FindQuotations(text string) (marks Quotations) {
	for at, r := range text {
		open := len(marks)%2 == 1
		switch r {
		case '"':
			before, _ := utf8.DecodeLastRuneInString(text[:at])
			if open || !IsWordRune(before) { // not the inches of 5"
				marks = append(marks, at)
			}
		case '“', '”':
			if open != (r == '“') {
				marks = append(marks, at)
			}
		case '\n':
			if open && strings.HasPrefix(strings.TrimPrefix(text[at+1:], "\r"), "\n") {
				marks = append(marks, at)
			}
		}
	}
	return marks
}

// At returns the number of the quotation that holds a byte offset, counted from 1, or 0 outside them.
func (q Quotations) At(offset int) int {
	passed, _ := slices.BinarySearch(q, offset)
	return passed % 2 * (passed + 1) / 2
}

// FindOtherQuotations goes by single quotation marks and guillemets. An apostrophe can look like a closing mark, so a
// quotation runs to the last such mark before the next one opens or the paragraph ends. That errs towards too much.
func FindOtherQuotations(text string) (marks Quotations) {
	start, end := -1, -1
	finish := func() {
		if start >= 0 && end > start {
			marks = append(marks, start, end)
		}
		start = -1
	}
	for at, r := range text {
		switch r {
		case '\'', '‘', '’', '«', '»':
			before, _ := utf8.DecodeLastRuneInString(text[:at])
			after, _ := utf8.DecodeRuneInString(text[at+utf8.RuneLen(r):])
			if r == '«' || r != '’' && r != '»' && !IsWordRune(before) && IsWordRune(after) {
				if end > start || start < 0 {
					finish()
					start = at
				}
			} else if !IsWordRune(after) {
				end = at
			}
		case '\n':
			if strings.HasPrefix(strings.TrimPrefix(text[at+1:], "\r"), "\n") {
				finish()
			}
		}
	}
	finish()
	return marks
}
