package markup_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/markup"
)

// cues puts a timing in the place of each "@".
func cues(source string) string {
	return strings.ReplaceAll(source, "@", "00:00:01.000 --> 00:00:03.000 align:start\n")
}

func TestOnlyTheTextOfCuesIsProse(t *testing.T) {
	for source, want := range map[string]string{
		"WEBVTT - her talk\nKind: captions\nLanguage: en\n\n@Ada left.":                       "Ada left.",
		"WEBVTT\n\nSTYLE\n::cue { color: red }\n\nNOTE she\nsaid so\n\n@Ada left.\n\nNOTE":    "Ada left.",
		"WEBVTT\n\n3f1c-9abc/12-0\n@Ada\n\nher second cue\n@left.":                            "Ada\nleft.",
		"WEBVTT\n\n@ \nA<00:00:01.200><c.red> <i>R&amp;D</i></c> <ruby>lab<rt>it</rt></ruby>": "A R&D lab",
		"1\n@{\\an8}<font color=\"red\">Ada</font> <I>left</I>\n2\n@at 3 < 4.\n\n3\n@10:30":   "Ada left\nat 3 < 4.\n10:30",
		"1\n@Ada left.\n\nShe came back.":                                                     "Ada left.\nShe came back.",
	} {
		for _, saved := range asSaved(cues(source)) {
			p := read(t, saved, markup.Chat)
			assert.Equal(t, want, show(p), "%q", saved)
			assert.Empty(t, p.Turns, "%q", saved)
		}
	}
}

func TestWhoSpeaksInSubtitles(t *testing.T) {
	for source, want := range map[string][]string{
		"WEBVTT\n\n@<v Ruiz, Ana>one\ntwo\n\n@three\n\n@<v.loud Raj (Guest)>four</v> five <v R&amp;D 2>six": {"Ana Ruiz=one\ntwo", "Raj=four", "R&D 2=six"},
		"1\n@<i>ANA: One</i>\n\n2\n@and two.\n\n3\n@Three.\n\n4\n@- RAJ: Four.\n- Five.":                    {"ANA=One\nand two.", "RAJ=Four."},
	} {
		assert.Equal(t, want, turns(read(t, cues(source), markup.Chat)), source)
	}
}

func TestANameIsEscapedForWebVTTAlone(t *testing.T) {
	assert.Equal(t, cues("WEBVTT\n\n@<i>R&amp;D</i> won"), replace(t, cues("WEBVTT\n\n@<i>It</i> won"), markup.Chat, "It", "R&D"))
	assert.Equal(t, cues("1\n@<i>R&D</i> won"), replace(t, cues("1\n@<i>It</i> won"), markup.Chat, "It", "R&D"))
}

func TestALineThatRollsOnKeepsItsLastWord(t *testing.T) {
	assert.Equal(t, 1, replaceable(t, cues("WEBVTT\n\n@I met<00:00:02.000><c> her</c>\n\n@I met her\naunt."), markup.Chat))
}
