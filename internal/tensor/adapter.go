package tensor

import "math"

// The ends of the names of an adapter's two matrices, as PEFT has them.
const (
	AdapterDown = ".lora_A.weight"
	AdapterUp   = ".lora_B.weight"
)

// Adapters ask for a low-rank adapter (LoRA) beside dense layers that do not learn themselves. Such a layer gives
//
//	W x + b + Scale × B A x
type Adapters struct {
	Params Params // make A and B
	Rank   int
	Scale  float64
	Covers func(layer string) bool // by its dotted name
}

// An adapter has an A and a B for each of the parts that its layer is stacked from.
type adapter struct {
	down  Tensor // A: [parts × rank, in]
	up    Tensor // B: [out, rank]
	parts int
	scale float64
}

// newAdapter returns nil for a layer that is not covered. B starts at 0, so that a fresh adapter changes nothing.
func (a *Adapters) newAdapter(s *Scope, layer string, in, out int) *adapter {
	if !a.Covers(layer) {
		return nil
	}
	p, parts := a.Params, len(PartNames(layer))
	p.Scope = s
	down := p.New(layer+AdapterDown, Normal{Deviation: 1 / math.Sqrt(3*float64(in))}, parts*a.Rank, in)
	return &adapter{down, p.New(layer+AdapterUp, Normal{}, out, a.Rank), parts, a.Scale}
}

// adapt returns Scale × B A x for the rows of x.
func (s *Scope) adapt(a *adapter, x Tensor) Tensor {
	return s.Within(func(s *Scope) Tensor {
		low := s.Chunk(s.Scale(s.MatMul(x, s.Transpose(a.down)), a.scale), 1, a.parts) // each [rows, rank]
		parts := s.Chunk(a.up, 0, a.parts)
		for i, up := range parts { // With Bᵀ laid out by rows, its gradient needs no transposed copy of the wide one.
			parts[i] = s.MatMul(low[i], s.Contiguous(s.Transpose(up)))
		}
		return s.Cat(1, parts...)
	})
}

// Merge adds scale × B A to weight, [out, in]. up is B, [out, rank], and down is A, [rank, in].
func Merge(weight, up, down []float32, rank int, scale float64) error {
	return Run(func(s *Scope) {
		product := s.MatMul(Of(s, CPU, up, len(up)/rank, rank), s.Scale(Of(s, CPU, down, rank, len(down)/rank), scale))
		for i, value := range Memory[float32](product) {
			weight[i] += value
		}
	})
}
