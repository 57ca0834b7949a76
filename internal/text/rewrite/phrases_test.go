package rewrite_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/rewrite"
)

var allMentions = rewrite.Options{AllMentions: true}

func TestADescriptionGetsTheFullName(t *testing.T) {
	check(t, allMentions,
		"[Ada] came. [The cook] ate [the cook's] pie.", "Ada came. Ada ate Ada's pie.",
		"[Ada] met {Tom}. {[Her] son, who cooks,} ate.", "Ada met Tom. Tom, who cooks, ate.",
		"[Norvik Air] grew. [The Company] hired.", "Norvik Air grew. Norvik Air hired.",
		"[The Faroe Islands] are wet. I like [the islands].", "The Faroe Islands are wet. I like the Faroe Islands.",
	)
}

func TestAShortNameGetsTheFullName(t *testing.T) {
	check(t, allMentions,
		"[Jane Smith] came. [Smith] sat. [Smith's] dog bit [her].", "Jane Smith came. Jane Smith sat. Jane Smith's dog bit Smith.",
		"[Senator Jane Smith] came. [President Smith] left.", "Senator Jane Smith came. President Jane Smith left.",
		"[Ngozi Okafor] came. [Okafor] sat.", "Ngozi Okafor came. Ngozi Okafor sat.",
		"[Norvik Air] grew. [Norvik] hired.", "Norvik Air grew. Norvik Air hired.",
		"I like [the United Kingdom]. [UK] law is old in [the UK].", "I like the United Kingdom. United Kingdom law is old in the United Kingdom.",
	)
}

func TestNoPhraseIsTradedForAnother(t *testing.T) {
	check(t, allMentions,
		"Plan [the next sprint]. Review [the previous sprint].", "",
		"[The red car] left. [The car] came back.", "",
		"[The US] grew. [The UK] shrank.", "",
		"[Acme] grew. [The other company] shrank.", "",
		"[Acme] grew. [A company] shrank.", "",
		"[Acme] grew. [The owners] left.", "",
		"[Tom Lee] sat. [The widow] left.", "",
		"[New York City] grew. [New York] voted.", "",
		"[West Virginia] grew. [Virginia] voted.", "",
		"[Cry Wolf] opened. I watch [the CW].", "",
		"[John Parker] met Mary Parker. [Parker] left.", "",
		"[John Parker] sat. [Mrs. Parker] left.", "",
		"THE END: [FLOOD AREA]\n\n[The flood] rose.", "",
		"[The plan] failed. [That]'s bad.", "",
		"Sales [grew]. [The growth] helped.", "",
		"[The cook] came. [Ada] sat.", "",
		"[The United States] grew. I moved to [the U.S.] Then I left.", "",
	)
}

func TestDefinitionsAndCitationsStay(t *testing.T) {
	for _, sentence := range []string{
		"We build [an Abstract Syntax Tree] ([AST]).", "We build [an AST] ([Abstract Syntax Tree]).", "[AST] stands for a tree.",
		"It is known as [the AST].", `We write "[AST]" for it.`, "[The Abstract Syntax Tree], or [AST], is big.", "It is [the tree].",
	} {
		check(t, allMentions, "[The Abstract Syntax Tree] is old. "+sentence, "")
	}
	for _, sentence := range []string{
		"It held ([Chen] et al., 2019).", "[Chen] (2019) agrees.", "See [Chen] and Li (2020).", "See [Chen], 2011, for more.",
		"[Chen], M., & Li, X. (2019). Trees.", "It held ([Chen] 1994, 6).", "[The author] is [Mary Chen].", "[The author], [Mary Chen], agrees.",
	} {
		check(t, allMentions, "[Mary Chen] wrote it. "+sentence, "")
	}
}

func TestAKnownAliasGetsTheGivenName(t *testing.T) {
	text, entities := parse("[Lizzy] sat. [Jane] left. [The girl] sang.")
	entities[0].Name = "Elizabeth Bennet"
	for i, confidence := range []float64{1, 0.9, 0.9} {
		entities[0].Mentions[i].Confidence = confidence
	}
	assert.Equal(t, "Elizabeth Bennet sat. Jane left. Elizabeth Bennet sang.", rewritten(text, entities, allMentions))
}
