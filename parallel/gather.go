package parallel

import (
	"fmt"
	"math"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor"
)

// Gathered is a batch that was joined from parts.
type Gathered struct {
	Values  *ts.Tensor // [rows of all parts, the largest size of each other axis…]
	Mask    *ts.Tensor // of the same shape: true at a part's own value, false at padding
	Lengths [][]int    // for each row, the size of each other axis before padding
	Sizes   []int      // for each part, its number of rows
}

// Drop frees the two tensors.
func (g *Gathered) Drop() { tensor.Drop(g.Values, g.Mask) }

// Gather moves parts to a device and joins them along their first axis, after padding the end of each other axis to
// the largest size: [1,482,482] and [1,451,451] give [2,482,482]. Scalars give a vector. A nil part, as from a
// replica that had no work, has no rows. The parts must agree in rank and type. Gradients flow back to them.
func Gather(parts []*ts.Tensor, device gotch.Device, padding float64) (*Gathered, error) {
	target, err := existing(device)
	if err != nil {
		return nil, err
	}
	gathered := &Gathered{Sizes: make([]int, len(parts))}
	err = tensor.Run(func(s *tensor.Scope) {
		borrowed := borrowParts(s, parts)
		shape := commonShape(borrowed)
		if dtype := borrowed[0].DType(); !dtype.IsFloat() && (padding != math.Trunc(padding) || math.IsInf(padding, 0)) {
			tensor.Failf("cannot pad %v tensors with %v", dtype, padding)
		}
		var values, masks []tensor.Tensor
		for _, p := range borrowed {
			x := withRows(s, s.To(p.Tensor, target[0]))
			shape[0] = x.Len()
			values = append(values, s.PadTo(x, padding, shape...))
			masks = append(masks, s.PadTo(s.Full(target[0], tensor.Bool, 1, x.Shape()...), 0, shape...))
			gathered.Sizes[p.index] = x.Len()
			for range x.Len() {
				gathered.Lengths = append(gathered.Lengths, x.Shape()[1:])
			}
		}
		joined, mask := s.Cat(0, values...), s.Cat(0, masks...)
		gathered.Values, gathered.Mask = joined.Export(), mask.Export()
	})
	if err != nil {
		return nil, err
	}
	return gathered, nil
}

type part struct {
	tensor.Tensor
	index int
}

func (p part) String() string {
	return fmt.Sprintf("part %d on %v is %v %v", p.index, p.Device(), p.DType(), p.Shape())
}

func borrowParts(s *tensor.Scope, parts []*ts.Tensor) (borrowed []part) {
	for i, t := range parts {
		if t != nil {
			borrowed = append(borrowed, part{s.Borrow(t, fmt.Sprintf("part %d", i)), i})
		}
	}
	if len(borrowed) == 0 {
		tensor.Failf("there is no tensor to gather")
	}
	return borrowed
}

// commonShape is the largest size of each axis. Scalars count as vectors of one.
func commonShape(parts []part) []int {
	first := parts[0]
	shape := first.Shape()
	for _, p := range parts[1:] {
		if len(p.Shape()) != len(shape) {
			tensor.Failf("cannot gather tensors of different ranks: %v, but %v", first, p)
		}
		if p.DType() != first.DType() {
			tensor.Failf("cannot gather tensors of different types: %v, but %v", first, p)
		}
		for axis, size := range p.Shape() {
			shape[axis] = max(shape[axis], size)
		}
	}
	return shapeWithRows(shape)
}

// withRows views a scalar as a vector of one, so that every tensor has a first axis.
func withRows(s *tensor.Scope, x tensor.Tensor) tensor.Tensor {
	if len(x.Shape()) == 0 {
		return s.Unsqueeze(x, 0)
	}
	return x
}

func shapeWithRows(shape []int) []int {
	if len(shape) == 0 {
		return []int{1}
	}
	return shape
}
