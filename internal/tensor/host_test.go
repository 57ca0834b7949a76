package tensor

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOfEachIsOneUpload(t *testing.T) {
	run(t, func(s *Scope) {
		lists := [][]int{{1, 2}, {}, {3}}
		var vectors []Tensor
		assert.Equal(t, Transfers{Uploads: 1}, CountTransfers(func() { vectors = OfEach(s, CPU, lists...) }))
		assert.Equal(t, Transfers{ReadBacks: 3}, CountTransfers(func() {
			for i, vector := range vectors {
				assert.Equal(t, lists[i], Values[int](s, vector))
			}
		}))
	})
}

func TestFetchIsOneReadBack(t *testing.T) {
	check := func(s *Scope) {
		x := Of(s, CPU, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
		var plain, turned, empty, missing Fetched
		assert.Equal(t, Transfers{ReadBacks: 1}, CountTransfers(func() {
			s.Fetch(map[*Fetched]Tensor{&plain: x, &turned: s.Transpose(x), &empty: s.Empty(CPU, Float32, 0, 0), &missing: {}})
			assert.Equal(t, []float32{3, 4}, plain.Pick(s, []int{2, 0}))
			assert.Equal(t, []float32{2, 5, 3, 6}, turned.Rows(s, 1, 2))
		}))
		assert.True(t, empty.Defined())
		assert.False(t, missing.Defined())
	}
	run(t, check)
	defer WithoutKernels()()
	run(t, check)
}

func TestAGPUThatIsNotThereIsAnError(t *testing.T) {
	absent := Device(GPUs())
	assert.Error(t, Run(func(s *Scope) { s.UseDevice(absent) }))
	assert.Error(t, Run(func(s *Scope) { Of(s, absent, []int{1}) }))
	TrimDevice(absent)
	run(t, func(s *Scope) { s.UseDevice(CPU) })
}
