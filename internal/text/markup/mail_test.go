package markup_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/text/markup"
)

func TestTheSenderOfAMail(t *testing.T) {
	for from, want := range map[string]string{
		"Ana Ruiz <ana@x.org>": "Ana Ruiz", `"Ruiz, Ana" <ana@x.org>`: "Ana Ruiz", "Ana, Sales [mailto:ana@x.org]": "Ana, Sales", "ana@x.org": "ana@x.org",
		"=?iso-8859-2?q?Ma=B3gorzata?=\n <m@x.org>": "Małgorzata", `"'Ana' via Staff" <staff@x.org>`: "Ana", "Raj <r@x.org> on behalf of Ana": "",
	} {
		for _, saved := range asSaved("Received: by x.org\n\tat noon\nFrom: " + from + "\nTo: Raj\nSubject: Her visit\nX-Mailer: it\n\nI left.\n") {
			p := read(t, saved, markup.Mail)
			assert.Equal(t, "Her visit|I left.", show(p), "%q", saved)
			assert.Equal(t, want, p.SpeakerAt(len(p.Text)-1), "%q", saved)
			assert.Empty(t, p.SpeakerAt(0))
			assert.Empty(t, replace(t, saved, markup.Mail, "Her", "Ada's"), "replies are matched by the subject")
		}
	}
}

func TestQuotedTextIsNotTheSenders(t *testing.T) {
	for body, want := range map[string][]string{
		"one\n\nOn Tuesday, Ivo Maric wrote:\n> two\n>\n> three\n\nfour\n> five":                          {"Ana=one", "Ivo Maric=two\n\nthree", "Ana=four", "Ivo Maric=five"},
		"one\n\nOn Tue, 12 Mar 2024 at 10:02 AM Ivo <ivo@x.org>\nwrote:\n\n> two\n> Raj wrote:\n>> three": {"Ana=one", "Ivo=two", "Raj=three"},
		"> one\n\ntwo": {"Ana=two"},
		"Ivo wrote:\n> one\n\nThe manual has this:\n> two":                                 {"Ivo=one", "Ana=The manual has this:"},
		"As Ivo wrote:\n> one\n\nmy boss wrote:\n> two\n\nthree":                           {"Ana=three"},
		"one\n\nOn Tuesday, Ivo wrote:\ntwo\n\nthree":                                      {"Ana=one"},
		"one\n\nAm 12.03.2024 um 10:02 schrieb Ivo:\ntwo\n\nthree":                         {"Ana=one"},
		"one\n\n-----Original Message-----\nFrom: Ivo\nSent: Monday\nSubject: rota\n\ntwo": {"Ana=one", "Ivo=two"},
		"one\n\nFrom: Ivo\n\nSent: Monday\n\ntwo":                                          {"Ana=one"},
		"one\n\nVon: Ivo\nGesendet: Montag 10:02\n\ntwo":                                   {"Ana=one"},
		"one\n\nIvo: two\nthree\n\nfour\n-- \nAna":                                         {"Ana=one", "Ana=four\n--\nAna"},
	} {
		for _, saved := range asSaved("From: Ana\nSubject: Re: rota\n\n" + body) {
			p := read(t, saved, markup.Mail)
			assert.Equal(t, want, turns(p), "%q", saved)
			assert.Contains(t, p.Text, "two")
		}
	}
}

const (
	mailHeader = "From: =?utf-8?q?Zo=C3=AB?= <z@x.org>\nMessage-ID: <1@x.org>\nSubject: Visit\n"
	readHeader = "From: Zoë <z@x.org>\nSubject: Visit\n"
)

// parts makes a multipart body with its header.
func parts(subtype string, bodies ...string) string {
	line := "\n--" + subtype
	return "Content-Type: multipart/" + subtype + "; boundary=" + subtype + "\n" + line + "\n" + strings.Join(bodies, line+"\n") + line + "--\n"
}

func TestDecodeMail(t *testing.T) {
	const page = "Content-Type: text/html\n\n<style>p{}</style><div>Run <code>it</code>,\n<b>Zo&euml;</b>.</div><blockquote><p>I did.<br>Twice.</blockquote>Good."
	for body, want := range map[string]string{
		"Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\nWm/DqyBs\nZWZ0Lg==\n":                 "\nZoë left.\n",
		"Content-Type: text/plain; charset=iso-8859-2\nContent-Transfer-Encoding: Quoted-Printable\n\nMa=B3gorzata le=\nft.": "\nMałgorzata left.\n",
		page: "\nRun `it`, Zoë.\n\n> I did.\n> Twice.\nGood.\n",
		parts("mixed", parts("alternative", "\nZoë left.", page), "Content-Type: application/pdf; name=a.pdf\n\n%PDF"): "Attachments: a.pdf\n\nZoë left.\n",
		parts("mixed", "\nSee.", "Content-Type: message/rfc822\n\nFrom: Ivo\n\nI left."):                               "\nSee.\n\n---------- Forwarded message ----------\nFrom: Ivo\n\nI left.\n",
	} {
		for _, saved := range asSaved(mailHeader + body) {
			assert.Equal(t, markup.Mail, markup.Detect(saved))
			_, err := markup.Read(saved, markup.Mail)
			assert.ErrorContains(t, err, "MIME-encoded")

			text, err := markup.DecodeMail(saved)
			require.NoError(t, err, "%q", saved)
			assert.Equal(t, readHeader+want, text)
			again, err := markup.DecodeMail(text)
			require.NoError(t, err)
			assert.Equal(t, text, again)
		}
	}
}

func TestDecodeMailbox(t *testing.T) {
	const first = "From z@x.org Tue Mar 12 10:02:00 2024\n"
	text, err := markup.DecodeMail(first + "From: Ana\n\nI left.\n\n" + first + mailHeader + parts("mixed", "\nI stayed."))
	require.NoError(t, err)
	assert.Equal(t, []string{"Ana=I left.", "Zoë=I stayed."}, turns(read(t, text, markup.Mail)))
}

func TestADamagedMailIsRefused(t *testing.T) {
	deep := "\nZoë left."
	for i := range 30 {
		deep = parts(string(rune('a'+i%26))+strings.Repeat("x", i/26)+"y", deep)
	}
	for body, want := range map[string]string{
		"Content-Transfer-Encoding: base64\n\nWm/D*qyBs":                 "its base64 text is damaged",
		strings.TrimSuffix(parts("mixed", "\nZoë left."), "--mixed--\n"): "cut short",
		deep: "nested more than 20 deep",
	} {
		_, err := markup.DecodeMail(mailHeader + body)
		assert.ErrorContains(t, err, want)
	}
}
