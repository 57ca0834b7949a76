package words

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"lingmess/internal/text/lexicon"
)

// exception returns where each word of chars ends if they are cut by a rule of their own, or nil.
func (s *cutter) exception(chars []rune) []int {
	if len(chars) > lexicon.LongestWord {
		return nil
	}
	key := make([]byte, 0, lexicon.LongestWord*utf8.UTFMax)
	for _, r := range chars {
		key = utf8.AppendRune(key, r)
	}
	if s.lexicon.IsWhole(key, s.capitalises) {
		return []int{len(chars)}
	}
	return s.exceptions[string(key)]
}

var emoticons = sync.OnceValue(func() exceptionTable {
	table := exceptionTable{}
	table.addEmoticons()
	return table
})

// englishExceptions are those that follow from English grammar, and so are not listed in its lexicon.
var englishExceptions = sync.OnceValue(func() exceptionTable {
	table := exceptionTable{}
	table.addContractions()
	table.addMeasures()
	table.addEmoticons()
	return table
})

type exceptionTable map[string][]int

// add takes forms with spaces between them. In a form, "·" marks a cut.
func (t exceptionTable) add(forms ...string) {
	for form := range strings.FieldsSeq(strings.Join(forms, " ")) {
		var ends []int
		end := 0
		for word := range strings.SplitSeq(form, "·") {
			end += utf8.RuneCountInString(word)
			ends = append(ends, end)
		}
		t[strings.ReplaceAll(form, "·", "")] = ends
	}
}

// product returns each of the heads followed by each of the tails.
func product(heads, tails string) string {
	var b strings.Builder
	for head := range strings.FieldsSeq(heads) {
		for tail := range strings.FieldsSeq(tails) {
			b.WriteString(head + tail + " ")
		}
	}
	return b.String()
}

func (t exceptionTable) addContractions() {
	const (
		singular = "he she it that this "
		plural   = "you we they these those "
		either   = "who what when where why how there "
		modal    = "could might must should would "
	)
	contractions := product("i "+singular+plural+either, "·'ll ·'ll·'ve ·'d ·'d·'ve") +
		product(singular+either, "·'s") +
		product(plural+either, "·'re") +
		product("i not "+plural+either+modal, "·'ve") +
		product("ca wo sha do does did had may need ought "+modal, "·n't ·n't·'ve") +
		product("ai is are was were has have dare", "·n't") +
		"i·'m i·'m·a"
	for form := range strings.FieldsSeq(contractions) {
		t.addInBothCases(form)
		bare := strings.ReplaceAll(form, "'", "")
		switch strings.ReplaceAll(bare, "·", "") {
		case "ill", "its", "hell", "shell", "shed", "well", "were", "whore": // words of their own
		default:
			t.addInBothCases(bare)
		}
	}
	t.addInBothCases(`can·not gon·na got·ta let·'s c'm·on how·'d·'y
		doin' goin' havin' lovin' nothin' nuthin' somethin' ol'`)
	t.add(`y'·all y·all 's 'S 'd 'll 're 'em 'bout 'nuff 'cause 'Cause 'cos 'Cos 'coz 'Coz 'cuz 'Cuz ''`)
}

func (t exceptionTable) addInBothCases(forms string) {
	for form := range strings.FieldsSeq(forms) {
		t.add(form, strings.ToUpper(form[:1])+form[1:])
	}
}

func (t exceptionTable) addMeasures() {
	t.add(product("°·", "C·. F·. K·. c·. f·. k·."))
	for hour := 1; hour <= 12; hour++ {
		t.add(product(strconv.Itoa(hour), "·am ·pm ·a.m. ·p.m."))
	}
}

func (t exceptionTable) addEmoticons() {
	t.add(product(": :- ; ;- = :' :'-", ") )) ))) ( (( ((( D P p O o / | * ] 3"),
		`(: (-: (; <3 </3 ^_^ (^_^) -_- ._. o_O O_o >.< ¯\(ツ)/¯`)
}
