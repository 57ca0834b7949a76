package markup_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/markup"
)

var everyKind = []markup.Kind{markup.Text, markup.Markdown, markup.Chat, markup.Mail}

// replaceable counts the places of a source where "her" can be replaced.
func replaceable(t *testing.T, source string, kind markup.Kind) (count int) {
	t.Helper()
	p := read(t, source, kind)
	for at := range len(p.Text) {
		if strings.HasPrefix(p.Text[at:], "her") {
			if _, ok := p.Replace(at, at+len("her"), "Ada"); ok {
				count++
			}
		}
	}
	return count
}

func TestCodeStaysInATextOfAnyKind(t *testing.T) {
	for _, code := range []string{
		"```c#\n// see her\nsee her\n\nsee her\n```", "1. Run.\n\n   ```\n   See her.\n   ```", "> ```\n> see her\n> ```", "````md\n```\nsee her\n```\nsee her\n````",
		"Type ``` to start it:\n```\nsee her\n```", "Ana: ```see her\nsee her``` ok", "```\nsay('```')\nsee her\n```", "~~~\nSee her.\n~~~", "~~~ {.py}\n\nsee her\n~~~",
		"Run `see her` now.", "Run ``see ` her`` now.", "Don`t run `see her`.", "A stray `mark and `see her`.", "Run `see\nher` now.", ":func:`see her`",
		"export const meta = {title: 'Ada and her cat'}", "export default function A() {\n  const b = 1\n\n  return 'see her'\n}", "<Note title=\"see her\" />", "{/* see her */}",
		"=== \"Python\"\n\n    See her.\n\n=== \"Go\"\n    see her", "!!! example\n\n    print her", ".. code-block:: text\n   :caption: her\n\n   See her.", "Like so::\n\n See her.",
		">>> see her", "$ see her", "she = load(her)", "print(her)", "Run:\n\n  git commit -m \"See her.\"", "[source,sh]\n----\nsee her\n----",
		"#+BEGIN_SRC sh\nsee her\n#+END_SRC", "<pre>\nSee her.\n</pre>", "Open docs/her/a.md now.",
		"See [[her page]] and [[Ada|her]].", "See [a](#her).", "## Meet her", "Meet her\n========", "Meet her\n^^^^^^^^", "== Meet her ==", "The weat- her is bad.",
	} {
		for _, saved := range asSaved("We met her.\n\n" + code + "\n\nWe left her.\n") {
			for _, kind := range everyKind {
				assert.Equal(t, 2, replaceable(t, saved, kind), "%s %q", kind, saved)
			}
		}
	}
	assert.Equal(t, 1, replaceable(t, "<h2>Meet <i>her</i></h2><p>\n\n    run `see her` or [[her page]] for her</p>", markup.HTML))
}

func TestProseIsNotTakenForCode(t *testing.T) {
	for _, source := range []string{
		"Ada came.\n\n    We met her, and left.", "Ada came.\n\n  We met her, and\nleft", "- Ada\n\n    - Meet her", "``Yes,'' we told her. ``No.''", "Don`t tell her, we can`t.",
		"Ada came.\n\n~~~\n\nWe met her.\n\n~~~", "Ada\n~~~\nWe met her.", "When p = 0.05, we told her.", "We met her.\n-----", ".. note::\n\n   We met her.",
		"Ask her like so::\n\n  ls", "A ` mark.\n\nWe met her.\n\nA ` mark.",
	} {
		assert.Equal(t, 1, replaceable(t, source, markup.Text), "%q", source)
	}
}
