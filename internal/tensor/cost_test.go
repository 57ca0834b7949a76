package tensor

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMeasureCountsCopiesButNoViews(t *testing.T) {
	run(t, func(s *Scope) {
		x := s.Full(CPU, Float32, 1, 100, 10)
		assert.Zero(t, s.Measure(func(s *Scope) { s.Split(s.Reshape(s.Detach(x), -1), 0, 400, 600) }))
		assert.Equal(t, Cost{Operations: 3, PeakBytes: 4000}, s.Measure(func(s *Scope) {
			s.Free(s.Contiguous(s.Transpose(x)))
			s.AddInto(s.Exp(x), x)
		}))
	})
}
