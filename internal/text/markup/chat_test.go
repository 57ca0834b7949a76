package markup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/markup"
)

func turns(p *markup.Prose) (turns []string) {
	for _, turn := range p.Turns {
		turns = append(turns, turn.Speaker+"="+p.Text[turn.Start:turn.End])
	}
	return turns
}

func TestChatsAsProgramsSaveThem(t *testing.T) {
	for _, form := range []string{
		"%s: %s\n", "%s:\t%s\n\n", "%s:\n%s\n\n", "- %s: %s\n", "**%s:** %s\n\n", "**%s**: %s\n", "%s (guest): %s\n",
		"[10:02] %s: %s\n", "10:02 %s: %s\n", "(00:01:02) %s: %s\n", "[2024-03-01 10:02:11] %s: %s\n", "2024-03-01T10:02:11Z %s: %s\n",
		"12/03/24, 10:02 - %s: %s\n", "\u200e[3/12/24, 1:02:11\u202fPM] %s: %s\n", "[Mar 3, 2024 at 9:15 a.m.] %s: %s\n",
		"%s (10:02): %s\n", "%s [10:02 AM]: %s\n", "%s: [00:01:02] %s\n", "10:02:11 From %s to Everyone:\n\t%s\n", "00:02:11\t%s:\t%s\n",
		"\x1b[1;32m%s:\x1b[0m %s\n", "10:02 <%s> %s\n", "%s  10:02 AM\n%s\n\n", "%s — Today at 10:02 AM\n%s\n", "[00:01:02]\n%s: %s\n",
		"8/3/2025 7:40\u00a0p.\u00a0m. - %s: %s\n", "[2025/3/8 19:40:02] %s:%s\n", "[10:02, 3/8/2025] %s：%s\n", "14:20:05 From %s To Everyone:\n\t%s\n",
		"%s\n  10:02 AM\n%s\n", "10:02\n%s\n%s\n\n", "[Tuesday 10:02 AM] %s\n%s\n", "[%s] 10:02:11\n%s\n\n", "%s   0:03\n%s\n\n",
		"%s | Acme: %s\n", "%s <a@example.org>: %s\n", "[%s]: %s\n", "10:02:11\t From  %s : %s\n",
		"7\n00:00:01,000 --> 00:00:04,000\n%s: %s\n\n", "00:01.000 --> 00:04.000\n<v %s>%s</v>\n\n",
	} {
		source := fmt.Sprintf(form, "Ana", "My router broke at 10:30") + fmt.Sprintf(form, "Dr. Raj de Souza", "Try this: reset it.") + fmt.Sprintf(form, "Ana", "ok")
		for _, saved := range asSaved(source) {
			assert.Equal(t, markup.Chat, markup.Detect(saved), "%q", saved)
			p := read(t, saved, markup.Chat)
			assert.Equal(t, []string{"Ana=My router broke at 10:30", "Dr. Raj de Souza=Try this: reset it.", "Ana=ok"}, turns(p), "%q", saved)
			assert.Equal(t, "My router broke at 10:30|Try this: reset it.|ok", show(p), "%q", saved)
		}
	}
}

func TestWhoSpeaks(t *testing.T) {
	for source, want := range map[string][]string{
		"Minutes\nAna: one\ntwo\n\nthree\nNote: four\nWARNING: five\nStep 2: six\nSpeaker A: seven":                {"Ana=one\ntwo\n\nthree", "Speaker A=seven"},
		"Ana: one\nThe trouble is this: two\nhowever: three\nRaj: https://x.org":                                   {"Ana=one\nThe trouble is this: two", "Raj=https://x.org"},
		"[9:01] Ana: one\n[9:02] Smith, John: two\n[9:03] ana@x.org: three":                                        {"Ana=one", "John Smith=two", "ana@x.org=three"},
		"Smith, John: one\nParis, France: two\nAna: three\nSmith, John: four":                                      {"John Smith=one", "Ana=three", "John Smith=four"},
		"[9:01] Smith, John: one\n[9:02] Adeyemi, Tunde: two\n[9:03] Ana, Sales: three\n[9:04] Li Wei, Acme: four": {"John Smith=one", "Tunde Adeyemi=two", "Ana, Sales=three", "Li Wei, Acme=four"},
		"Acme | Ana: one\nAcme | Raj: two\nLi Wei | Acme: three":                                                   {"Acme | Ana=one", "Acme | Raj=two", "Li Wei=three"},
		"Venue: Room 4\nRecorded by: Zoom\n\nI opened.\nAna: one\nUnknown: two":                                    {"Ana=one"},
		"Ana\n  9:01 AM\none\nThanks\n9:02\ntwo\nRaj\n  9:03 AM\nthree\n\U0001F334\n  9:04 AM\nfour":               {"Ana=one\nThanks\ntwo", "Raj=three\n\U0001F334"},
		"Ana  0:03\none\n\n0:08\ntwo\n\nRaj  0:12\nthree":                                                          {"Ana=one", "Raj=three"},
		"Ana: one\nLunch 12:30\ntwo\nRaj: three":                                                                   {"Ana=one", "Raj=three"},
		"0:01\nMaria Lopez\n0:03\nis a pilot\n0:05\nin Oslo":                                                       nil,
		"Ana: type ```\nRaj: I did\nAna: ```ls```":                                                                 {"Ana=type ```", "Raj=I did", "Ana=ls"},
		"Ana: I was going to-\nraj: stop\nAna: the weat-\nher\nraj: ok":                                            {"Ana=I was going to-", "raj=stop", "Ana=the weather", "raj=ok"},
		"<ana_92> one\nraj: two\nAna Price: three":                                                                 {"ana_92=one", "raj=two", "Ana Price=three"},
		"9:01 - Ana: one\nMilk: two\nNote: three\n9:02 - Raj left\n9:03 - +44 7700 900123: four":                   {"Ana=one", "+44 7700 900123=four"},
		"Ana: see\n```\nHost: it\n```\nRaj: ok":                                                                    {"Ana=see\nHost: it", "Raj=ok"},
		"Ana: we meet at\n10:30 in the hall\nRaj: ok":                                                              {"Ana=we meet at\n10:30 in the hall", "Raj=ok"},
	} {
		assert.Equal(t, want, turns(read(t, source, markup.Chat)), source)
	}
}

func TestALabelThatIsNotUnderstoodEndsTheTurn(t *testing.T) {
	for _, line := range []string{
		"raj: I did", "Raj:I did", "raj patel: I did", "João do Carmo e Silva: I did", "Raj from the night shift (he/him): I did",
		"Raj -> Ana: I did", "[Raj] I did", "(Raj) I did", "Raj - I did", "Raj\tI did", "Raj> I did", "> I did", "Raj Patel\nI did",
		"8 mars 2025 à 19:40 - Raj: I did", "下午7:40 Raj: I did", "19:40 raj I did", "raj the builder, 7:40 p. m.\nI did", "🙂 Raj: I did", "Raj!: I did",
	} {
		for _, form := range []string{"%s: %s\n", "[10:02] %s: %s\n", "%s  10:02\n%s\n"} {
			source := fmt.Sprintf(form, "Ana", "one") + line + "\n" + fmt.Sprintf(form, "Leo", "two") + fmt.Sprintf(form, "Ana", "three")
			p := read(t, source, markup.Chat)
			assert.Equal(t, []string{"Ana=one", "Leo=two", "Ana=three"}, turns(p), "%q", source)
			assert.Contains(t, p.Text, "I did")
			assert.True(t, p.HasStrangers, "%q", source)
		}
	}
}

func TestHasOneVoice(t *testing.T) {
	for source, want := range map[string]bool{
		"I am Ana. I left.\n\nNote: I came back.\n\nWarning: I stayed.": true,
		"Monday\n\nI left.\n\nTuesday\n\nI came back.":                  true,
		"Ana ► I left.\nRaj ► I stayed.":                                false,
		"Ana\nI left.\nRaj\nI stayed.\nAna\nGood.":                      false,
		"Ana said so.\n> I left.\n\nI stayed.":                          false,
	} {
		assert.Equal(t, want, read(t, source, markup.Text).HasOneVoice(), source)
	}
}

func TestATranscriptInsideMarkup(t *testing.T) {
	want := []string{"Ana=I ran ls.\n\nTwice.", "Raj=Why?", "Ana=For fun."}
	assert.Equal(t, want, turns(read(t, "# Talk\n\n**Ana:** I ran `ls`.\n\nTwice.\n\n**Raj:** Why?\n**Ana:** For fun.\n\n## Notes\n\nNone.", markup.Markdown)))
	assert.Equal(t, want, turns(read(t, "Ana: I ran ls.\n\nTwice.\n\n> *I* never did.\n\nRaj: Why?\n\nAna: For fun.", markup.Markdown)))
	assert.Equal(t, want, turns(read(t, "<p><b>Ana:</b> I ran ls.<p>Twice.<p>Raj: Why?<br>Ana: For fun.<h2>Notes</h2>", markup.HTML)))
}

func TestDetect(t *testing.T) {
	for want, sources := range map[markup.Kind][]string{
		markup.Text: {
			"", "Ada left. She was tired.", "Note: I left.\nWarning: you may not.\nNote: it is late.", "Ana: I left.",
			"From: London\nTo: Paris\nDate: 3 May\n\nI flew.", "Q: Can I pay?\nA: You can.\nQ: When?\nA: Now.",
			"Complaint: I was cold.\nResolution: I sent a heater.", "Colour: red\nSize: 4\n\nColour: blue\nSize: 5", "10:02 INFO: up\n10:03 ERROR: down", "Apple: a fruit you eat\nOak: a tree",
			strings.Repeat("Function: open\nMacro: OPEN\n", 3) + "Function: close, which you must call",
			"She bought:\n- milk\n- eggs", "# of cats: 3", "If a < b and c > d, use the <b> tag.", "``Yes,'' he said [sic](1).", "It was **very** cold.",
			"Ana: I left.\nRaj: So did I.\n\n" + strings.Repeat("The rest is an essay on those words.\n\n", 9),
		},
		markup.Markdown: {
			"# Ada\n\nShe left.", "Run:\n```sh\nls\n```\n", "---\ntitle: Ada\n---\nShe left.", "a | b\n--- | ---\n1 | 2",
			"See [her page](https://x.org).", "**Ada** ran `ls`.", "1. Run:\n\n   ```c#\n   var she;\n   ```", "# Ada\n\n    she = load(it)\n\n![her cat](a.png)", "Dr. <b>Moor</b> left.\n\nShe was tired.",
		},
		markup.HTML: {"\ufeff<!doctype HTML>\n<p>Ada", "<?xml version='1.0'?><!-- a --><html lang=en>", "<div>\n\n<p>Ada</p>", "Dr. <b>Moor</b> left."},
		markup.Chat: {"Ana: My router broke.\nRaj: Mine too.", "Call of 3 May\n\nAgent: Is it on?\nCustomer: Yes.\nAgent: Good.", "WEBVTT\n\n00:01.000 --> 00:04.000\nHello", "1\n00:00:01,000 --> 00:00:04,000\nHello"},
		markup.Mail: {
			"From: Ana\nTo: Raj\nSubject: my router\n\nI fixed it.", "Received: by x\nFrom: ana@x.org\n\n**See** `ls`.", "Raj wrote:\n> I cannot.\n\nI can.",
			"I agree.\n\n-----Original Message-----\nFrom: Raj\nSent: Monday\n\nI cannot.",
		},
	} {
		for _, source := range sources {
			assert.Equal(t, want, markup.Detect(source), "%q", source)
		}
	}
}

func TestAGuessHidesNoProse(t *testing.T) {
	for _, source := range []string{
		"<b>Note</b> that x<y, so Maria left and y>z.", "She wrote <Maria left> in <b>bold</b>.", "Ask <Maria> about <i>it</i>.",
		"<b>Use</b> a <script> tag. Maria left.", "<b>Done</b> <!-- Maria left.", "<p>Hi</p><textarea>Maria left.</textarea>", "<b>Mail</b> <Maria@x.org>",
		"---\nSummary: Maria left.\n---\nShe was tired.", "# Log\n\n    Maria left. She was tired.", "# Log\n\n\tand so Maria left",
		"# Log\n\n```\nMaria left.", "a | b\n--- | ---\n1 | 2 | Maria left.", "# Log\n\n[Note]: Maria",
		"Ada ran.\n\n~~~\n\nMaria left.\n\n~~~\n\nBo sat.", "From: Ana\nSubject: news\nMaria left.", "# Log\n\n" + strings.Repeat(">", 1000) + " Maria left.",
	} {
		assert.Contains(t, read(t, source, markup.Detect(source)).Text, "Maria", "%q", source)
	}
	assert.Equal(t, markup.Text, markup.Detect("# Log\n\nI don`t see Maria, and she can`t see me."))
}

func TestKindOfName(t *testing.T) {
	for path, want := range map[string]markup.Kind{"a/README.MD": markup.Markdown, "a.htm": markup.HTML, "a.md/b.txt": "", "md": ""} {
		kind, ok := markup.KindOfName(path)
		assert.Equal(t, want, kind)
		assert.Equal(t, want != "", ok)
	}
}
