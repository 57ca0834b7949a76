package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/rewrite"
)

// narrate takes texts whose marked mentions are the narrator's, with their results; "" says that a text stays as it is.
func narrate(t *testing.T, name string, cases map[string]string) {
	t.Helper()
	for marked, want := range cases {
		text, entities := parse(marked)
		if entities[0].Name, entities[0].Narrator = name, true; want == "" {
			want = text
		}
		assert.Equal(t, strings.ReplaceAll(want, "X", name), rewritten(text, entities, rewrite.Options{FirstAndSecondPerson: true}))
	}
}

func TestTheNarratorsVerbAgrees(t *testing.T) {
	narrate(t, "Harbor Foods", map[string]string{
		"[We] pay for your laptop.":         "X pays for your laptop.",
		"[We]'re open. [We]’ve grown.":      "X is open. X has grown.",
		"[We] don’t try. [We] never try.":   "X doesn’t try. X never tries.",
		"[We] no longer ask. [We] paid.":    "X no longer asks. X paid.",
		"[I] am new, and [I] will learn.":   "X is new, and X will learn.",
		"Do [we] pay? How are [we] doing?":  "Does X pay? How is X doing?",
		"Can [we] help? Why don't [we] go?": "Can X help? Why doesn't X go?",
		"The truth is [we] care.":           "The truth is X cares.",
		"Ask Acme and [we] pay.":            "Ask Acme and X pays.",
		"[WE] ACCEPT NO BLAME.":             "X ACCEPTS NO BLAME.",
		"[Our] tea is [ours]. Tell [us].":   "X' tea is X'. Tell X.",
		"Let [us] know.":                    "Let X know.",
	})
}

func TestTheNarratorsPronounStaysWhereNoNameFits(t *testing.T) {
	for _, marked := range []string{
		"[We] all err.", "Each of [us] counts.", "Let [us] begin.", "[We] pride [ourselves] on it.", "[We] at the firm agree.",
		"[We], the staff, agree.", "[We] bakers agree.", "[We] put safety first.", "If you do [we] pay.",
	} {
		narrate(t, "Harbor Foods", map[string]string{marked: ""})
	}
}

func TestFurtherVerbsAgree(t *testing.T) {
	narrate(t, "Acme", map[string]string{
		"[We] design, build, and sell ovens.":              "X designs, builds, and sells ovens.",
		"[We] pay [our] staff and cover their travel.":     "X pays X's staff and covers their travel.",
		"[We] grew and are proud of it.":                   "X grew and is proud of it.",
		"[We] do not share or sell it, and do not plan to": "X does not share or sell it, and does not plan to",
		"[We] will call and have an answer.":               "X will call and have an answer.",
		"[We] want to hire and keep the best.":             "X wants to hire and keep the best.",
		"[We] think that cooks work hard and are loyal.":   "X thinks that cooks work hard and are loyal.",
		"[We] offer dental and vision cover.":              "X offers dental and vision cover.",
		"[We] value honesty, trust and the truth.":         "X values honesty, trust and the truth.",
		"If [we] are late, tell the desk.":                 "If X is late, tell the desk.",
		"Do [we] wash and dry it?":                         "Does X wash and dry it?",
		"[I] know, right?":                                 "X knows, right?",
	})
	check(t, rewrite.Options{FirstAndSecondPerson: true}, "[Ada]: [I] sing and dance.", "Ada: Ada sings and dances.")
	check(t, rewrite.Options{FirstAndSecondPerson: true, Annotate: true}, "[Ada]: [I] sing and dance.", "Ada: I [Ada] sing and dance.")
}

func TestAPluralNarratorKeepsItsVerbs(t *testing.T) {
	for _, name := range []string{"the authors", "Maria and Omar"} {
		narrate(t, name, map[string]string{"So [we] test and report it.": "So X test and report it.", "So [I] am sure.": ""})
	}
	narrate(t, "Marks and Spencer", map[string]string{"[We] sell tea.": "X sells tea."})
}
