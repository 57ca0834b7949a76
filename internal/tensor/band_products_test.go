package tensor

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBandProductsAreEachRowsWithThoseThatFollow(t *testing.T) {
	withEachKernelSet(t, func(t *testing.T) {
		run(t, func(s *Scope) {
			a, b := Of(s, CPU, []float32{1, 2, 3}, 3, 1), Of(s, CPU, []float32{10, 20, 30}, 3, 1)
			assert.Equal(t, []float32{10, 20, 40, 60, 90, 0}, Values[float32](s, s.BandProducts(a, b, 2)))

			for _, c := range []struct{ rows, features, width int }{{1, 16, 30}, {70, 37, 30}, {33, 256, 4}} {
				both := s.Chunk(randomRows(t, s, c.rows, 2*c.features), 1, 2)
				band := func() Tensor { return s.BandProducts(both[0], both[1], c.width) }
				assert.Less(t, relativeError(s, inLibtorch(band)(), band()), 1e-6, "%+v", c)
			}
		})
	})
}
