package corpus_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"lingmess/coref/corpus"
	"lingmess/internal/text/textfile"
)

var ferryFiles = []string{"ferry.jsonl", "ferry.conll", "ferry.conllu"}

// ferry is what each of ferryFiles holds.
var ferry = []corpus.Document{
	{
		Key: "ferry_0", Tokens: strings.Fields("Zoë missed her ferry . It left ."), Sentences: []int{5, 3},
		Speakers: []string{"Ana", "Ana", "Ana", "Ana", "Ana", "", "", ""},
		Clusters: [][]corpus.Span{{{0, 0}, {2, 2}}, {{2, 3}, {5, 5}}},
	},
	{Key: "ferry_1", Tokens: strings.Fields("Rain fell ."), Sentences: []int{3}, Clusters: [][]corpus.Span{}},
}

func fixture(tb testing.TB, name string) string {
	tb.Helper()
	raw, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(tb, err)
	return string(raw)
}

// A reading is all that came of one input.
type reading struct {
	docs   []*corpus.Document
	errors []string
	notes  map[string]int
}

func readStream(r io.Reader, name string, opts ...corpus.Option) reading {
	got := reading{notes: map[string]int{}}
	opts = append(opts, corpus.WithNotes(func(n corpus.Note) { got.notes[n.What] += n.Count }))
	for doc, err := range corpus.ReadFrom(r, name, opts...) {
		if err != nil {
			got.errors = append(got.errors, err.Error())
		} else {
			got.docs = append(got.docs, doc)
		}
	}
	return got
}

func readFrom(r io.Reader) reading { return readStream(r, "in") }

func readNamed(name, text string, opts ...corpus.Option) reading {
	return readStream(strings.NewReader(text), name, opts...)
}

func read(text string) reading { return readNamed("in", text) }

func mustRead(t require.TestingT, text string) []*corpus.Document {
	got := read(text)
	require.Empty(t, got.errors)
	return got.docs
}

// contents strips documents of where they came from.
func contents(docs []*corpus.Document) (out []corpus.Document) {
	for _, d := range docs {
		out = append(out, corpus.Document{
			Key: d.Key, Text: d.Text, Tokens: d.Tokens, Sentences: d.Sentences, Speakers: d.Speakers, Clusters: d.Clusters, Fields: d.Fields,
		})
	}
	return out
}

func keys(docs []*corpus.Document) (out []string) {
	for _, d := range docs {
		out = append(out, d.Key)
	}
	return out
}

func texts(docs []*corpus.Document) (out []string) {
	for _, d := range docs {
		out = append(out, d.Text)
	}
	return out
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	require.NoError(t, errors.Join(err, w.Close()))
	return out.String()
}

func TestFilesAsSavedGiveTheCleanResult(t *testing.T) {
	encode := func(e encoding.Encoding) func(string) string {
		return func(s string) string {
			out, err := e.NewEncoder().String(s)
			require.NoError(t, err)
			return out
		}
	}
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for name, save := range map[string]func(string) string{
		"clean":           replace(),
		"BOM":             func(s string) string { return "\ufeff" + s },
		"BOM on lines":    replace("\n", "\n\ufeff"),
		"CRLF":            replace("\n", "\r\n"),
		"CR":              replace("\n", "\r"),
		"double spaced":   replace("\n", "\n\n"),
		"blank lines":     func(s string) string { return "\n \n" + strings.ReplaceAll(s, "\n\n", "\n\n\t\n") + "\n\n" },
		"spaces":          replace("\t", "   "),
		"tabs and spaces": replace("\t0\t", " 0 \t "),
		"trailing space":  replace("\n", " \t\n"),
		"no last newline": strings.TrimSpace,
		"UTF-16":          encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"Windows-1252":    encode(charmap.Windows1252),
		"gzip":            func(s string) string { return gzipped(t, s) },
	} {
		for _, file := range ferryFiles {
			t.Run(name+"/"+file, func(t *testing.T) {
				saved := save(fixture(t, file))
				assert.Equal(t, ferry, contents(mustRead(t, saved)))
				assert.Equal(t, ferry, contents(readFrom(iotest.OneByteReader(strings.NewReader(saved))).docs))
			})
		}
	}
}

func TestJSONLayouts(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(fixture(t, "ferry.jsonl")), "\n")
	indent := func(s, by string) string {
		var out bytes.Buffer
		require.NoError(t, json.Indent(&out, []byte(s), "", by))
		return out.String()
	}
	array := "[" + strings.Join(lines, ",") + "]"
	for _, text := range []string{
		array, indent(array, "  "), indent(array, ""), "[\n" + strings.Join(lines, ",\n") + "\n]",
		indent(lines[0], "\t") + "\n" + indent(lines[1], "\t"),
		strings.ReplaceAll(strings.Join(lines, "\r\n"), `, "clusters"`, ",\r\n \"clusters\""),
	} {
		assert.Equal(t, ferry, contents(mustRead(t, text)), text)
	}
	assert.Empty(t, mustRead(t, "[ ]\n"))
}

func TestJSONFields(t *testing.T) {
	ab := []string{"a", "b"}
	for line, want := range map[string]corpus.Document{
		`{"text": "a } \" b", "tokens": null}`:                  {Key: "in", Text: `a } " b`},
		`{"id": 7, "text": ""}`:                                 {Key: "7", Fields: map[string]json.RawMessage{"id": []byte("7")}},
		`{"tokens": ["a", "b"], "speakers": ["x", null]}`:       {Key: "in", Tokens: ab, Speakers: []string{"x", ""}},
		`{"tokens": ["a", "b"], "speakers": []}`:                {Key: "in", Tokens: ab},
		`{"sentences": [["a", "b"]], "speakers": [3]}`:          {Key: "in", Tokens: ab, Sentences: []int{2}, Speakers: []string{"3", "3"}},
		`{"tokens": ["a", "b"], "clusters": [[], [[0.0, 1]]]}`:  {Key: "in", Tokens: ab, Clusters: [][]corpus.Span{{{0, 1}}}},
		`{"doc_key": "k", "text": "a", "clusters": [[[0, 1]]]}`: {Key: "k", Text: "a", Fields: map[string]json.RawMessage{"input_clusters": []byte("[[[0, 1]]]")}},
	} {
		assert.Equal(t, []corpus.Document{want}, contents(mustRead(t, line)), line)
	}
	assert.Len(t, read(`{"text": "a", "clusters": [[[0, 1]]], "speakers": ["x"]}`).notes, 2)
	assert.Equal(t, []string{"in", "in#2"}, keys(mustRead(t, "{\"text\": \"a\"}\n{\"text\": \"b\"}")))
}

func TestABadJSONLineCostsOnlyItself(t *testing.T) {
	const good = `{"doc_key": "good", "text": "Hi."}` + "\n"
	for bad, cause := range map[string]string{
		`{"text": "cut sho`:       "malformed JSON",
		`{"text": "a",`:           "malformed JSON",
		`{"tokens": [`:            "malformed JSON",
		`{'text': 'a'}`:           "malformed JSON",
		`{"text": "a "}" b"}`:     "malformed JSON",
		`{oops`:                   "malformed JSON",
		`exported on Monday`:      "expected a JSON object",
		"```jsonl":                "expected a JSON object",
		`[1, 2]`:                  "expected a JSON object",
		`{"body": "a"}`:           `no "text", "tokens" or "sentences"`,
		`{"text": 3}`:             `"text" must be a string`,
		`{"tokens": ["a", null]}`: `"tokens" must be a list of strings`,
		`{"sentences": ["a b"]}`:  `"sentences" must be a list of lists`,
		`{"tokens": ["a"], "sentences": [["b"]]}`:      "different words",
		`{"tokens": ["a"], "speakers": ["x", "y"]}`:    "2 speakers for 1 words",
		`{"tokens": ["a"], "clusters": [[[0, 1]]]}`:    "span [0, 1] is out of range",
		`{"tokens": ["a"], "clusters": [[[-1, 0]]]}`:   "span [-1, 0] is out of range",
		`{"tokens": ["a"], "clusters": [[[1, 0]]]}`:    "ends before it starts",
		`{"tokens": ["a"], "clusters": [[[0]]]}`:       "pairs",
		`{"tokens": ["a"], "clusters": [[[0, 0.5]]]}`:  "pairs",
		`{"tokens": ["a"], "clusters": [[[0, null]]]}`: "pairs",
	} {
		for place, text := range map[string]string{"in:1: ": bad + "\n" + good + good, "in:2: ": good + bad + "\r\n" + good} {
			got := read(text)
			assert.Equal(t, []string{"good", "good"}, keys(got.docs), text)
			if assert.Len(t, got.errors, 1, text) {
				assert.Contains(t, got.errors[0], place)
				assert.Contains(t, got.errors[0], cause)
			}
		}
	}
	assert.Equal(t, []string{"in:1: the JSON array is never closed"}, read("[\n"+good).errors)
}

func TestABadColumnDocumentCostsOnlyItself(t *testing.T) {
	for _, c := range []struct{ file, old, damaged, want string }{
		{"ferry.conll", "\t3)\n", "\t-\n", "in:4: unbalanced bracket"},
		{"ferry.conll", "|(3\n", "\n", "in:5: unbalanced bracket"},
		{"ferry.conll", "\t(7)\n", "\t7\n", "in:2: expected coreference"},
		{"ferry.conll", "\tmissed\tVBD\t(VP*\tmiss\t01\t-\tAna\t*\t-", "", "in:3: expected at least 5 columns"},
		{"ferry.conll", "#end document\n", "", `in:1: the document that begins here has no "#end document"`},
		{"ferry.conll", "#begin document (ferry); part 000\n", "", `in:1: expected "#begin document"`},
		{"ferry.conllu", "Entity=e2)|", "", "in:8: unbalanced bracket"},
		{"ferry.conllu", "(e2-object-2", "", "in:9: unbalanced bracket"},
		{"ferry.conllu", "Entity=e2)", "Entity=e2", "in:9: unbalanced bracket"},
		{"ferry.conllu", "\tPROPN", "", "in:6: expected the 10 columns of CoNLL-U, found 9"},
		{"ferry.conllu", "4\tferry", "6\tferry", "in:9: expected word 4"},
		{"ferry.conllu", "1\tZoë", "one\tZoë", "in:6: expected word 1"},
	} {
		got := read(strings.Replace(fixture(t, c.file), c.old, c.damaged, 1))
		assert.Equal(t, ferry[1:], contents(got.docs), c.want)
		if assert.Len(t, got.errors, 1, c.want) {
			assert.Contains(t, got.errors[0], c.want)
		}
	}
}

func TestCoNLLDialects(t *testing.T) {
	const blanks = "\t_\t_\t_\t_\t_\t_\t_\t_\t"
	litBank := "#begin document (tale); part 0\ntale\t0\t0\tNew York" + blanks + "(4)\ntale\t0\t1\t#" + blanks + "\n\n#end document\n"
	ontoGUM := "# begin document \n0\tNew York\t(4)\n1\t#\t_\n# end document\n"
	words, clusters := []string{"New York", "#"}, [][]corpus.Span{{{0, 0}}}
	for text, want := range map[string]corpus.Document{
		litBank: {Key: "tale", Tokens: words, Sentences: []int{2}, Clusters: clusters},
		ontoGUM: {Key: "in", Tokens: words, Clusters: clusters},
	} {
		docs := mustRead(t, text)
		require.Equal(t, []corpus.Document{want}, contents(docs))

		docs[0].Clusters, docs[0].Sentences = [][]corpus.Span{{{1, 1}}}, []int{2}
		relabelled, _ := write(t, corpus.CoNLL, docs...)
		assert.Equal(t, strings.NewReplacer("(4)\n", map[string]string{litBank: "\n", ontoGUM: "_\n"}[text],
			"#"+blanks+"\n", "#"+blanks+"(0)\n", "#\t_\n", "#\t(0)\n").Replace(text), relabelled)
	}
}

func TestBareCoNLLRows(t *testing.T) {
	assert.Equal(t, []corpus.Document{{Key: "a", Tokens: []string{"Ann", "ran"}, Clusters: [][]corpus.Span{{{0, 0}}}}},
		contents(mustRead(t, "#begin document a\nAnn (1)\nran -\n#end document")))
}

func TestWhatADocumentCannotHoldIsCounted(t *testing.T) {
	got := read(fixture(t, "gaps.conllu"))
	assert.Equal(t, []corpus.Document{{
		Key: "gaps", Tokens: strings.Fields("A man came who ca n't swim Wants lessons"), Sentences: []int{7, 2},
		Clusters: [][]corpus.Span{{{3, 3}}, {{8, 8}}},
	}}, contents(got.docs))
	assert.Equal(t, map[string]int{
		"discontinuous mentions read only for scoring and for writing CoNLL-U":  1,
		"mentions of empty nodes read only for scoring and for writing CoNLL-U": 1,
		"bridging and split-antecedent links not read":                          1,
	}, got.notes)
}

func TestProseStaysPlainText(t *testing.T) {
	for _, text := range []string{
		"", " \n", "Ann left.\r\nShe ran.\r\n", "[SEP] Ann left.", "[1] Ann left.\n[2] She ran.", "[", "{", "[]\nBuy milk.",
		"{name} left.\n{name} ran.", `{"Stop," she said}`, `["Stop"] she said.`, "[{sic}] he wrote", "a\x00b",
		"# Title\n\n## Begin document review\n\nAnn left.", "# begin documenting things\nAnn left.", "# text = a heading\nAnn left.",
		"# Format\n\n```\n{\"text\": \"a\"}\n```\n", "1 Ann gave the clerk her 2 keys and left\n",
		"1 [The nurse] left because [he] was tired.\n", "Ann\t3\t4\tleft\t-\nThat was all.",
		"Video, text, and sound\ncame first, then, at last\nsmell, taste, and touch", "Well,yes\nNo.", `["Stop", she said]`, "[\"Hi\"]\nShe waved.",
		"Ana\tI fixed it.\nRaj\tDid you?\nAna\tYes.", "Save this:\n```\nid,text\n1,a\n```\n",
	} {
		assert.Equal(t, []corpus.Document{{Key: "in", Text: text}}, contents(mustRead(t, text)), "%q", text)
	}
}

// stalled fails a test that reads on, where a pipe would block.
type stalled struct{ t *testing.T }

func (s stalled) Read([]byte) (int, error) {
	s.t.Error("read past what had arrived")
	return 0, io.EOF
}

func TestAJSONLineIsYieldedOnArrival(t *testing.T) {
	for _, arrived := range []string{"{\"text\":\"a\"}\n", "{\"text\":\"a\"}\r\n{\"text\":\"cut\n"} {
		lines := strings.Count(arrived, "\n")
		for range corpus.ReadFrom(io.MultiReader(strings.NewReader(arrived), stalled{t}), "in") {
			if lines--; lines == 0 {
				break
			}
		}
		assert.Zero(t, lines)
	}
}

func TestSizeLimitIsForOneDocument(t *testing.T) {
	huge := strings.Repeat("a", textfile.MaxBytes+1<<20)
	for _, c := range []struct{ start, rest string }{
		{`{"text": "`, "\"}\n" + fixture(t, "ferry.jsonl")},
		{"#begin document (a)\n0\t", "\t-\n#end document\n" + fixture(t, "ferry.conll")},
		{"# newdoc id = a\n1\t", "\n" + fixture(t, "ferry.conllu")},
	} {
		got := read(c.start + huge + c.rest)
		assert.Equal(t, ferry, contents(got.docs))
		assert.Len(t, got.errors, 1)

		for _, err := range corpus.ReadFrom(io.MultiReader(strings.NewReader(c.start+huge), stalled{t}), "in") {
			assert.ErrorIs(t, err, textfile.ErrTooLarge)
			break
		}
	}
	array := "[" + strings.Repeat(`{"text": "a"},`+strings.Repeat(" ", 1<<20), 33) + "]"
	assert.Len(t, mustRead(t, array), 33)
}

func TestAFileCutShortYieldsNoPartOfADocument(t *testing.T) {
	for _, file := range ferryFiles {
		text := fixture(t, file)
		cut := text[:strings.LastIndex(text, "fell")]
		got := readFrom(io.MultiReader(strings.NewReader(cut), iotest.ErrReader(io.ErrUnexpectedEOF)))
		assert.Equal(t, ferry[:1], contents(got.docs), file)
		if assert.Len(t, got.errors, 1, file) {
			assert.Regexp(t, `^in:\d+: unexpected EOF$`, got.errors[0])
		}
	}
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"b/c.txt": gzipped(t, fixture(t, "ferry.conll")), "a.md": "Plain.", "a.pdf": "%PDF-1.7", ".hidden": "x", ".git/x": "x",
	} {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	require.NoError(t, os.Symlink(dir, filepath.Join(dir, "loop")))

	var got []string
	for doc, err := range corpus.Read(dir) {
		if err != nil {
			assert.ErrorContains(t, err, "a.pdf: not a text file: it is a PDF")
			got = append(got, "error")
		} else {
			got = append(got, strings.TrimPrefix(doc.Place, dir))
		}
	}
	assert.Equal(t, []string{"/a.md:1", "error", "/b/c.txt:1", "/b/c.txt:13"}, got)

	_, err := corpus.ReadAll(filepath.Join(dir, "absent"))
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.ErrorContains(t, err, "absent")
	_, err = corpus.ReadAll(t.TempDir())
	assert.ErrorContains(t, err, "holds no files")
}
