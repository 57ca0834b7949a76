package coref_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/testutil"
)

// links maps each mention that has an antecedent, by its document and words, to the confidence of its link.
func links(docs []*coref.Document) map[[3]int]float64 {
	all := map[[3]int]float64{}
	for i, doc := range docs {
		for _, entity := range doc.Entities {
			for _, m := range entity.Mentions[1:] {
				all[[3]int{i, m.FirstWord, m.LastWord}] = m.Confidence
			}
		}
	}
	return all
}

// The built-in model has cues, and the last text has several windows. Rounding may turn a close decision, so this asks
// for a share of the links, and not for all.
func TestDevicesAgreeWithTheCPUOnCuesAndLongTexts(t *testing.T) {
	texts := append(variations(4), strings.Repeat(story+" ", 4))
	resolveOn := func(devices string, precision coref.Precision) map[[3]int]float64 {
		r := load(t, "builtin", coref.WithDevices(devices), coref.WithPrecision(precision), coref.WithWindow(128))
		docs, err := r.ResolveAll(t.Context(), texts)
		require.NoError(t, err)
		return links(docs)
	}
	want, devices := resolveOn("cpu", coref.Float32), cmp.Or(os.Getenv("LINGMESS_TEST_DEVICES"), "cpu,cpu")
	require.Greater(t, len(want), 50)
	for precision, limit := range map[coref.Precision]struct{ confidence, share float64 }{
		coref.Float32: {0.001, 0.98}, coref.BFloat16: {0.1, 0.85},
	} {
		got, same := resolveOn(devices, precision), 0
		for mention, confidence := range want {
			if other, ok := got[mention]; ok && max(confidence-other, other-confidence) <= limit.confidence {
				same++
			}
		}
		t.Logf("%s on %s: %d of %d links agree", precision, devices, same, max(len(want), len(got)))
		assert.GreaterOrEqual(t, float64(same), limit.share*float64(max(len(want), len(got))), precision)
	}
}

// BenchmarkCorpus is `make gpu-bench`: one call with b.N documents of 500 words, in bfloat16.
func BenchmarkCorpus(b *testing.B) {
	const length = 500
	r := load(b, cmp.Or(os.Getenv("LINGMESS_BENCH_MODEL"), "builtin"),
		coref.WithDevices(os.Getenv("LINGMESS_TEST_DEVICES")), coref.WithPrecision(coref.BFloat16))
	passages, err := corpus.ReadAll(testutil.Sample())
	require.NoError(b, err)
	texts := make([]string, b.N)
	for i := range texts {
		var words []string
		for next := i; len(words) < length; next++ {
			words = append(words, passages[next%len(passages)].Tokens...)
		}
		texts[i] = strings.Join(words[:length], " ")
	}
	resolve(b, r, texts[0]) // CUDA loads its kernels when they are first used.
	b.ResetTimer()
	_, err = r.ResolveAll(b.Context(), texts)
	require.NoError(b, err)
	reportRate(b, length)
	b.ReportMetric(b.Elapsed().Seconds(), "s")
}
