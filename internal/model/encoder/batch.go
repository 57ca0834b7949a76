package encoder

import "lingmess/internal/tensor"

// A batch is what one pass reads. Nothing is padded: its segments lie end to end.
//
// Masks and tables of positions depend only on the segments' lengths. The first layer that needs one makes it, and the
// others share it, so that a pass copies it to a GPU once.
type batch struct {
	ids      []int32
	segments []int // their lengths
	pass     Pass

	scope     *tensor.Scope               // owns what is shared, for as long as a layer may be run again
	bands     map[int]tensor.Band         // by radius
	rotations map[float64]tensor.Rotation // by base
	distances *distances
	grouped   *tensor.Groups
	bounded   *tensor.Boundaries
}

func newBatch(s *tensor.Scope, ids []int32, segments []int, pass Pass) *batch {
	return &batch{ids: ids, segments: segments, pass: pass, scope: s, bands: map[int]tensor.Band{}, rotations: map[float64]tensor.Rotation{}}
}

// positions numbers the tokens of each segment, from first.
func positions[T int | float32](b *batch, first int) []T {
	all := make([]T, 0, len(b.ids))
	for _, length := range b.segments {
		for i := range length {
			all = append(all, T(first+i))
		}
	}
	return all
}

func (b *batch) band(device tensor.Device, radius int) tensor.Band {
	if _, ok := b.bands[radius]; !ok {
		b.bands[radius] = b.scope.Band(device, b.segments, radius)
	}
	return b.bands[radius]
}

func (b *batch) groups(device tensor.Device) tensor.Groups {
	if b.grouped == nil {
		b.grouped = new(b.scope.Groups(device, b.segments))
	}
	return *b.grouped
}

func (b *batch) boundaries(device tensor.Device) tensor.Boundaries {
	if b.bounded == nil {
		b.bounded = new(b.scope.Boundaries(device, b.segments))
	}
	return *b.bounded
}

func (b *batch) rotation(device tensor.Device, width int, base float64) tensor.Rotation {
	if _, ok := b.rotations[base]; !ok {
		b.rotations[base] = b.scope.Rotation(tensor.Of(b.scope, device, positions[float32](b, 0)), width, base)
	}
	return b.rotations[base]
}
