package textfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/text/textfile"
)

func readPage(t *testing.T, saved, given string) *textfile.File {
	t.Helper()
	encoding, err := textfile.EncodingNamed(given)
	require.NoError(t, err)
	in, err := textfile.NewReader(strings.NewReader(saved), encoding)
	require.NoError(t, err)
	file, err := in.ReadAll(textfile.PageEncoding)
	require.NoError(t, err)
	return file
}

func TestWhatSaysWhichEncodingAFileHas(t *testing.T) {
	const polish = `<meta charset="iso-8859-2">`
	for _, c := range []struct {
		saved, given, want string
		assumed            bool
	}{
		{"\xb3", "", "³", true},
		{"\xb3", "cp1251", "і", false},
		{polish + "\xb3", "cp1251", "ł", false},
		{polish + "ł", "cp1251", "ł", false},
		{"\ufeff" + polish + "ł", "cp1251", "ł", false},
		{`<meta charset="latin1">` + "\xb3", "cp1251", "³", false},
		{"<!--" + strings.Repeat(" ", 2000) + "-->" + polish + "\xb3", "", "ł", false},
		{`<meta charset="utf-8">` + "\xb3", "", "³", true},
		{`<meta charset="utf-16">` + "a", "", ">a", false},
		{`<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">` + "\x94\x4c", "", "猫", false},
		{`<?xml version="1.0" encoding="ISO-8859-2"?>` + "\xb3", "", "ł", false},
		{strings.Repeat("a\x00", 20), "utf-16le", "aaa", false},
	} {
		file := readPage(t, c.saved, c.given)
		assert.True(t, strings.HasSuffix(file.Text, c.want), "%q gave %q", c.saved, file.Text)
		assert.Equal(t, c.assumed, file.Assumed, "%q", c.saved)
	}
	_, err := textfile.EncodingNamed("klingon")
	assert.ErrorContains(t, err, `"klingon" is not a known encoding`)
}

func TestAnEditKeepsEveryOtherByte(t *testing.T) {
	for _, c := range []struct{ before, she, after, given, zoe string }{
		{"é ", "She", " é", "", "Zoë"},
		{"\ufeffé ", "She", "\r\n", "", "Zoë"},
		{"\xe9\x81 ", "She", " \x9d", "", "Zo\xeb"},
		{"’’ \xe9 ", "She", " ’\xe9", "", "Zoë"},
		{"\xff\xfe\xe9\x00", "S\x00h\x00e\x00", ".\x00", "", "Z\x00o\x00\xeb\x00"},
		{"\x94\x4c\xff ", "She", " \x94\x4c", "shift_jis", "Zo&#235;"},
	} {
		file := readPage(t, c.before+c.she+c.after, c.given)
		at := strings.Index(file.Text, "She")
		got, err := file.Edited([]textfile.Edit{{Start: at, End: at + 3, Text: "Zoë"}}, true)
		require.NoError(t, err)
		assert.Equal(t, c.before+c.zoe+c.after, string(got))
	}
	_, err := readPage(t, "\xe9", "").Edited([]textfile.Edit{{Text: "Michał"}}, false)
	assert.ErrorContains(t, err, `"Michał" cannot be written in the file's encoding, windows-1252`)
}
