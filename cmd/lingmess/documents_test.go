package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rewrittenStory is what becomes of story.
var rewrittenStory = strings.NewReplacer("She painted it", "Mara Voss painted the lighthouse", "its", "the lighthouse's").Replace(story)

func rewrite(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	return succeed(t, stdin, withGolden(append([]string{"resolve", "--format", "text"}, args...)...)...)
}

func TestMarkupIsKnownByExtensionContentOrFlag(t *testing.T) {
	const code = "\n\n```\nShe painted it.\n```\n"
	assert.Equal(t, rewrittenStory+code, rewrite(t, "", writeFile(t, "a.md", story+code)))
	assert.Equal(t, rewrittenStory+code, rewrite(t, story+code))
	assert.Equal(t, rewrittenStory+code, rewrite(t, "", "--text", story+code))
	assert.Equal(t, rewrittenStory+"<!-- She -->\n", rewrite(t, "", "--text", story+"<!-- She -->", "--input", "html"))
	assert.Contains(t, resolveLines(t, "", writeFile(t, "a.md", story+code), "--input", "text")[0].Tokens, "`")
}

func TestALineOfOutputIsReadAgainAsItsSourceWas(t *testing.T) {
	for name, content := range map[string]string{
		"a.md": "*Note*\n\n" + story, "a.html": "<p>" + story, "a.chat": "Ana: " + story + "\nRaj: I see.",
		"a.jsonl": `{"turns": [{"speaker": "Ana", "text": "` + story + `"}, {"speaker": "Raj", "text": "I see"}]}`,
	} {
		file := writeFile(t, name, content)
		want := succeed(t, "", withGolden("resolve", "--format", "jsonl", file)...)
		for _, line := range []string{want, succeed(t, "", "convert", file)} {
			assert.Equal(t, outcome{stdout: want}, lingmess(t, line, withGolden("resolve", "--format", "jsonl")...), name)
		}
	}
}

func TestATableGivesADocumentForEachRow(t *testing.T) {
	table := writeFile(t, "a.csv", "id,subject,body\n7,Lamps,\""+story+"\"\n8,Hats,She left.\n")
	got := lingmess(t, "", withGolden("resolve", table)...)
	assert.Equal(t, exitFailure, got.status)
	assert.Regexp(t, "subject.*body.*--text-field", got.stderr)

	assert.Equal(t, rewrittenStory+"\nShe left.\n", rewrite(t, "", table, "--text-field", "body"))
	for _, command := range [][]string{withGolden("resolve", "--format", "jsonl"), {"convert"}} {
		rows := decodeLines[struct{ ID, Subject, Text string }](t, succeed(t, "", append(command, table, "--text-field", "body")...))
		assert.Equal(t, []struct{ ID, Subject, Text string }{{"7", "Lamps", story}, {"8", "Hats", "She left."}}, rows)
	}
}

func TestProseThatLooksLikeACorpusCanBeRead(t *testing.T) {
	const prose = `{"name": was all that the note said.`
	assert.Contains(t, lingmess(t, prose, withGolden("resolve")...).stderr, "--input text")
	assert.Equal(t, prose+"\n", rewrite(t, prose, "--input", "text"))
}

func TestMarkdownPastALimitFailsAlone(t *testing.T) {
	deep, good := writeFile(t, "deep.md", strings.Repeat(">", 1000)), writeFile(t, "good.md", story)
	for _, command := range [][]string{withGolden("resolve", "--format", "jsonl"), {"convert"}} {
		got := lingmess(t, "", append(command, deep, good)...)
		assert.Equal(t, exitFailure, got.status)
		assert.Regexp(t, "deep.md.*--input text", got.stderr)
		assert.Contains(t, got.stdout, "good.md")
	}
}

func TestKnownEntitiesComeFromTheLineAndFromTheFlag(t *testing.T) {
	known := writeFile(t, "known.json", `[{"name": "Keeper Mara", "aliases": ["Mara Voss"]}]`)
	line := `{"text": "` + story + `", "known": [{"name": "Skerry Light", "aliases": ["the lighthouse"]}]}`
	assert.Contains(t, rewrite(t, line, "--known", known), "Keeper Mara painted Skerry Light")
	assert.Contains(t, lingmess(t, line, withGolden("resolve", "--known", writeFile(t, "bad.json", `[{"name": 1}]`))...).stderr, "bad.json")
}

func TestGivenMentionsAreTheOnlyOnes(t *testing.T) {
	line := resolveLines(t, `{"text": "`+story+`", "mention_spans": [[0, 9], [48, 51]]}`)[0]
	assert.Equal(t, [][][2]int{{{0, 1}, {9, 9}}}, line.Clusters)
}

func TestTurnsNameTheirSpeakers(t *testing.T) {
	const line = `{"turns": [{"speaker": "Ana", "text": "I fixed it."}, {"speaker": "Raj", "text": "I saw."}]}`
	got := decodeLines[struct{ Speakers []string }](t, succeed(t, line, withGolden("resolve", "--format", "jsonl")...))
	assert.Equal(t, strings.Fields("Ana Ana Ana Ana Raj Raj Raj"), got[0].Speakers)
}

func TestJSONLinesCarryTheRewriting(t *testing.T) {
	type line struct {
		Rewritten    string
		Replacements []struct{ Text string }
	}
	got := decodeLines[line](t, succeed(t, story, withGolden("resolve", "--format", "jsonl", "--rewrite")...))[0]
	assert.Equal(t, rewrittenStory, got.Rewritten)
	assert.Len(t, got.Replacements, 3)
	got = decodeLines[line](t, succeed(t, story, withGolden("resolve", "--format", "jsonl", "--rewrite", "--rewrite-style", "annotate")...))[0]
	assert.Contains(t, got.Rewritten, "She [Mara Voss] painted")
	assert.NotContains(t, succeed(t, story, withGolden("resolve", "--format", "jsonl")...), "rewritten")
}

func TestAForeignTextIsWarnedOfAndLeft(t *testing.T) {
	foreign := "Mara Voss kept the lighthouse. She painted it. " + strings.Repeat("Ella estaba muy cansada, así que se fue a la cama sin comer nada. ", 4)
	got := lingmess(t, foreign, withGolden("resolve", "--format", "text", "--min-confidence", "0")...)
	require.Zero(t, got.status)
	assert.Equal(t, foreign+"\n", got.stdout)
	assert.Regexp(t, `^warning: stdin:1: the text looks like Spanish.*--rewrite-any-language.*\n$`, got.stderr)

	got = lingmess(t, foreign, withGolden("resolve", "--format", "text", "--min-confidence", "0", "--rewrite-any-language")...)
	assert.NotEqual(t, foreign+"\n", got.stdout)
	assert.Empty(t, got.stderr)

	got = lingmess(t, strings.Repeat(`{"text": "`+foreign+`"}`+"\n", 12), withGolden("resolve", "--format", "jsonl")...)
	assert.Equal(t, maxForeignWarnings+1, strings.Count(got.stderr, "warning"))
	assert.Contains(t, got.stderr, "12 texts in all")
}

func TestAnInputsOwnFieldsComeBackHoweverOftenItIsResolved(t *testing.T) {
	own := map[string]any{
		"entities": map[string]any{"urls": "x"}, "rewritten": "mine", "replacements": 2.0, "foreign_language": "none",
		"clusters": []any{[]any{[]any{0.0, 0.0}}}, "types": []any{"person"}, "predicted_clusters": []any{},
	}
	line, err := json.Marshal(own)
	require.NoError(t, err)
	args := withGolden("resolve", "--format", "jsonl", "--rewrite")
	first := succeed(t, `{"tokens": ["Mara", "left"], `+string(line[1:]), args...)
	got := decodeLines[map[string]any](t, first)[0]
	for name, value := range own {
		assert.Equal(t, value, got["input_"+name], name)
	}
	assert.Equal(t, "Mara left", got["rewritten"])
	assert.Equal(t, outcome{stdout: first}, lingmess(t, first, args...))
}

func TestRewritingKeepsAFilesEncoding(t *testing.T) {
	for name, around := range map[string]string{
		"declared.html": `<meta charset="windows-1250"><!-- ` + "\xb3 -->", "marked.txt": "\ufeff", "assumed.md": "<!-- \xe9\x81 -->\n\n",
	} {
		assert.Equal(t, around+rewrittenStory+"\n", rewrite(t, "", writeFile(t, name, around+story)), name)
	}
	marked := writeFile(t, "a.txt", "\ufeff"+story)
	assert.Equal(t, strings.Repeat(rewrittenStory+"\n", 2), rewrite(t, "", marked, marked), "several files make one stream")
}

func TestAnAssumedEncodingIsSaidAndCanBeNamed(t *testing.T) {
	table := writeFile(t, "a.csv", "id,text\n1,\xc8\xe2\xe0\xed\n")
	assert.Regexp(t, `assumed to be Windows-1252: 1, first at .*a.csv:2.*--encoding`, lingmess(t, "", "convert", table).stderr)
	got := lingmess(t, "", "convert", table, "--encoding", "windows-1251")
	assert.Contains(t, got.stdout, "Иван")
	assert.Empty(t, got.stderr)
	for _, args := range [][]string{{"resolve"}, {"explain"}, {"convert"}, {"eval", "a"}, {"score", "a", "b"}, {"train", "--train", "a", "--out", "b"}} {
		assert.Contains(t, lingmess(t, "", append(args, "--encoding", "klingon")...).stderr, "not a known encoding", args)
	}
}
