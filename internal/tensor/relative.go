package tensor

import "github.com/sugarme/gotch/libtch"

// GatherEach picks the same entries from each matrix of x: out[m, i, j] = x[m, i, index[i, j]].
func (s *Scope) GatherEach(x, index Tensor) Tensor {
	shape := append([]int{x.Len()}, index.Shape()...)
	repeated := s.op(func(out *libtch.Ctensor) { libtch.AtgExpand(out, index.c, int64s(shape), len(shape), 0) })
	return s.Gather(x, 2, repeated)
}
