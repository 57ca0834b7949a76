package tensor

// A Table is a matrix of which only some rows are read at a time, such as a vocabulary's embeddings.
type Table struct {
	values Tensor // [rows, width]
	scales Tensor // [rows, 1], if values are int8
}

// Table makes a parameter. In a model that only predicts, it stays in int8 if the file has it so: the same values in a
// quarter of the memory.
func (p Params) Table(name string, fresh Normal, rows, width int) (t Table) {
	file := p.int8File(p.prefix + name)
	if file == nil {
		return Table{values: p.New(name, fresh, rows, width)}
	}
	name = p.prefix + name
	p.requireShape(name, []int{rows, width})
	p.Scope.Do(func(s *Scope) {
		values, scales := readInt8(s, file, name, rows, width)
		t = Table{p.keep(s, name, values), p.keep(s, name+"_scales", scales)}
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
