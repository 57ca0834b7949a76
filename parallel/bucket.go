package parallel

import "lingmess/internal/tensor"

// defaultBucketSize is in elements, 16 MB of float32: enough to hide the latency of a transfer, and small beside a model.
const defaultBucketSize = 4 << 20

// A bucket is a stretch of a list of tensors that travels as one vector. Small tensors share one, and a large one is
// cut between its rows, so the memory in transit does not grow with the model.
type bucket struct {
	pieces []piece
	dtype  tensor.DType
	size   int
}

type piece struct {
	index     int // in the list of tensors
	row, rows int
	size      int
}

// planBuckets covers tensors, in order, with buckets of at most limit elements, or of one longer row.
// Entries that hold no tensor are left out.
func planBuckets(tensors []tensor.Tensor, limit int) (buckets []bucket) {
	for i, t := range tensors {
		if !t.Defined() || t.Count() == 0 {
			continue
		}
		rows := shapeWithRows(t.Shape())[0]
		width := t.Count() / rows
		for row := 0; row < rows; {
			if n := len(buckets); n == 0 || buckets[n-1].dtype != t.DType() || buckets[n-1].size+width > limit {
				buckets = append(buckets, bucket{dtype: t.DType()})
			}
			b := &buckets[len(buckets)-1]
			taken := min(rows-row, max(1, (limit-b.size)/width))
			b.pieces = append(b.pieces, piece{i, row, taken, taken * width})
			b.size += taken * width
			row += taken
		}
	}
	return buckets
}

// pack copies the bucket's stretch of tensors into a vector. A missing tensor counts as zeros.
func (b bucket) pack(s *tensor.Scope, tensors []tensor.Tensor, vector tensor.Tensor) tensor.Tensor {
	s.Copy(vector, s.Full(vector.Device(), b.dtype, 0))
	b.pair(s, tensors, vector, func(rows, slot tensor.Tensor) { s.Copy(slot, rows) })
	return vector
}

// unpack copies a vector back over the bucket's stretch of tensors.
func (b bucket) unpack(s *tensor.Scope, tensors []tensor.Tensor, vector tensor.Tensor) {
	b.pair(s, tensors, vector, s.Copy)
}

// pair visits each piece as two views of one shape: the rows of its tensor, and its slot in the vector.
func (b bucket) pair(s *tensor.Scope, tensors []tensor.Tensor, vector tensor.Tensor, visit func(rows, slot tensor.Tensor)) {
	s.Do(func(s *tensor.Scope) {
		offset := 0
		for _, p := range b.pieces {
			if t := tensors[p.index]; t.Defined() {
				rows := s.Narrow(withRows(s, t), 0, p.row, p.rows)
				visit(rows, s.Reshape(s.Narrow(vector, 0, offset, p.size), rows.Shape()...))
			}
			offset += p.size
		}
	})
}

// staging lends the same memory to one bucket after another. A new vector for each would fragment the heap.
type staging struct {
	scope   *tensor.Scope
	vectors map[stagingKey]tensor.Tensor
}

type stagingKey struct {
	device tensor.Device
	dtype  tensor.DType
}

func newStaging(s *tensor.Scope) staging { return staging{s, map[stagingKey]tensor.Tensor{}} }

// vector has room for b until the next call.
func (st staging) vector(s *tensor.Scope, b bucket, device tensor.Device) tensor.Tensor {
	key := stagingKey{device, b.dtype}
	if old := st.vectors[key]; !old.Defined() || old.Len() < b.size {
		st.scope.Free(old)
		st.vectors[key] = st.scope.Empty(device, b.dtype, b.size)
	}
	return s.Narrow(st.vectors[key], 0, 0, b.size)
}
