package tensor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/sugarme/gotch/ts"
)

func TestAWrapperIsUsedAgainOnlyOnceNobodyHasIt(t *testing.T) {
	run(t, func(s *Scope) {
		number := func(n int) Tensor { return Of(s, CPU, []int{n}) }
		exported := number(-1).Export()
		defer Drop(exported)
		for range 3 {
			s.Do(func(s *Scope) {
				lent := make([]*ts.Tensor, 2*cap(spare))
				for i := range lent {
					lent[i] = s.Lend(s.Adopt(number(i).Export(), nil))
				}
				for i, wrapper := range lent {
					assert.Equal(t, []int{i}, Values[int](s, s.Borrow(wrapper, "lent")))
				}
				Drop(lent[len(lent)-1]) // as whoever it was lent to might
			})
		}
		assert.Equal(t, cap(spare), Spare())
		assert.Equal(t, []int{-1}, Values[int](s, s.Borrow(exported, "exported")))
	})
}
