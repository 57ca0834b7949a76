package mention_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

func TestIsNameAndIsPronoun(t *testing.T) {
	for _, name := range []string{"Mrs. Weston", "Emma 's", "the Bank of Ghana", "US", "Zoë", "Jean-Luc", "Will", "Apollo 11"} {
		assert.True(t, mention.IsName(name), name)
		assert.False(t, mention.IsPronoun(name), name)
	}
	for _, pronoun := range []string{"She", "I", "theirs", "This", "himself", "’s", "us"} {
		assert.False(t, mention.IsName(pronoun), pronoun)
		assert.True(t, mention.IsPronoun(pronoun), pronoun)
	}
	for _, neither := range []string{"", "The cook", "Emma 's father", "Her aunt", "The", "Nobody", "1990", "?"} {
		assert.False(t, mention.IsName(neither), neither)
		assert.False(t, mention.IsPronoun(neither), neither)
	}
}

func read(s string) mention.Phrase { return mention.Read(s, 0, len(s), 0) }

func TestAgreement(t *testing.T) {
	const he, she, it, they = english.Masculine, english.Feminine, english.Neuter, english.Plural
	for want, phrases := range map[english.Agreement]string{
		they:            "the coins|the children|two of the cooks|these Nikes|the owners of the shop",
		he:              "the boy|Mr. Diaz|my uncle's son",
		she:             "a tall woman|Ms Diaz|the chairwoman of the board",
		he | it:         "Walter|Sir Kim Lee|the poet Walter Lee|Dr. Walter Lee",
		she | it:        "Victoria|Queen Street",
		it | they:       "Kim and Lee|salt and pepper",
		he | she | they: "the tenant",
		he | she | it:   "the lamp|the bus stop",
		english.Anything: "Kim|Dr. James|the United States|the news|physics|the team|a row of houses|one of the cooks|" +
			"a cook and writer|the 1990s|",
	} {
		for phrase := range strings.SplitSeq(phrases, "|") {
			assert.Equal(t, want, read(phrase).Agreement(), phrase)
		}
	}
}

func TestNamesThatDiffer(t *testing.T) {
	for want, pairs := range map[bool]string{
		true: "Bank of Ghana=Bank of Kenya|Hall A=Hall B|room 1=room 12|Henry V=Henry VIII|Kim Diaz=the poet Lee Diaz|" +
			"Company A=Company B.|Company A=Company C|Building A=Building B|Company A=Firm B|Mr. A=Mr. B",
		false: "Kim Diaz=Diaz|Kim Diaz=Dr. Diaz|K. Diaz=Kim Diaz|Chris Diaz=Christopher Diaz|Acme Inc.=Acme Tools|Kim Diaz=Kim A. Diaz|" +
			"Company A=Company A.|Kim D.=Kim Diaz|Kim=Lee|the old mill=the new mill",
	} {
		for pair := range strings.SplitSeq(pairs, "|") {
			a, b, _ := strings.Cut(pair, "=")
			assert.Equal(t, want, read(a).Name().Differs(read(b).Name()), pair)
			assert.Equal(t, want, read(b).Name().Differs(read(a).Name()), pair)
		}
	}
}

func TestAcronyms(t *testing.T) {
	assert.Equal(t, []string{"DE", "DOE"}, read("the Department of Energy").Acronyms())
	assert.Empty(t, read("a big dog").Acronyms())
	for phrase, want := range map[string]string{"the U.N.": "UN", "DOE's": "DOE", "Doe": "", "A": "", "DOE staff": ""} {
		assert.Equal(t, want, read(phrase).Acronym(phrase), phrase)
	}
}

func TestInLastSentence(t *testing.T) {
	for _, marked := range []string{ // A bar is where the mention should start.
		"Firm A. |Kim Lee", "Firm A . |Kim Lee", "Company B. |Company B", "Workshop D. |Ngozi Okafor", "Studio C. |Maria",
		"Henry V. |Thomas Lind", "Acme Inc. |Ngozi Okafor", "the U.S. |Tom Lee", "Oslo . |Tom",
		"|Ulysses S. Grant", "|Mary J. Blige", "|John F. Kennedy Airport", "|T. S. Eliot", "|J. Robert Oppenheimer", "|Dr. Tom Lee",
		"|the U.S. Army", "|Acme Co. Ltd.", "|St. Louis", "|Hon . Tom Lee", "|Booker T. Washington Jr.", "|the head of Firm A. Kim Lee",
	} {
		before, _, _ := strings.Cut(marked, "|")
		words := strings.Fields(strings.Replace(marked, "|", "", 1))
		assert.Equal(t, len(strings.Fields(before)), mention.InLastSentence(words, 0, len(words)-1), marked)
	}
}

func TestNameOfLabel(t *testing.T) {
	for label, want := range map[string]mention.Name{
		"DR. CHEN": {"chen"}, "ana.ruiz": {"ana", "ruiz"}, "MarioJ.Lucero": {"mario", "lucero"}, "Ruiz, Zoë": {"ruiz", "zoë"}, "A": nil,
	} {
		assert.Equal(t, want, mention.NameOfLabel(label), label)
	}
}
