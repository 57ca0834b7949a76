package tensor

import (
	"runtime"

	"github.com/sugarme/gotch/libtch"
	"github.com/sugarme/gotch/ts"
)

// Borrow reads a caller's tensor without taking it over. what names it in the error for a nil or dropped one.
func (s *Scope) Borrow(t *ts.Tensor, what string) Tensor {
	if t == nil || t.Ctensor() == nil || !libtch.AtDefined(libtch.Ctensor(t.Ctensor())) {
		Failf("%s is nil, dropped or undefined", what)
	}
	defer runtime.KeepAlive(t)
	return s.alias(Tensor{libtch.Ctensor(t.Ctensor())})
}

// Export hands t to a caller, who must drop it. No tensor gives nil.
func (t Tensor) Export() *ts.Tensor {
	if !t.Defined() {
		return nil
	}
	return ts.FromCtensor(Tensor{libtch.AtShallowClone(t.c)}.handle())
}

// Lend wraps t for a call to a public API. The wrapper is dropped with the scope.
func (s *Scope) Lend(t Tensor) *ts.Tensor {
	lent := t.Export()
	s.Defer(func() { Drop(lent) })
	return lent
}

// Adopt takes over what a public API returned, or fails with its error.
func (s *Scope) Adopt(t *ts.Tensor, err error) Tensor {
	Check(err)
	defer Drop(t)
	return s.Borrow(t, "a result")
}

// Drop frees gotch tensors. Nil and dropped ones are skipped.
func Drop(tensors ...*ts.Tensor) {
	for _, t := range tensors {
		if t != nil {
			_ = t.Drop() // It reports only the error of some earlier call on this thread.
		}
	}
}
