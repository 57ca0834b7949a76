package tensor

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"runtime"

	"lingmess/internal/tensor/shim"
)

// ShareCores gives each device its thread count: the CPU entries share the cores evenly, and a GPU needs one.
// Zero cores means all that the process may use.
func ShareCores(devices []Device, cores int) []int {
	if cores <= 0 {
		cores = DefaultCores()
	}
	cpus := 0
	for _, device := range devices {
		if device == CPU {
			cpus++
		}
	}
	threads := make([]int, len(devices))
	for i, device := range devices {
		threads[i] = 1
		if device == CPU {
			threads[i] = max(1, cores/cpus)
		}
	}
	return threads
}

// DefaultCores is libtorch's own choice (the physical cores, or OMP_NUM_THREADS) within the affinity mask and the
// container's CPU quota. Go's runtime follows both, but takes a quota of one core or less for two.
func DefaultCores() int {
	return min(shim.DefaultThreads(), runtime.GOMAXPROCS(0), quotaInCores(os.DirFS("/sys/fs/cgroup")))
}

// quotaInCores rounds up the CPU quota that a container sees as its own, in either version of control groups.
func quotaInCores(groups fs.FS) int {
	var limit []byte
	for _, name := range []string{"cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"} {
		content, _ := fs.ReadFile(groups, name) // A version has only its own files.
		limit = append(limit, content...)
	}
	var quota, period int
	if _, err := fmt.Sscan(string(limit), &quota, &period); err != nil || min(quota, period) <= 0 { // "max", or −1
		return math.MaxInt
	}
	return (quota + period - 1) / period
}
