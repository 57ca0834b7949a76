package coref

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func TestLocatorCountsCodePoints(t *testing.T) {
	text := ""
	for range 70 {
		text += "aé\xff🙂"
	}
	l := newLocator(text)
	for offset := range text + " " {
		require.Equal(t, utf8.RuneCountInString(text[:offset]), l.codePoints(offset))
	}
}
