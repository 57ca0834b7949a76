package tensor

// A Table is a matrix of which only some rows are read at a time, such as a vocabulary's embeddings.
type Table struct {
	values Tensor // [rows, width]
	scales Tensor // [rows, 1], if values are int8
}

// Int8Weights is a file that may hold a matrix in int8, with a scale for each row.
type Int8Weights interface {
	IsInt8(name string) bool
	ReadInt8(name string, values []int8, scales []float32) error
}

// Table makes a parameter. In a model that only predicts, it stays in int8 if the file has it so: the same values in a
// quarter of the memory.
func (p Params) Table(name string, fresh Normal, rows, width int) (t Table) {
	frozen, _ := p.Weights.(frozenWeights)
	file, ok := frozen.Weights.(Int8Weights)
	if !ok || !file.IsInt8(p.prefix+name) {
		return Table{values: p.New(name, fresh, rows, width)}
	}
	name = p.prefix + name
	p.requireShape(name, []int{rows, width})
	p.Scope.Do(func(s *Scope) {
		values, scales, device := s.Empty(CPU, Int8, rows, width), s.Empty(CPU, Float32, rows, 1), DeviceOf(p.Path.Device())
		Check(file.ReadInt8(name, Memory[int8](values), Memory[float32](scales)))
		t = Table{p.register(name, s.Lend(s.To(values, device)), false), p.register(name+"_scales", s.Lend(s.To(scales, device)), false)}
	})
	return t
}

// LookUp returns the listed rows, in float32.
func (s *Scope) LookUp(t Table, rows []int32) Tensor {
	index := Of(s, t.values.Device(), rows)
	if !t.scales.Defined() {
		return s.IndexSelect(t.values, index)
	}
	return s.Mul(s.IndexSelect(t.values, index), s.IndexSelect(t.scales, index))
}
