package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/internal/testutil"
)

const callers = 32

// concurrently has the callers share n calls. Each makes its next as soon as it has its answer.
func concurrently(n int, call func(i int)) {
	var taken atomic.Int64
	var all sync.WaitGroup
	for range callers {
		all.Go(func() {
			for i := int(taken.Add(1)); i <= n; i = int(taken.Add(1)) {
				call(i - 1)
			}
		})
	}
	all.Wait()
}

func (s service) resolve(b *testing.B, query, text string) {
	body, err := json.Marshal(map[string]string{"text": text})
	assert.NoError(b, err)
	status, answer := s.send(http.NewRequestWithContext(b.Context(), http.MethodPost, s.url+"/v1/resolve"+query, strings.NewReader(string(body))))
	assert.Equal(b, http.StatusOK, status, answer)
}

// passages are the first of GAP's validation set, with about 70 words each.
func passages(b *testing.B, n int) (texts []string) {
	table, err := os.ReadFile(testutil.Path(b, "data", "gap", "gap-validation.tsv"))
	require.NoError(b, err)
	for _, row := range strings.Split(string(table), "\n")[1 : n+1] {
		texts = append(texts, strings.Split(row, "\t")[1])
	}
	return texts
}

// BenchmarkService times three ways to resolve the same passages, in turns, and reports the medians of the rounds'
// ratios of speed. The clients of serve take their share of the same cores.
func BenchmarkService(b *testing.B) {
	texts, s := passages(b, 256), startService(b)
	r, err := coref.Builtin()
	require.NoError(b, err)
	defer func() { assert.NoError(b, r.Close()) }()
	ways := []func(texts []string){
		func(texts []string) {
			_, err := r.ResolveAll(b.Context(), texts)
			assert.NoError(b, err)
		},
		func(texts []string) {
			concurrently(len(texts), func(i int) {
				_, err := r.Resolve(b.Context(), texts[i])
				assert.NoError(b, err)
			})
		},
		func(texts []string) { concurrently(len(texts), func(i int) { s.resolve(b, "", texts[i]) }) },
	}
	for _, way := range ways {
		way(texts[:callers])
	}

	rounds := map[string][]float64{}
	for round := 0; b.Loop(); round++ {
		var seconds [3]float64
		for turn := range ways {
			time.Sleep(250 * time.Millisecond) // The last way's OpenMP threads spin for 0.2 s.
			way, start := (round+turn)%len(ways), time.Now()
			ways[way](texts)
			seconds[way] = time.Since(start).Seconds()
		}
		for unit, value := range map[string]float64{
			"ResolveAll-passages/s": float64(len(texts)) / seconds[0],
			"callers/ResolveAll":    seconds[0] / seconds[1],
			"serve/ResolveAll":      seconds[0] / seconds[2],
		} {
			rounds[unit] = append(rounds[unit], value)
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, values := range rounds {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
		b.Logf("%s: %.3g to %.3g", unit, values[0], values[len(values)-1])
	}
}

// BenchmarkServeMemory reports the server's resident memory on its way through 20,000 different short texts.
func BenchmarkServeMemory(b *testing.B) {
	const requests, step = 20_000, 4000
	for b.Loop() {
		s := startService(b)
		for done := 0; done < requests; done += step {
			concurrently(step, func(i int) { s.resolve(b, "?rewrite=true", fmt.Sprintf("Omar sold his %d bikes.", done+i)) })
			_, metrics := s.send(http.NewRequestWithContext(b.Context(), http.MethodGet, s.url+"/metrics", nil))
			found := regexp.MustCompile(`\nprocess_resident_memory_bytes (.*)`).FindStringSubmatch(metrics)
			require.NotNil(b, found, metrics)
			resident, err := strconv.ParseFloat(found[1], 64)
			require.NoError(b, err)
			b.ReportMetric(resident/(1<<20), fmt.Sprintf("MiB-after-%05d", done+step))
		}
	}
}
