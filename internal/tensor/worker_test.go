package tensor

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func needTeams(t *testing.T) {
	t.Helper()
	if !HasKernels(CPU) {
		t.Skip("there is no team without kernels")
	}
}

// With more threads than cores, and pauses in which they fall asleep, helpers come late, or never.
func TestATeamDoesEveryTaskWhoeverComes(t *testing.T) {
	needTeams(t)
	worker, err := NewWorker(8)
	require.NoError(t, err)
	defer worker.Close()
	require.NoError(t, worker.LeadTeam())
	require.NoError(t, worker.Run(func(s *Scope) {
		_, layer := randomLayer(64, 320).load(t, s, Float32)
		x := randomRows(t, s, 200, 64)
		want := Values[float32](s, s.MLP(layer, x, Dropout{}))
		for rows := 200; rows > 0; rows-- {
			if rows%20 == 0 {
				time.Sleep(time.Millisecond)
			}
			s.Do(func(s *Scope) { // Other rows each time, so that what an earlier result left in memory is wrong.
				got := Values[float32](s, s.MLP(layer, s.Narrow(x, 0, 200-rows, rows), Dropout{}))
				assert.True(t, slices.Equal(want[(200-rows)*320:], got), "%d rows", rows)
			})
		}
	}))
}

func TestClosingAWorkerEndsItsTeam(t *testing.T) {
	needTeams(t)
	threads := func() int {
		tasks, err := os.ReadDir("/proc/self/task")
		require.NoError(t, err)
		return len(tasks)
	}
	worker, err := NewWorker(101)
	require.NoError(t, err)
	before := threads()
	require.NoError(t, worker.LeadTeam())
	assert.InDelta(t, before+100, threads(), 20) // Go starts and ends a few of its own.
	worker.Close()
	assert.InDelta(t, before, threads(), 20)
}

func TestQuotaInCores(t *testing.T) {
	for quota, want := range map[string]int{"50000": 1, "100000": 1, "150000": 2, "800000": 8, "max": math.MaxInt, "-1": math.MaxInt} {
		version1 := fstest.MapFS{"cpu/cpu.cfs_quota_us": {Data: []byte(quota + "\n")}, "cpu/cpu.cfs_period_us": {Data: []byte("100000\n")}}
		version2 := fstest.MapFS{"cpu.max": {Data: []byte(quota + " 100000\n")}}
		assert.Equal(t, want, quotaInCores(version1), quota)
		assert.Equal(t, want, quotaInCores(version2), quota)
	}
	assert.Equal(t, math.MaxInt, quotaInCores(fstest.MapFS{}))
}

func TestDefaultCoresFollowTheAffinityMask(t *testing.T) {
	const inChild = "LINGMESS_TEST_PRINT_CORES"
	if os.Getenv(inChild) != "" {
		fmt.Printf("%d cores\n", DefaultCores())
		return
	}
	if !HasKernels(CPU) || DefaultCores() < 2 {
		t.Skip("this needs two cores, and a test program that runs without an emulator")
	}
	status, err := os.ReadFile("/proc/self/status")
	require.NoError(t, err)
	_, allowed, _ := strings.Cut(string(status), "Cpus_allowed_list:")
	var core int
	_, err = fmt.Sscan(allowed, &core)
	require.NoError(t, err)

	child := exec.CommandContext(t.Context(), "taskset", "--cpu-list", fmt.Sprint(core), os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), inChild+"=1", "GOMAXPROCS=")
	output, err := child.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Regexp(t, "(?m)^1 cores$", string(output))
}
