package markup_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/markup"
)

func TestSpeakersWithARole(t *testing.T) {
	want := []string{"Dana Whitlock=Thank you. I am pleased.", "Tunde Reyes=Why did it fall?", "Dana Whitlock=We spent more."}
	for _, form := range []string{
		"%s -- %s\n%s\n", "%s -- %s\n\n%s\n\n", "%s — %s\n%s\n\n", "%s - %s\n%s\n\n", "%s, %s\n%s\n\n", "%s (%s)\n%s\n\n", "%s | %s:\n%s\n\n",
		"**%s** -- *%s*\n\n%s\n\n", "%s\n%s\n%s\n\n",
	} {
		source := fmt.Sprintf(form, "Dana Whitlock", "Chief Financial Officer", "Thank you. I am pleased.") +
			fmt.Sprintf(form, "Tunde Reyes", "Norvik Bank -- Analyst", "Why did it fall?") +
			fmt.Sprintf(form, "Dana Whitlock", "Chief Financial Officer", "We spent more.")
		for _, saved := range asSaved(source) {
			assert.Equal(t, markup.Chat, markup.Detect(saved), "%q", saved)
			assert.Equal(t, want, turns(read(t, saved, markup.Chat)), "%q", saved)
		}
	}
	for kind, source := range map[markup.Kind]string{
		markup.Markdown: "# Call\n\n### Dana Whitlock -- CFO\n\nThank you. I am pleased.\n\n**Tunde Reyes** -- *Analyst*\n\nWhy did it fall?\n\nDana Whitlock\n\nWe spent more.",
		markup.HTML:     "<p><b>Dana Whitlock</b> -- <i>CFO</i><p>Thank you. I am pleased.<p>Tunde Reyes -- Analyst<p>Why did it fall?<p>Dana Whitlock<p>We spent more.",
	} {
		assert.Equal(t, want, turns(read(t, source, kind)), kind)
	}
}

func TestARosterOpensNoTurnAndStaysProse(t *testing.T) {
	const roster = "Participants\n\nDana Whitlock -- CFO\n\nTunde Reyes -- Analyst\n\n"
	p := read(t, roster+"We make forecasts.\n\nOperator\n\nWelcome.\n\nDana Whitlock\n\nI am pleased.\n\n"+roster[len("Participants\n\n"):], markup.Chat)
	assert.Equal(t, []string{"Operator=Welcome.", "Dana Whitlock=I am pleased."}, turns(p))
	assert.Equal(t, "CFO", p.Turns[1].Role)
	assert.Contains(t, p.Text, "Tunde Reyes -- Analyst")
}

func TestANameWithARoleNeedNotSpeak(t *testing.T) {
	for _, source := range []string{
		"I love it, thank you.\nDana Whitlock -- CEO\n\nI saved money.\nTunde Reyes -- CTO\n\nJoin us today.",
		"“Great tea.”\n\nDana Whitlock -- CEO\n\n“I saved money, thanks.”\n\nTunde Reyes -- CTO\n\nJoin us today.",
		"Dana Whitlock -- CEO\nDana leads our firm.\n\nTunde Reyes -- CTO\nHe runs our labs.",
		"Harbor Foods -- Product Manager\nI led a team.\n\nNorvik Air -- Engineer\nI fixed planes.",
		"Harbor Foods -- Manager Guide\n\nWelcome. We pay for your laptop.",
		"Dear all,\n\nThe office is shut.\n\nDana Whitlock, Chief Financial Officer",
	} {
		assert.Equal(t, markup.Text, markup.Detect(source), source)
		assert.Empty(t, turns(read(t, source, markup.Markdown)), source)
	}
}

func TestACompoundKeepsItsHyphenAtALineEnd(t *testing.T) {
	assert.Equal(t, "A well-known, Oslo-based wellness firm.", read(t, "A well-\nknown, Oslo-\nbased well-\nness firm.", markup.Text).Text)
}

func TestALoneSpeakerUnderATitle(t *testing.T) {
	const source = "Third quarter call\n\nDana Whitlock -- Chief Financial Officer\n\nI am pleased."
	assert.Equal(t, []string{"Dana Whitlock=I am pleased."}, turns(read(t, source, markup.Detect(source))))
}
