package tensor

// A Fetched is a matrix that the host can read without waiting for a device. It is valid while its scope is.
type Fetched struct{ matrix Tensor }

// Fetch brings matrices of one device to the host, all in one read-back, and sets each key of into to its matrix.
// Where that is no tensor, the key is left alone.
func (s *Scope) Fetch(into map[*Fetched]Tensor) {
	readBacks.Add(1)
	var moved []*Fetched
	for fetched, matrix := range into {
		if !matrix.Defined() {
			continue
		}
		if fetched.matrix = s.Detach(matrix); LikeGPU(matrix.Device()) {
			moved = append(moved, fetched)
		}
	}
	if moved == nil {
		return
	}
	flat, sizes := make([]Tensor, len(moved)), make([]int, len(moved))
	joined := s.Within(func(s *Scope) Tensor {
		for i, fetched := range moved {
			sizes[i] = fetched.matrix.Count()
			flat[i] = s.Reshape(fetched.matrix, sizes[i])
		}
		return s.To(s.Cat(0, flat...), CPU)
	})
	for i, part := range s.Split(joined, 0, sizes...) {
		moved[i].matrix = s.Reshape(part, moved[i].matrix.Shape()...)
	}
}

// Defined reports whether there was a matrix to fetch.
func (f Fetched) Defined() bool { return f.matrix.Defined() }

// Rows copies n rows, from the given one on, end to end.
func (f Fetched) Rows(s *Scope, from, n int) (values []float32) {
	s.Do(func(s *Scope) { values = valuesOf[float32](s, s.Narrow(f.matrix, 0, from, n)) })
	return values
}

// Pick returns, for each row, its value in the column that is listed for it.
func (f Fetched) Pick(s *Scope, columns []int) (values []float32) {
	s.Do(func(s *Scope) {
		values = valuesOf[float32](s, s.Gather(f.matrix, 1, hostTensor(s, columns, len(columns), 1)))
	})
	return values
}
