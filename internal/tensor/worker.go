package tensor

import (
	"runtime"

	"lingmess/internal/tensor/shim"
)

// A Worker is one OS thread that runs tensor work on a fixed number of cores.
// OpenMP starts a team for each thread that calls it, so work that wandered over Go's threads would oversubscribe.
type Worker struct {
	threads int
	jobs    chan func()
	done    chan struct{}
}

// NewWorker starts a worker. Close stops it.
func NewWorker(threads int) (*Worker, error) {
	w := &Worker{threads: threads, jobs: make(chan func()), done: make(chan struct{})}
	go func() {
		runtime.LockOSThread() // Never unlocked: the thread and its settings end with the goroutine.
		defer close(w.done)
		for job := range w.jobs {
			job()
		}
		_ = shim.LeadTeam(0) // Only starting a team can fail.
	}()
	if err := w.Run(func(*Scope) { checkTorch(shim.ConfigureThread(threads)) }); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// LeadTeam gives the worker's cores to the kernels alone, on threads that never wait for one that is not running. That
// keeps its speed on a busy machine. libtorch's own operations are left with one core, so it suits a model that leaves
// them little to do. Where there are no kernels, it does nothing.
func (w *Worker) LeadTeam() error {
	if !HasKernels(CPU) {
		return nil
	}
	return w.Run(func(*Scope) {
		checkTorch(shim.ConfigureThread(1))
		checkTorch(shim.LeadTeam(w.threads))
	})
}

// Run is like the function [Run], on the worker's thread. Calls from several goroutines take turns.
func (w *Worker) Run(f func(s *Scope)) error {
	result := make(chan error, 1)
	w.jobs <- func() { result <- Run(f) }
	return <-result
}

// Close waits for the running job. No call of Run may follow or be waiting.
func (w *Worker) Close() {
	close(w.jobs)
	<-w.done
}
