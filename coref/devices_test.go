package coref_test

import (
	"cmp"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
	_ "lingmess/coref/large" // for the benchmark's model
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

// agreement is the share of the links that both sides have, with nearly the same confidence. It is for arithmetic that
// rounds differently, and so may turn a close decision.
func agreement(want, got []*coref.Document, tolerance float64) float64 {
	ours, theirs, same := links(want), links(got), 0
	for mention, confidence := range ours {
		if other, ok := theirs[mention]; ok && math.Abs(confidence-other) <= tolerance {
			same++
		}
	}
	return float64(same) / float64(max(len(ours), len(theirs)))
}

// The built-in model has cues, and the last text has several windows.
func TestDevicesAgreeWithTheCPUOnCuesAndLongTexts(t *testing.T) {
	texts := append(variations(4), strings.Repeat(story+" ", 4))
	resolveOn := func(devices string, precision coref.Precision) []*coref.Document {
		r := load(t, "builtin", coref.WithDevices(devices), coref.WithPrecision(precision), coref.WithWindow(128))
		docs, err := r.ResolveAll(t.Context(), texts)
		require.NoError(t, err)
		return docs
	}
	want, devices := resolveOn("cpu", coref.Float32), cmp.Or(os.Getenv("LINGMESS_TEST_DEVICES"), "cpu,cpu")
	require.Greater(t, len(links(want)), 50)
	if got := resolveOn(devices, coref.Float32); strings.Contains(devices, "cuda") { // It sums in another order.
		assert.GreaterOrEqual(t, agreement(want, got, 0.001), 0.98)
	} else {
		for i := range want {
			assertSameAnswer(t, want[i], got[i])
		}
	}
	assert.GreaterOrEqual(t, agreement(want, resolveOn(devices, coref.BFloat16), 0.1), 0.85, "in bfloat16")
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
