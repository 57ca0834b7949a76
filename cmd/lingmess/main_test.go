package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/evaluate"
	"lingmess/internal/setting"
	"lingmess/internal/testutil"
)

// asCommand makes the test binary the command itself, for tests that need a process to signal.
const asCommand = "LINGMESS_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

// story is the start of a text that the golden model knows by heart.
const story = "Mara Voss kept the lighthouse for thirty years. She painted it every spring, and its lamp never failed."

type outcome struct {
	status         int
	stdout, stderr string
}

func lingmess(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeed returns the standard output of a command that must work.
func succeed(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	got := lingmess(t, stdin, args...)
	require.Zero(t, got.status, got.stderr)
	return got.stdout
}

func withGolden(args ...string) []string {
	return append(args, "--model", testutil.Golden(), "--threads", "1")
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func decodeLines[T any](t *testing.T, text string) (lines []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		lines = append(lines, *new(T))
		require.NoError(t, json.Unmarshal([]byte(line), &lines[len(lines)-1]), line)
	}
	return lines
}

func TestEveryHelpHasAnExample(t *testing.T) {
	for _, command := range []string{"resolve", "chunk", "explain", "serve", "train", "eval", "score", "convert", "export"} {
		assert.Contains(t, succeed(t, "", "--help"), "\n  "+command+" ")
		assert.Contains(t, succeed(t, "", command, "--help"), "Example:\n\n    lingmess "+command+" ")
	}
	assert.Regexp(t, `libtorch 2\.\d+.*\ndevices: cpu`, succeed(t, "", "--version"))
}

func TestWrongUsageExitsWith2(t *testing.T) {
	for _, args := range [][]string{
		{}, {"frobnicate"}, {"resolve", "--format", "xml"}, {"resolve", "--text", "a", "b.txt"}, {"resolve", "--shard", "2/2"},
		{"resolve", "--devices", "cuda:99"}, {"resolve", "--rewrite-all"}, {"resolve", "--threads=-1"}, {"score", "one"},
		{"resolve", "--threads", "100000"}, {"resolve", "--model", "builtin", "--model=other"}, {"resolve", "--text", "a", "--text", "b"},
		{"resolve", "--rewrite"}, {"resolve", "--format", "jsonl", "--rewrite-style", "annotate"}, {"resolve", "--format", "conll", "--rewrite"},
		{"resolve", "--format", "text", "--min-confidence", "1.5"}, {"resolve", "--format", "text", "--min-confidence", "NaN"},
		{"resolve", "--input", "pdf"}, {"eval", "a", "--min-confidence", "0.5"},
		{"explain", "--known", "a", "--known", "b"}, {"train", "--train", "a", "--out", "b", "--from", "c", "--from", "d"},
		{"train", "--train", testutil.Sample(), "--out", t.TempDir(), "--dropout", "1"},
	} {
		got := lingmess(t, "", args...)
		assert.Equal(t, outcome{exitUsage, "", got.stderr}, got, args)
		assert.Contains(t, got.stderr, "--help", args)
	}
}

func TestAnInputMayBeRepeatedAndASettingOverridden(t *testing.T) {
	assert.Contains(t, succeed(t, story, withGolden(withGolden("resolve", "--format", "text", "--format=html")...)...), "</html>")
}

func TestTheLibrarysSettingsAreNamedAsFlags(t *testing.T) {
	assert.Contains(t, lingmess(t, "", "resolve", "--threads", "100000").stderr, "--threads may be from 0 to")

	var stderr strings.Builder
	c := newConsole(t.Context(), nil, nil, &stderr)
	c.flagOf = flagNamer([]*kong.Flag{{Value: &kong.Value{Name: "head-lr"}}})
	setting.Warn(c.logger(), "%v, %v, %v", setting.Name("HeadLR"), setting.Name("BFloat16"), setting.Name("Group"))
	assert.Equal(t, "warning: --head-lr, --precision bf16, Group\n", stderr.String())
}

type scores struct {
	CoNLL float64
	MUC   struct{ Recall, Precision, F1 float64 }
}

func TestEvalEqualsResolveThenScoreInEveryFormat(t *testing.T) {
	want := decodeLines[scores](t, succeed(t, "", withGolden("eval", testutil.Sample(), "--json")...))[0]
	require.Positive(t, want.CoNLL)
	for format := range corpusFormats {
		key := writeFile(t, "key", succeed(t, "", "convert", testutil.Sample(), "--format", format))
		response := succeed(t, "", withGolden("resolve", key, "--format", "jsonl")...)
		assert.Equal(t, want, decodeLines[scores](t, succeed(t, response, "score", key, "-", "--json"))[0], format)
		assert.Contains(t, succeed(t, "", "score", testutil.Sample(), key), "CoNLL                     100.00", format)
	}
}

func TestEvalReportsPairTypesAndCalibration(t *testing.T) {
	own := writeFile(t, "key", succeed(t, story, withGolden("resolve", "--format", "jsonl")...))
	table := succeed(t, "", withGolden("eval", own)...)
	assert.Regexp(t, `ENT-PRON \(\d+\) +100.00 +100.00 +100.00`, table)
	assert.Regexp(t, `90 to 100 +\d+ +[\d.]+ +100.00`, table)
	assert.Regexp(t, `"pair_types":\[\{"type":"PRON-PRON-C",.*"calibration":\{"error":`, succeed(t, "", withGolden("eval", own, "--json")...))
}

func TestEvalScoresRewriting(t *testing.T) {
	// The key has "She" with Mara, but "it" and "its" with the years, so two names are wrong.
	key := writeFile(t, "key", `{"text": "`+story+`", "clusters": [[[0, 1], [9, 9]], [[6, 7], [11, 11], [16, 16]]], "tokens": ["`+
		strings.Join(strings.Fields(strings.NewReplacer(".", " .", ",", " ,").Replace(story)), `", "`)+`"]}`)
	assert.Regexp(t, `3 nameable pronouns\s+Min.*\n +0 +1 +2 +33.3 +33.3\n`, succeed(t, "", withGolden("eval", key, "--rewriting", "--min-confidence", "0")...))
	report := decodeLines[evaluate.RewritingReport](t, succeed(t, "", withGolden("eval", key, "--rewriting", "--json")...))[0]
	assert.Equal(t, coref.DefaultMinConfidence, report.MinConfidence)
	assert.Len(t, report.ByConfidence, 10)
}

func TestScoreNamesMissingDocuments(t *testing.T) {
	line := func(key string) string {
		return `{"doc_key":"` + key + `","tokens":["a","b"],"clusters":[[[0,0],[1,1]]]}` + "\n"
	}
	got := lingmess(t, line("both")+line("extra"), "score", writeFile(t, "key", line("both")+line("lost")), "-", "--json")
	assert.Equal(t, 0.5, decodeLines[scores](t, got.stdout)[0].MUC.Recall)
	assert.Regexp(t, "from the response.*lost\n.*from the key.*extra", got.stderr)
}

const gapHeader = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"

func TestEvalReadsGAP(t *testing.T) {
	file := writeFile(t, "gap", gapHeader+"1\t"+story+"\tShe\t48\tMara Voss\t0\tTRUE\tthirty years\t34\tFALSE\t-\n")
	assert.Regexp(t, `Feminine +100.00 +100.00 +100.00`, succeed(t, "", withGolden("eval", file)...))
	assert.Contains(t, lingmess(t, "", withGolden("eval", writeFile(t, "a.txt", story))...).stderr, "has no clusters")
}

func TestConvertWritesItsFileWholeOrNotAtAll(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	assert.Equal(t, exitFailure, lingmess(t, "", "convert", testutil.Sample(), "missing.jsonl", "--out", out).status)
	assert.NoFileExists(t, out)
	succeed(t, story, "convert", "--format", "conllu", "--out", out)
	assert.Contains(t, succeed(t, "", "convert", out), `"years","."`)
}

func TestACommandNeverReadsItsOwnOutput(t *testing.T) {
	folder := filepath.Dir(writeFile(t, "a.txt", story))
	out := filepath.Join(folder, "all.jsonl")
	succeed(t, "", "convert", folder, "--out", out)
	want := succeed(t, "", "convert", out)
	again := lingmess(t, "", "convert", folder, "--out", out)
	assert.Equal(t, exitUsage, again.status)
	assert.Contains(t, again.stderr, "would write into the input")
	succeed(t, "", "convert", folder, "--out", out, "--overwrite")
	assert.Equal(t, want, succeed(t, "", "convert", out))

	redirected, err := os.Create(out)
	require.NoError(t, err)
	assert.Zero(t, run(t.Context(), []string{"convert", folder}, nil, redirected, io.Discard))
	require.NoError(t, redirected.Close())
	assert.Equal(t, want, succeed(t, "", "convert", out))
}

func TestExportedModelsGiveTheSameAnswers(t *testing.T) {
	dir := t.TempDir()
	assert.Contains(t, succeed(t, "", "export", "--model", testutil.Golden(), "--out", dir), "LingMessCoref")
	assert.Equal(t, succeed(t, story, withGolden("resolve")...), succeed(t, story, "resolve", "--model", dir))
	assert.Contains(t, lingmess(t, "", "export", "--model", testutil.Golden(), "--out", dir).stderr, "--overwrite")

	// The built-in model's embeddings stay in int8, and the export's are float32.
	assert.Contains(t, succeed(t, "", "export", "--out", dir, "--overwrite"), "fastcoref cannot run this model")
	inFloat32 := succeed(t, story, "resolve", "--format", "jsonl", "--precision", "fp32")
	assert.Equal(t, inFloat32, succeed(t, story, "resolve", "--format", "jsonl", "--model", dir))
}

func TestExportTunesLinksAndConfidences(t *testing.T) {
	tuned := func(flags ...string) string {
		dir := t.TempDir()
		succeed(t, "", append([]string{"export", "--model", testutil.Golden(), "--out", dir}, flags...)...)
		return succeed(t, story, "resolve", "--model", dir, "--format", "jsonl")
	}
	plain, warm, confidence := tuned(), tuned("--temperature", "5"), regexp.MustCompile(`"confidence":[\d.]+`)
	assert.NotEqual(t, plain, warm)
	assert.Equal(t, confidence.ReplaceAllString(plain, ""), confidence.ReplaceAllString(warm, ""))
	assert.Contains(t, tuned("--link-bias=-100"), `"entities":[]`)
	assert.Equal(t, exitUsage, lingmess(t, "", "export", "--model", testutil.Golden(), "--out", t.TempDir(), "--temperature", "NaN").status)
}

func TestCtrlCEndsAWaitForStandardInput(t *testing.T) {
	for _, args := range [][]string{{"convert"}, {"score", testutil.Sample(), "-"}, withGolden("explain"), withGolden("resolve")} {
		ctx, cancel := context.WithCancel(t.Context())
		stdin, typing := io.Pipe()
		go func() {
			_, _ = typing.Write([]byte("Mara")) // This returns once the command is reading.
			cancel()
		}()
		assert.Equal(t, exitFailure, run(ctx, args, stdin, io.Discard, io.Discard), args)
		require.NoError(t, typing.Close())
	}
}
