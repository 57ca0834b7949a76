package tensor

import "lingmess/internal/tensor/shim"

// A Cost is what some work asks of a device. None of it is a time, so a CPU can tell it for a GPU: see [WithoutKernels].
type Cost struct {
	Transfers
	Operations int64 // of libtorch, views aside. The host launches each on its own, however small it is.
	PeakBytes  int64 // of the tensors that the work makes on the CPU, if [HasCachingAllocator]
}

// Measure returns the cost of f, which must stay on the scope's thread. Nothing else may be running.
func (s *Scope) Measure(f func(s *Scope)) (c Cost) {
	shim.TakePeak()
	stop := shim.CountOperations()
	defer func() { c.Operations, c.PeakBytes = stop(), shim.TakePeak() }()
	c.Transfers = CountTransfers(func() { s.Do(f) })
	return c
}
