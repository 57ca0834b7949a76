package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/evaluate"
	"lingmess/internal/testutil"
)

// analysed spells out the names that the JSON must have.
type analysed struct {
	File       string
	Documents  int
	CoNLL      float64
	Mentions   struct{ F1 float64 }
	ByDocument []struct {
		Key   string `json:"doc_key"`
		CoNLL float64
	} `json:"by_document"`
	ByKind []struct {
		Kind   string
		Errors int
		Gain   float64
	} `json:"errors_by_kind"`
	Against *struct {
		Difference, Low, High, P float64
		Gained, Lost             []evaluate.Link
	}
}

// storyFile has the story's first two sentences once for each of some clusters, under the keys a, b and so on.
func storyFile(t *testing.T, clusters ...string) string {
	t.Helper()
	var lines strings.Builder
	tokens := strings.Join(strings.Fields(strings.NewReplacer(".", " .", ",", " ,").Replace(story)), `", "`)
	for i, c := range clusters {
		lines.WriteString(`{"doc_key": "` + string(rune('a'+i)) + `", "tokens": ["` + tokens + `"], "clusters": ` + c + "}\n")
	}
	return writeFile(t, "story.jsonl", lines.String())
}

const (
	rightClusters   = `[[[0, 1], [9, 9]], [[3, 4], [11, 11], [15, 15]]]`
	swappedClusters = `[[[3, 4], [9, 9]], [[0, 1], [11, 11], [15, 15]]]`
)

func TestScoreAnalyses(t *testing.T) {
	key, worse := storyFile(t, rightClusters, rightClusters), storyFile(t, rightClusters, swappedClusters)
	page := filepath.Join(t.TempDir(), "errors.HTML")
	args := []string{"score", key, worse, "--by-document", "--errors", page, "--against", key}
	got := lingmess(t, "", args...)
	assert.Contains(t, got.stderr, "with only 2 documents")
	assert.Regexp(t, `(?s)errors +document\n[ \d.]+ 4  b\n +100.00.* 0  a\n.*split +2 +\+\d.*Against .*, which has 100.00: -\d.*b, word 9: "She" → "Mara Voss"`, got.stdout)
	content, err := os.ReadFile(page)
	require.NoError(t, err)
	assert.Contains(t, string(content), "<!DOCTYPE html>")

	report := decodeLines[analysed](t, succeed(t, "", append(args, "--json")...))[0]
	assert.Equal(t, "b", report.ByDocument[0].Key)
	assert.Less(t, report.ByDocument[0].CoNLL, report.CoNLL)
	assert.Len(t, report.ByKind, 5)
	assert.InDelta(t, report.CoNLL-1, report.Against.Difference, 1e-12)
	assert.Less(t, report.Against.Low, report.Against.High)
	assert.InDelta(t, 0.5, report.Against.P, 0.05)
	assert.Len(t, report.Against.Lost, 2)
	assert.NotRegexp(t, "by_document|errors|against", succeed(t, "", "score", key, worse, "--json"))
}

func TestEvalListsErrorsWithTheModelsScores(t *testing.T) {
	key, file := storyFile(t, swappedClusters), filepath.Join(t.TempDir(), "errors.jsonl")
	report := decodeLines[analysed](t, succeed(t, "", withGolden("eval", key, "--errors", file, "--json")...))[0]
	assert.Equal(t, decodeLines[analysed](t, succeed(t, "", withGolden("eval", key, "--json")...))[0].CoNLL, report.CoNLL)

	content, err := os.ReadFile(file)
	require.NoError(t, err)
	for _, e := range decodeLines[evaluate.Error](t, string(content)) {
		if e.Kind == evaluate.SplitEntity && e.Text == "She" {
			assert.Equal(t, []string{"Mara Voss", "the lighthouse"}, []string{e.Chosen.Text, e.True.Text})
			assert.Greater(t, *e.Chosen.Score, *e.True.Score)
			return
		}
	}
	assert.Fail(t, `"She" is not among the errors`, string(content))
}

func TestEvalComparesTwoModels(t *testing.T) {
	mute := t.TempDir()
	succeed(t, "", "export", "--model", testutil.Golden(), "--out", mute, "--link-bias=-100")
	probe := writeFile(t, "gap", gapHeader+"1\t"+story+"\tShe\t48\tMara Voss\t0\tTRUE\tthirty years\t34\tFALSE\t-\n")
	reports := decodeLines[analysed](t, succeed(t, "", withGolden("eval", storyFile(t, rightClusters), probe, "--against", mute, "--json")...))
	require.Len(t, reports, 2)
	assert.Equal(t, reports[0].CoNLL, reports[0].Against.Difference)
	assert.Equal(t, 1.0, reports[1].Against.Difference)
	assert.Equal(t, []string{"", probe}, []string{reports[0].File, reports[1].File})
	for _, report := range reports {
		assert.Equal(t, "Mara Voss", report.Against.Gained[0].Antecedent.Text)
	}
}

func TestEvalJoinsSeveralFiles(t *testing.T) {
	apart := succeed(t, "", withGolden("eval", storyFile(t, rightClusters), storyFile(t, swappedClusters))...)
	assert.Equal(t, succeed(t, "", withGolden("eval", storyFile(t, rightClusters, swappedClusters))...), apart)
	assert.Contains(t, apart, "2 documents")
}

func TestEvalLinksGoldMentions(t *testing.T) {
	key := storyFile(t, `[[[1, 1], [9, 9]], [[5, 6], [12, 12]]]`)
	assert.Equal(t, 1.0, decodeLines[analysed](t, succeed(t, "", withGolden("eval", key, "--gold-mentions", "--json")...))[0].Mentions.F1)
}

func TestMatchByHead(t *testing.T) {
	conllu := func(open, closing string) string {
		return writeFile(t, "a.conllu", "# newdoc id = a\n1\tMara\t_\t_\t_\t_\t2\tcompound\t_\t"+open+"\n2\tVoss\t_\t_\t_\t_\t3\tnsubj\t_\t"+closing+
			"\n3\tsaid\t_\t_\t_\t_\t0\troot\t_\t_\n4\tshe\t_\t_\t_\t_\t3\tobj\t_\tEntity=(1)\n\n")
	}
	whole, head := conllu("Entity=(1", "Entity=1)"), conllu("_", "Entity=(1)")
	for match, want := range map[string]float64{"exact": 0.5, "partial": 1, "head": 1} {
		assert.Equal(t, want, decodeLines[analysed](t, succeed(t, "", "score", whole, head, "--match", match, "--json"))[0].Mentions.F1, match)
	}
	assert.Contains(t, lingmess(t, "", withGolden("eval", storyFile(t, rightClusters), "--match", "head")...).stderr, "--match exact needs none")
}

func TestAnalysisFlagsAreCheckedBeforeTheWork(t *testing.T) {
	key, probe := storyFile(t, rightClusters), writeFile(t, "wino", "1 [The baker] left because [she] was tired.\n")
	for want, args := range map[string][]string{
		"ends in .jsonl or .html":              {"score", key, key, "--errors", "errors.csv"},
		"would write into the input " + key:    {"score", key, "-", "--errors", key},
		"would write into the input /":         {"eval", filepath.Dir(key), "--errors", filepath.Join(filepath.Dir(key), "errors.html")},
		"--errors: stat missing":               {"eval", key, "--errors", "missing/errors.html"},
		"--against compares clusters":          {"eval", key, "--rewriting", "--against", "builtin"},
		"--by-document applies to clusters":    {"eval", key, "--rewriting", "--by-document"},
		"--gold-mentions needs fully labelled": {"eval", key, probe, "--gold-mentions"},
	} {
		got := lingmess(t, "", args...)
		assert.Contains(t, got.stderr, want)
		assert.NotZero(t, got.status, want)
		assert.Empty(t, got.stdout, want)
	}
}

func TestAPredictionBesideTheKeysClustersIsWhatIsScored(t *testing.T) {
	key, both := storyFile(t, rightClusters), rightClusters+`, "predicted_clusters": `+swappedClusters
	want := succeed(t, "", "score", key, storyFile(t, swappedClusters))
	assert.Equal(t, want, succeed(t, "", "score", key, storyFile(t, both)))
	assert.Equal(t, want, succeed(t, "", "score", storyFile(t, both), storyFile(t, both)))
	assert.Contains(t, lingmess(t, "", "score", key, storyFile(t, both, rightClusters)).stderr, `"b" has no "predicted_clusters"`)
	assert.Contains(t, lingmess(t, "", "score", key, storyFile(t, rightClusters+`, "my_clusters": []`)).stderr, `not by its "my_clusters"`)
}

func TestEvalPredictsSingletonsIfTheKeyMarksThem(t *testing.T) {
	marked, unmarked := storyFile(t, `[[[0, 1], [9, 9]], [[6, 7]]]`), storyFile(t, rightClusters)
	eval := func(args ...string) string {
		return succeed(t, "", append([]string{"eval", "--threads", "1"}, args...)...)
	}
	assert.Equal(t, eval(marked, "--singletons"), eval(marked))
	assert.NotEqual(t, eval(unmarked, "--singletons"), eval(unmarked))
	assert.Contains(t, lingmess(t, "", "score", marked, unmarked).stderr, "the key marks singletons")
}

func TestHeadsThatWeCannotKnowAreNotScored(t *testing.T) {
	key := writeFile(t, "a.conllu", succeed(t, "", "convert", storyFile(t, rightClusters), "--format", "conllu"))
	assert.Contains(t, lingmess(t, "", "score", key, key, "--match", "head").stderr, "--match exact needs none")
}
