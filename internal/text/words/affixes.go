package words

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	marks  = "…,:;!?¿؟¡()[]{}<>_#*&。？！，、；：～·।،۔؛٪"
	quotes = "'\"`´‚„»«「」『』（）〔〕【】《》〈〉⟦⟧" // curly ones are read as straight
)

var dollars = []string{"US$", "C$", "A$"}

// units come off the end of a number.
var units = append(strings.Fields(`
	km km² km³ m m² m³ dm dm² dm³ cm cm² cm³ mm mm² mm³ µm nm ha yd in ft kg g mg µg t lb oz
	m/s km/h kmh mph hPa Pa mbar kb KB mb MB gb GB tb TB K M G T % +`), dollars...)

// prefixLength returns the length of the word to peel off the start of s, or 0.
func prefixLength(s []rune) int {
	switch first := s[0]; {
	case unicode.IsLetter(first):
		for _, dollar := range dollars {
			if hasPrefix(s, dollar) {
				return len(dollar)
			}
		}
	case hasPrefix(s, ".."):
		return runLength(s, '.')
	case first == '+' && (len(s) == 1 || !isDigit(s[1])), in(first, "§%=–"), isCurrency(first), standsAlone(first):
		return 1
	}
	return 0
}

// suffixLength returns the length of the word to peel off the end of s, or 0.
func suffixLength(s []rune) int {
	n := len(s)
	if n == 0 {
		return 0
	}
	last := s[n-1]
	switch {
	case hasSuffix(s, "……"):
		return 2
	case hasSuffix(s, ".."):
		dots := 2
		for dots < n && s[n-1-dots] == '.' {
			dots++
		}
		return dots
	case last == '.':
		if takesFullStop(s[:n-1]) {
			return 1
		}
		return 0
	case last == '–', standsAlone(last):
		return 1
	}
	return unitLength(s)
}

// takesFullStop reports whether a full stop after s is a word. After one capital it marks an initial.
func takesFullStop(s []rune) bool {
	if len(s) == 0 {
		return false
	}
	last := s[len(s)-1]
	if isDigit(last) || isLower(last) || in(last, "%²-+|") || in(last, marks) || in(last, quotes) {
		return true
	}
	if len(s) == 1 {
		return false
	}
	before := s[len(s)-2]
	return isUpper(before) && isUpper(last) || before == '°' && in(last, "FCK")
}

// unitLength returns the length of a unit or currency that follows a digit at the end of s, or 0.
func unitLength(s []rune) int {
	const longestUnit = 4
	for n := 1; n <= longestUnit && n < len(s); n++ {
		if unit := s[len(s)-n:]; isDigit(s[len(s)-n-1]) {
			if n == 1 && isCurrency(unit[0]) || slices.Contains(units, string(unit)) {
				return n
			}
			break
		}
	}
	return 0
}

// infixLength returns the length of the word that starts at s[i] and cuts s in two, or 0. i is above 0.
func infixLength(s []rune, i int) int {
	before, r, after := s[i-1], s[i], rune(0)
	if i+1 < len(s) {
		after = s[i+1]
	}
	switch {
	case unicode.IsLetter(r):
		return 0
	case r == '.' && after == '.':
		return runLength(s[i:], '.')
	case r == '…', isSymbol(r),
		in(r, "+-*^") && isDigit(before) && (isDigit(after) || after == '-'),
		r == '.' && (isLower(before) || in(before, quotes)) && (isUpper(after) || in(after, quotes)),
		r == ',' && unicode.IsLetter(before) && unicode.IsLetter(after),
		in(r, "-–~:<>=/") && (unicode.IsLetter(before) || isDigit(before)) && unicode.IsLetter(after):
		return 1
	}
	return 0
}

var urlPattern = regexp.MustCompile(`^([\w+.-]{2,}://)?(.+@)?` + // scheme and user
	`(\d{1,3}(\.\d{1,3}){3}|([\pL\pN]([\pL\pN_-]*[\pL\pN])?\.)+\p{Ll}{2,})` + // host
	`(:\d{2,5})?([/?#].*)?$`) // port and path

// isURL reports whether s is a web or mail address.
func isURL(s []rune) bool {
	return slices.Contains(s, '.') && urlPattern.MatchString(string(s))
}

func standsAlone(r rune) bool {
	return !unicode.IsLetter(r) && (in(r, marks) || in(r, quotes) || isSymbol(r))
}

func in(r rune, set string) bool { return strings.ContainsRune(set, r) }
func isDigit(r rune) bool        { return '0' <= r && r <= '9' }
func isSymbol(r rune) bool       { return unicode.Is(unicode.So, r) }
func isCurrency(r rune) bool     { return r != '¢' && unicode.Is(unicode.Sc, r) }

// A letter of a script without case counts as both lower and upper.
func isLower(r rune) bool { return unicode.IsLetter(r) && !unicode.IsUpper(r) }
func isUpper(r rune) bool { return unicode.IsLetter(r) && !unicode.IsLower(r) }

func hasPrefix(s []rune, prefix string) bool {
	for _, r := range prefix {
		if len(s) == 0 || s[0] != r {
			return false
		}
		s = s[1:]
	}
	return true
}

func hasSuffix(s []rune, suffix string) bool {
	return hasPrefix(s[max(0, len(s)-utf8.RuneCountInString(suffix)):], suffix)
}

// runLength counts the r at the start of s.
func runLength(s []rune, r rune) int {
	n := 0
	for n < len(s) && s[n] == r {
		n++
	}
	return n
}
