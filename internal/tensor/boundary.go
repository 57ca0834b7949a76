package tensor

import (
	"runtime"

	"github.com/sugarme/gotch/libtch"
	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor/shim"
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
	select {
	case wrapper := <-spare:
		shim.Assign(wrapper.Ctensor(), t.handle())
		return wrapper
	default:
		return ts.FromCtensor(Tensor{libtch.AtShallowClone(t.c)}.handle())
	}
}

// spare holds empty wrappers to which nobody else refers. New ones would be nine tenths of a short text's garbage.
var spare = make(chan *ts.Tensor, 32)

// Spare counts the wrappers that gotch knows of, but that hold no tensor. Tests use it to find leaks.
func Spare() int { return len(spare) }

// recycle is Drop for a wrapper to which nobody refers any longer.
func recycle(wrapper *ts.Tensor) {
	if wrapper == nil || wrapper.Ctensor() == nil {
		return
	}
	shim.Assign(wrapper.Ctensor(), nil)
	select {
	case spare <- wrapper:
	default:
		Drop(wrapper)
	}
}

// Lend wraps t for a call to a public API. Nothing may use the wrapper once the scope has closed.
func (s *Scope) Lend(t Tensor) *ts.Tensor {
	lent := t.Export()
	s.Defer(func() { recycle(lent) })
	return lent
}

// Adopt takes over what a public API returned, or fails with its error. Nothing may use t afterwards.
func (s *Scope) Adopt(t *ts.Tensor, err error) Tensor {
	Check(err)
	defer recycle(t)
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
