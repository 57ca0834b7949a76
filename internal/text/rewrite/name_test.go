package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/rewrite"
)

func TestName(t *testing.T) {
	for marked, want := range map[string]string{
		"[She] is [the cook], [Ada Okafor].":             "Ada Okafor",
		"[Tom] or [Ada]? [Ada], [Ada's] friend says.":    "Ada",
		"[Okafor] wins. [Ada Okafor] won.":               "Ada Okafor",
		"[My aunt] is [the cook].":                       "the cook",
		"[Ada\r\n  Okafor] sat.":                         "Ada Okafor",
		"[Ada Okafor, the cook,] sat.":                   "Ada Okafor",
		"[The tool, built in Go,] runs.":                 "The tool",
		"[Ada (a cook)] sat.":                            "Ada",
		"[The house in which I live] fell.":              "The house",
		"[The end of that road] is near.":                "The end of that road",
		"[A tall, thin man] sat.":                        "A tall, thin man",
		"[Tom, Ada, and Ben] sat.":                       "Tom, Ada, and Ben",
		"[Acme, Inc.] grew.":                             "Acme, Inc.",
		"[Those who cook] eat.":                          "Those who cook",
		`[The "Eagle"] sank.`:                            `The "Eagle"`,
		"[**Ada**] sat.":                                 "Ada",
		"The [US] grew.":                                 "US",
		"I drank [milk]. [It] was cold.":                 "milk",
		"I like [dogs] as [they] bark.":                  "dogs",
		"Sales [rose sharply]. [This] helped.":           "",
		"Prices [rise]. [It] hurts.":                     "",
		"I want to [swim]. [It] helps.":                  "",
		"[Stir] the soup. [This] helps.":                 "",
		"[He left early]. [That] hurt.":                  "",
		"[Both of them] saw [each other], [those] ones.": "",
		"[...] [it]":                                     "",
	} {
		text, entities := parse(marked)
		label, ok := rewrite.EnglishNamer(text).Label(entities[0].Mentions)
		assert.Equal(t, want, label, marked)
		assert.Equal(t, want != "", ok, marked)
	}
}

func TestAHandleIsAName(t *testing.T) {
	for mention, want := range map[string]string{"@kim.l": "@kim.l", "<@U04KQ7>": "<@U04KQ7>", "@U04KQ7": "<@U04KQ7>"} {
		text := "Ask " + want + " if he came."
		start, he := strings.Index(text, mention), strings.Index(text, "he")
		entities := []rewrite.Entity{{Mentions: []rewrite.Mention{{Start: start, End: start + len(mention)}, {Start: he, End: he + 2}}}}
		assert.Equal(t, "Ask "+want+" if "+want+" came.", rewritten(text, entities, rewrite.Options{}))
	}
}
