package words_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/testutil"
	"lingmess/internal/text/language"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/words"
)

func TestSplitInOtherLanguages(t *testing.T) {
	for code, cases := range map[string]map[string]string{
		"nl": {
			"„’t Is z’n collega’s fiets,” zei dhr. Smit.": "„ ’t Is z’n collega’s fiets , ” zei dhr. Smit .",
			"Bijv. in Noord-Holland had-ie 'm gezien.":    "Bijv. in Noord-Holland had -ie 'm gezien .",
			"dont cannot wed": "dont cannot wed",
		},
		"de": {
			"„Geht’s?“ fragte Dr. Meyer-Lutz am 3. Mai z.B. im Jahr 1990.": "„ Geht ’s ? “ fragte Dr. Meyer-Lutz am 3. Mai z.B. im Jahr 1990 .",
		},
		"fr": {
			"L’homme qu'elle aime l'a-t-il vue aujourd'hui\u202f?": "L’ homme qu' elle aime l' a -t-il vue aujourd'hui ?",
			"«Donne-le-moi», dit-elle à Jean-Luc.":                 "« Donne -le -moi » , dit -elle à Jean-Luc .",
			"D'abord, jusqu'au rendez-vous. Il y en a.":            "D'abord , jusqu' au rendez-vous . Il y en a .",
			"‹l'› example.org/dit-il":                              "‹ l' › example.org/dit-il",
		},
		"es": {
			"—¿Quieres verlo? ¡Sí, Sra. Ruiz! -¿Qué?":    "— ¿ Quieres ver lo ? ¡ Sí , Sra. Ruiz ! - ¿ Qué ?",
			"Carlos quiso dárselo, mirándola, al irse.":  "Carlos quiso dár se lo , mirándo la , al ir se .",
			"La perla es parte de la clase de gobiernos": "La perla es parte de la clase de gobiernos",
		},
	} {
		for text, want := range cases {
			assert.Equal(t, want, strings.Join(cut(text, language.Of(testutil.Lexicon(t, code)).Split(text)), " "))
		}
	}
}

func TestSentencesEndWithTheLanguagesQuotationMarks(t *testing.T) {
	for code, want := range map[string][]string{
		"de": {"„Komm.“", "Er ging.", "»Wohin?«", "Er kaufte Brot usw.", "Dann kam Dr. Roth."},
		"fr": {"« Viens. »", "Il part.", "« Où ? »"},
		"es": {"Vino.", "¿Quién?", "¡Ella!"},
	} {
		l, text := testutil.Lexicon(t, code), strings.Join(want, " ")
		places := language.Of(l).Split(text)
		var got []string
		for _, length := range words.SentencesIn(l, text, places) {
			got, places = append(got, text[places[0].Start:places[length-1].End]), places[length:]
		}
		assert.Equal(t, want, got)
	}
}

func TestEveryLanguageKeepsAllOfAText(t *testing.T) {
	pieces := strings.Fields(`l' qu’ -t-il -ie - -- ' 's 't ar ár se lo ¿ ‹ « „ . , a A 3 z.B. d'abord :// é`)
	random := rand.New(rand.NewPCG(1, 2))
	for _, code := range lexicon.Codes() {
		l := testutil.Lexicon(t, code)
		for range 2000 {
			var text string
			for range 1 + random.IntN(6) {
				text += pieces[random.IntN(len(pieces))]
			}
			got := cut(text, language.Of(l).Split(text))
			require.Equal(t, text, strings.Join(got, ""), code)
			require.NotContains(t, got, "", code)
		}
	}
}
