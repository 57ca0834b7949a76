package corpus_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
	"lingmess/internal/setting"
)

const (
	page     = "<!DOCTYPE html>\r\n<p>Ann left. <b>She</b> ran.</p>\r\n"
	guide    = "# Guide\n\nAnn left.\n\n```go\nshe := 1\n```\n"
	dialogue = "Ana: I fixed it.\nRaj: Did you?\nAna: I did.\nRaj: Thanks.\n"
)

func TestAFileIsOneDocumentWithItsOwnBytes(t *testing.T) {
	for _, c := range []struct {
		name, text string
		kind       corpus.Kind
		want       corpus.Markup
	}{
		{"a.txt", "Ann left.", "", corpus.Plain},
		{"a.MD.gz", "Ann left.", corpus.KindAuto, corpus.Markdown},
		{"a.md", `{"text": "a"}`, "", corpus.Markdown},
		{"a.html", "Ann left.", "", corpus.HTML},
		{"stdin", page, "", corpus.HTML},
		{"stdin", guide, "", corpus.Markdown},
		{"a.txt", dialogue, "", corpus.Chat},
		{"a.eml", "From: Ana\r\nContent-Type: text/plain\r\n\r\nI left.", "", corpus.Mail},
		{"stdin", "From: Ruiz, Ana\nTo: Patel, Raj\nSubject: Lunch, again\n\nYes, I will.", "", corpus.Mail},
		{"a.txt", "Smith, John  0:03\nYes, I did.\nRuiz, Ana  0:08\nWell, I did not.\nSmith, John  0:12\nOh, I see.", "", corpus.Chat},
		{"a.md", guide, corpus.KindText, corpus.Plain},
		{"a.jsonl", `{"text": "a"}`, corpus.KindText, corpus.Plain},
		{"a.txt", "#begin document is how it starts.", corpus.KindText, corpus.Plain},
		{"a.txt", "Ann left.", corpus.KindHTML, corpus.HTML},
	} {
		got := readNamed(c.name, c.text, corpus.WithKind(c.kind), nil)
		require.Empty(t, got.errors, c)
		require.Len(t, got.docs, 1, c)
		assert.Equal(t, c.text, got.docs[0].Text, c)
		assert.Equal(t, c.want, got.docs[0].Markup, c)
	}
}

func TestAnEncodedMailIsDecoded(t *testing.T) {
	const header = "From: Ana\nSubject: News\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: base64\n\n"
	for _, name := range []string{"a.eml", "stdin"} {
		assert.Equal(t, []string{"From: Ana\nSubject: News\n\nZoë left.\n"}, texts(readNamed(name, header+"Wm/DqyBsZWZ0Lg==").docs))
		got := readNamed(name, header+"Wm/D*")
		assert.Empty(t, got.docs)
		assert.Contains(t, fmt.Sprint(got.errors), name+":1: the mail cannot be decoded")
	}
}

func TestTheMarkupOfARow(t *testing.T) {
	lines := `{"text": "<!DOCTYPE html><p>Ann left.</p>"}` + "\n" + `{"text": "Ann left."}` + "\n" + `{"tokens": ["<html>"]}`
	for kind, want := range map[corpus.Kind][]corpus.Markup{
		corpus.KindAuto:     {corpus.HTML, corpus.Plain, corpus.Plain},
		corpus.KindJSON:     {corpus.Plain, corpus.Plain, corpus.Plain},
		corpus.KindMarkdown: {corpus.Markdown, corpus.Markdown, corpus.Plain},
	} {
		var got []corpus.Markup
		for _, doc := range readNamed("a.jsonl", lines, corpus.WithKind(kind)).docs {
			got = append(got, doc.Markup)
		}
		assert.Equal(t, want, got, kind)
	}
}

func TestAMisnamedCorpusIsKnownByItsContent(t *testing.T) {
	for _, file := range ferryFiles {
		for _, name := range []string{"a.conll", "a.conllu", "a.json", "a.tsv", "a.txt"} {
			assert.Equal(t, ferry, contents(readNamed(name, fixture(t, file)).docs), file, name)
		}
	}
}

func TestAWrongGuessIsMarked(t *testing.T) {
	firstError := func(name, text string, kind corpus.Kind) error {
		for _, err := range corpus.ReadFrom(strings.NewReader(text), name, corpus.WithKind(kind)) {
			if err != nil {
				return err
			}
		}
		require.Fail(t, "no error", text)
		return nil
	}
	assert.ErrorIs(t, firstError("a", "#begin document is how it starts.", ""), setting.ErrGuessedKind)
	assert.ErrorIs(t, firstError("a.json", "Ann left.", ""), setting.ErrGuessedKind)
	assert.NotErrorIs(t, firstError("a", "Ann left.", corpus.KindJSON), setting.ErrGuessedKind)
	assert.NotErrorIs(t, firstError("a", "{\"text\": \"a\"}\n{", ""), setting.ErrGuessedKind)
	assert.ErrorContains(t, firstError("a", "", "xml"), `"xml" is not a kind of input`)
}

func TestAFolderOfSeveralKinds(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"a.md": "One.", "b.html": "Two.", "c.csv": "text\nThree.\nFour.", "d.log": "Five."} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	noLogs := corpus.WithFilter(func(path string) bool { return filepath.Ext(path) != ".log" })
	docs, err := corpus.ReadAll(dir, noLogs)
	require.NoError(t, err)
	assert.Equal(t, []string{"One.", "Two.", "Three.", "Four."}, texts(docs))

	docs, err = corpus.ReadAll(filepath.Join(dir, "d.log"), noLogs)
	require.NoError(t, err)
	assert.Equal(t, []string{"Five."}, texts(docs), "a file that is named is always read")
}
