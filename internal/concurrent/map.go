// Package concurrent shares the host's work on a corpus between cores, so that a GPU does not wait for it.
package concurrent

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map applies f to each item, on some cores or, for 0, on all. It returns the error that a loop would have met first.
func Map[T, U any](cores int, items []T, f func(i int, item T) (U, error)) ([]U, error) {
	results, errs := make([]U, len(items)), make([]error, len(items))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range cmp.Or(cores, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(taken.Add(1) - 1); i < len(items); i = int(taken.Add(1) - 1) {
				if results[i], errs[i] = f(i, items[i]); errs[i] != nil {
					taken.Add(int64(len(items))) // All the earlier ones are under way.
				}
			}
		})
	}
	workers.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return results, nil
}
