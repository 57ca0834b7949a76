package experts_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/experts"
	"lingmess/internal/tensor"
)

func TestInt8ScoresAreNearTheExactOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	exact, w := randomScorer(t, random, true)
	rounded, err := experts.LoadInInt8(config(true), w)
	require.NoError(t, err)
	defer rounded.Close()
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		x := s.Lend(tensor.Of(s, tensor.CPU, normals(random, 40*hidden), 40, hidden))
		whole := func(scorer *experts.Scorer) tensor.Tensor { // The last rows hold −∞.
			return s.Narrow(s.Adopt(scorer.Mentions(x, experts.Dropout{})), 0, 0, 36)
		}
		squaredError := s.Item(s.SumOfSquares(s.Sub(whole(rounded), whole(exact)))) / s.Item(s.SumOfSquares(whole(exact)))
		assert.Less(t, squaredError, 0.1*0.1)
		assert.Equal(t, tensor.HasKernels(tensor.CPU), squaredError > 1e-8, "only the kernels round")
	}))
}
