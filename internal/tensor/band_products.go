package tensor

import "lingmess/internal/tensor/shim"

// BandProducts returns [rows, width], with [i, w] = a_i · b_{i+w}, or 0 past the last row.
func (s *Scope) BandProducts(a, b Tensor, width int) Tensor {
	if KernelsTake(a) && KernelsTake(b) && !a.RequiresGrad() && !b.RequiresGrad() {
		return s.shimOp(func(out *shim.Handle) error { return instructions.BandProducts(out, a.handle(), b.handle(), width) })
	}
	const block = 32 // The band is cut from products of small blocks along the diagonal.
	n := a.Len()
	blocks := (n + block - 1) / block
	spare, stretch := blocks*block-n, block+width-1

	rows := s.Reshape(s.PadRows(a, 0, spare), blocks, block, -1)           // [blocks, block, features]
	columns := s.Unfold(s.PadRows(b, 0, spare+width-1), 0, stretch, block) // [blocks, features, stretch]
	products := s.Reshape(s.MatMul(rows, columns), blocks, block*stretch)
	// Row r of a block wants its columns from r on, and those start stretch+1 apart.
	band := s.Unfold(products, 1, width, stretch+1) // [blocks, block, width]
	return s.Narrow(s.Reshape(band, blocks*block, width), 0, 0, n)
}
