package tensor

import "lingmess/internal/tensor/shim"

// Int8Weights is a file that may hold a matrix in int8, with a scale for each row.
type Int8Weights interface {
	IsInt8(name string) bool
	ReadInt8(name string, values []int8, scales []float32) error
}

// int8File is the weights of a model that only predicts, if they hold a tensor in int8. Otherwise it is nil.
func (p Params) int8File(name string) Int8Weights {
	if file, ok := p.Weights.(Int8Weights); ok && p.Frozen != nil && file.IsInt8(name) {
		return file
	}
	return nil
}

// readInt8 returns values, [rows, width], and scales, [rows, 1], on the CPU.
func readInt8(s *Scope, file Int8Weights, name string, rows, width int) (values, scales Tensor) {
	values, scales = s.Empty(CPU, Int8, rows, width), s.Empty(CPU, Float32, rows, 1)
	Check(file.ReadInt8(name, Memory[int8](values), Memory[float32](scales)))
	requireFinite(s, name, scales)
	return values, scales
}

// decodeInt8 gives what file's Read would, several times sooner: Go does not use the processor's vectors.
func decodeInt8(s *Scope, file Int8Weights, name string, out Tensor) {
	shape := out.Shape()
	rows := s.Reshape(out, -1, shape[len(shape)-1])
	values, scales := readInt8(s, file, name, rows.Len(), shape[len(shape)-1])
	checkTorch(shim.DecodeInt8(rows.handle(), values.handle(), scales.handle()))
}
