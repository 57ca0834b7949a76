package corpus_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
	"lingmess/internal/setting"
	"lingmess/internal/text/textfile"
)

// fields makes the Fields of a row from names and cells in turn.
func fields(pairs ...string) map[string]json.RawMessage {
	out := map[string]json.RawMessage{}
	for i := 0; i < len(pairs); i += 2 {
		out[pairs[i]] = fmt.Appendf(nil, "%q", pairs[i+1])
	}
	return out
}

func TestTablesAsSavedGiveTheCleanResult(t *testing.T) {
	const clean = "id,text,tag\n7,\"Zoë left, so\n\nshe said \"\"bye\"\".\",<a>\n8,Rain fell.,b\n"
	want := []corpus.Document{
		{Key: "7", Text: "Zoë left, so\n\nshe said \"bye\".", Fields: fields("id", "7", "tag", "<a>")},
		{Key: "8", Text: "Rain fell.", Fields: fields("id", "8", "tag", "b")},
	}
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, saved := range map[string]string{
		"clean":           clean,
		"semicolons":      with(", ", ", ", ",", ";"),
		"tabs":            with(", ", ", ", ",", "\t"),
		"CRLF and BOM":    "\ufeff" + with("\n", "\r\n"),
		"CR":              with("\n", "\r"),
		"Windows-1252":    with("ë", "\xeb"),
		"title":           "Tickets, March\n\n" + clean,
		"padded title":    "Tickets,,\n,,\n" + clean,
		"Excel's hint":    "sep=;\n" + with(", ", ", ", ",", ";"),
		"quoted header":   with("id,text,tag", `"id","Text","tag"`),
		"empty rows":      with("\n8", "\n\n,,\n \n8") + ",,\n\x1a",
		"empty column":    with("tag\n", "tag,\n", "<a>", "<a>,", ",b", ",b,"),
		"joined files":    with("\n8", "\n\ufeffid,text,tag\n8"),
		"no last newline": strings.TrimSpace(clean),
		"gzip":            gzipped(t, clean),
	} {
		for _, file := range []string{"a.csv", "a.tsv", "stdin"} {
			got := readStream(iotest.OneByteReader(strings.NewReader(saved)), file)
			assert.Empty(t, got.errors, name, file)
			assert.Equal(t, want, contents(got.docs), name, file)
		}
	}
	assert.Equal(t, want, contents(readNamed("a.csv", with(", ", ", ", ",", ", ")).docs), "spaces after commas")
	assert.Equal(t, map[string]int{"lines above a table's header left out": 1}, readNamed("a.csv", "Tickets\n"+clean).notes)
}

func TestTheTextColumn(t *testing.T) {
	for _, c := range []struct{ table, field, want string }{
		{"id,Body\n1,a", "body", "a"},
		{"Report\nid;my text\n1;a, b", "my text", "a, b"},
		{"Text,text\nb,a", "", "a"},
		{"comment\na, b; c", "", "a, b; c"},
		{"text\n\"a, b\"", "", "a, b"},
	} {
		got := readNamed("a.csv", c.table, corpus.WithTextField(c.field))
		assert.Empty(t, got.errors, c.table)
		assert.Equal(t, []string{c.want}, texts(got.docs), c.table)
	}
	for _, c := range []struct{ name, table, field, want string }{
		{"a.csv", "Report\nid;title;body\n1;a;b, c, d, e", "", `a.csv:2: no column is called "text": the columns are "id", "title", "body"`},
		{"stdin", "id,body\n1,a\n2,b", "", `stdin:1: no column is called "text": the columns are "id", "body"`},
		{"a.tsv", "id\ttext\n1\ta", "body", `a.tsv:1: no column is called "body": the columns are "id", "text"`},
		{"a.csv", "id\n1", "", `a.csv:1: no column is called "text": the columns are "id"`},
		{"a.csv", "text,text\na,b", "", `a.csv:1: several columns are called "text": the columns are "text", "text"`},
		{"a.csv", "Ann left.\nShe ran.", "", `a.csv:1: no column is called "text": the columns are "Ann left."`},
	} {
		var errs []string
		for _, err := range corpus.ReadFrom(strings.NewReader(c.table), c.name, corpus.WithTextField(c.field)) {
			require.ErrorIs(t, err, setting.ErrTextField)
			errs = append(errs, err.Error())
		}
		assert.Equal(t, []string{c.want}, errs)
	}
}

func TestEveryOtherCellIsPassedThrough(t *testing.T) {
	got := readNamed("a.csv", ",doc_key,body,text,tokens,x,x\n0,k,a,b,12,c,d\n1,,", corpus.WithTextField("body"))
	assert.Equal(t, []corpus.Document{
		{Key: "k", Text: "a", Fields: fields("column_1", "0", "input_text", "b", "input_tokens", "12", "x", "c", "x_7", "d")},
		{Key: "a#2", Fields: fields("column_1", "1")},
	}, contents(got.docs))
	assert.Len(t, got.notes, 2)
}

func TestQuotesThatQuoteNothing(t *testing.T) {
	lines := []string{`"Stop," she said.`, `"It never closes.`, `A 5" disk.`, `Plain.`}
	assert.Equal(t, lines, texts(readNamed("a.tsv", "id\ttext\n1\t"+strings.Join(lines, "\n1\t")).docs))
	assert.Equal(t, lines[2:], texts(readNamed("a.csv", "id,text\n1,"+strings.Join(lines[2:], "\n1,")).docs))
}

func TestABadRowCostsOnlyItself(t *testing.T) {
	for bad, cause := range map[string]string{
		`2,"never closed`: "a quoted cell is not closed",
		`2,"a "b" c"`:     "a quote that is not doubled",
		`2,a, b`:          "the row has 3 cells, and the header 2",
		`Total: 2`:        "the row ends before its text",
	} {
		got := readNamed("a.csv", "id,text\n1,a\n"+bad+"\n3,b\n4,\"c\"\n")
		assert.Equal(t, []string{"a", "b", "c"}, texts(got.docs), bad)
		if assert.Len(t, got.errors, 1, bad) {
			assert.Contains(t, got.errors[0], "a.csv:3: ")
			assert.Contains(t, got.errors[0], cause)
		}
	}
}

func TestATableStreams(t *testing.T) {
	for doc, err := range corpus.ReadFrom(io.MultiReader(strings.NewReader("id,text\n1,a\n"), stalled{t}), "in", corpus.WithKind(corpus.KindCSV)) {
		require.NoError(t, err)
		assert.Equal(t, "a", doc.Text)
		break
	}

	endless := "id,text\n1,\"" + strings.Repeat(strings.Repeat("a", 1<<10)+"\n", textfile.MaxBytes>>10+1<<10)
	got := readStream(io.MultiReader(strings.NewReader(endless), stalled{t}), "a.csv")
	assert.Equal(t, []string{"a.csv:2: " + textfile.ErrTooLarge.Error() + "; the rest of the table is not read"}, got.errors)

	got = readStream(io.MultiReader(strings.NewReader("id,text\n1,a\n2,cut"), iotest.ErrReader(io.ErrUnexpectedEOF)), "a.csv")
	assert.Equal(t, []string{"a"}, texts(got.docs))
	assert.Equal(t, []string{"a.csv:3: unexpected EOF"}, got.errors)
}

func TestAnyTextsSurviveATableOrAnArray(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		want := make([]string, 1+rng.IntN(5))
		var table strings.Builder
		w := csv.NewWriter(&table)
		w.Comma, w.UseCRLF = rune(",;\t"[rng.IntN(3)]), rng.IntN(2) == 0
		rows := [][]string{{"id", "text", "note"}}
		for i := range want {
			want[i] = randomText(rng)
			rows = append(rows, []string{fmt.Sprint(i), want[i], randomText(rng)})
		}
		require.NoError(t, w.WriteAll(rows))
		array, err := json.MarshalIndent(want, "", "  ")
		if rng.IntN(2) == 0 {
			array, err = json.Marshal(want)
		}
		require.NoError(t, err)

		for _, c := range [][2]string{{"a.csv", table.String()}, {"stdin", table.String()}, {"stdin", string(array)}} {
			got := readNamed(c[0], c[1])
			require.Empty(t, got.errors, c[1])
			require.Equal(t, want, texts(got.docs), c[1])
			lines, _ := write(t, corpus.JSONL, got.docs...)
			require.Equal(t, contents(got.docs), contents(mustRead(t, lines)), c[1])
		}
	}
}

func FuzzTable(f *testing.F) { fuzzReader(f, "id,text\n1,\"a\nb\"\n2,\"c", "x\ttext\n\"a\" b\tc\n") }
