//go:build mpi

package mpi_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/testutil"
	"lingmess/internal/testutil/saved"
)

// binary is what `make mpi` builds.
const binary = "../../bin/lingmess-mpi"

// writeCorpus writes documents of different lengths, so that batches split unevenly and keep different span counts.
func writeCorpus(t *testing.T) string {
	t.Helper()
	var lines strings.Builder
	for i := range 23 {
		words := strings.Fields([]string{"Anna", "Maria", "Emma"}[i%3] + " found the key . She kept it ." +
			strings.Repeat(" The rain went on .", i*i%7))
		fmt.Fprintf(&lines, `{"doc_key":"%d","tokens":["%s"],"clusters":[[[0,0],[5,5]],[[2,3],[7,7]]]}`+"\n", i, strings.Join(words, `","`))
	}
	path := filepath.Join(t.TempDir(), "train.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(lines.String()), 0o600))
	return path
}

// distance is the L2 norm of the difference, over all of a's weights.
func distance(t *testing.T, a, b map[string][]float32) (norm float64) {
	t.Helper()
	for name, values := range a {
		require.Len(t, b[name], len(values), name)
		for i, value := range values {
			norm = math.Hypot(norm, float64(value-b[name][i]))
		}
	}
	return norm
}

func TestTrain(t *testing.T) {
	require.FileExists(t, binary, "run make test-mpi")
	from, corpus := testutil.Path(t, "reference", "lingmess-bert"), writeCorpus(t)
	train := func(from, out string, flags ...string) []string {
		return append([]string{
			binary, "train", "--train", corpus, "--from", from, "--out", out, "--dropout", "0",
			"--max-steps", "30", "--batch-tokens", "150", "--checkpoint-every", "1ms",
		}, flags...)
	}
	alone := t.TempDir()
	launch(t, 1, train(from, alone)...).succeed(t)
	want := saved.Weights(t, alone)
	learned := distance(t, want, saved.Weights(t, from))
	require.Positive(t, learned)

	// The measure is what training changed: any two runs are close beside the size of the weights themselves.
	assertSameWeights := func(t *testing.T, out string) {
		t.Helper()
		difference := distance(t, want, saved.Weights(t, out)) / learned
		t.Logf("the weights differ by %.1e of what one process learned", difference)
		assert.Less(t, difference, 1e-4)
	}

	t.Run("two ranks get the weights of one", func(t *testing.T) {
		out := t.TempDir()
		launch(t, 2, train(from, out)...).succeed(t)
		assertSameWeights(t, out)
	})
	t.Run("so do two ranks of two replicas", func(t *testing.T) {
		out := t.TempDir()
		launch(t, 2, train(from, out, "--devices", "cpu,cpu")...).succeed(t)
		assertSameWeights(t, out)
	})
	for victim, ranks := range []int{3, 1} {
		t.Run(fmt.Sprintf("rank %d of 2 is killed and %d resume", victim, ranks), func(t *testing.T) {
			out := t.TempDir()
			killAfterCheckpoint(t, victim, out, train(from, out))
			empty := t.TempDir() // so that only the checkpoint can be the start
			launch(t, ranks, train(empty, out, "--resume")...).succeed(t)
			assertSameWeights(t, out)
		})
	}
}

func killAfterCheckpoint(t *testing.T, victim int, out string, program []string) {
	t.Helper()
	pids := t.TempDir()
	j := launch(t, 2, append([]string{"sh", "-c", `echo $$ >"$0/$OMPI_COMM_WORLD_RANK" && exec "$@"`, pids}, program...)...)
	require.Eventually(t, func() bool {
		_, err := os.Stat(filepath.Join(out, "checkpoint", "model.safetensors"))
		return err == nil
	}, 2*time.Minute, time.Millisecond, "no checkpoint was written")

	text, err := os.ReadFile(filepath.Join(pids, strconv.Itoa(victim)))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	require.Contains(t, killed, j.wait(t), "%s", &j.output)
}
