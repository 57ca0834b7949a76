package tensor

import "github.com/sugarme/gotch/libtch"

// GatherEach picks the same entries from each matrix of x: out[…, i, j] = x[…, i, index[i, j]].
func (s *Scope) GatherEach(x, index Tensor) Tensor {
	shape := x.Shape()
	copy(shape[len(shape)-2:], index.Shape())
	repeated := s.op(func(out *libtch.Ctensor) { libtch.AtgExpand(out, index.c, int64s(shape), len(shape), 0) })
	return s.Gather(x, -1, repeated)
}
