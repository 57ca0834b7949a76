package tensor

import (
	"cmp"
	"slices"
)

// shortRun is the length up to which padding costs a GPU less than the operations of one more group.
const shortRun = 128

// A grouping arranges runs of rows that lie end to end, such as segments, so that one operation serves many of them.
// Each group is padded to its longest run, and has those that are more than half as long. So there are few groups,
// however many runs there are, and one long run does not make the short ones long.
type grouping struct {
	groups []group
	places Tensor // of each wanted result, among the padded results of all groups
}

type group struct {
	runs   []int
	length int
	rows   Tensor // [runs × length]: what each place holds. Padding repeats the run's last row.
}

// groupRuns leaves out empty runs.
func groupRuns(lengths []int) (groups []group) {
	var order []int
	for run, length := range lengths {
		if length > 0 {
			order = append(order, run)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lengths[b], lengths[a]) })
	for _, run := range order {
		if n := len(groups); n == 0 || groups[n-1].length > shortRun && 2*lengths[run] <= groups[n-1].length {
			groups = append(groups, group{length: lengths[run]})
		}
		last := &groups[len(groups)-1]
		last.runs = append(last.runs, run)
	}
	return groups
}

// arrange makes groups that have a result for each row of a run or, if pairs, for each pair of its rows.
func (s *Scope) arrange(device Device, lengths []int, pairs bool) grouping {
	resultRows := func(length int) int {
		if pairs {
			return length
		}
		return 1
	}
	starts := make([]int, len(lengths)+1)
	for run, length := range lengths {
		starts[run+1] = starts[run] + length
	}
	groups := groupRuns(lengths)
	rows, places, next := make([][]int32, len(groups)), make([][]int32, len(lengths)), 0
	for i, g := range groups {
		for _, run := range g.runs {
			length := lengths[run]
			for place := range g.length {
				rows[i] = append(rows[i], int32(starts[run]+min(place, length-1)))
			}
			places[run] = make([]int32, 0, resultRows(length)*length)
			for row := range resultRows(length) {
				for column := range length {
					places[run] = append(places[run], int32(next+row*g.length+column))
				}
			}
			next += resultRows(g.length) * g.length
		}
	}
	uploaded := OfEach(s, device, append(rows, slices.Concat(places...))...)
	for i := range groups {
		groups[i].rows = uploaded[i]
	}
	return grouping{groups, uploaded[len(groups)]}
}

// pad copies the group's rows of x, [rows, width], as [runs, length, width].
func (g group) pad(s *Scope, x Tensor) Tensor {
	return s.Reshape(s.IndexSelect(x, g.rows), len(g.runs), g.length, -1)
}

// join lays the groups' results end to end, and returns those that are no padding, in the order of the runs.
func (gs grouping) join(s *Scope, result func(s *Scope, i int, g group) Tensor) Tensor {
	return s.Within(func(s *Scope) Tensor {
		results := make([]Tensor, len(gs.groups))
		for i, g := range gs.groups {
			results[i] = s.Within(func(s *Scope) Tensor { return result(s, i, g) })
		}
		return s.IndexSelect(s.Cat(0, results...), gs.places)
	})
}

// Groups are segments, arranged for [Scope.EachGroup]. All layers can share them.
type Groups struct {
	grouping
	masks []Tensor // for each group, [segments, 1, 1, length]
}

// Groups takes the lengths of segments that lie end to end.
func (s *Scope) Groups(device Device, segments []int) Groups {
	gs := Groups{grouping: s.arrange(device, segments, false)}
	masks := make([][]bool, len(gs.groups))
	for i, g := range gs.groups {
		for _, run := range g.runs {
			for place := range g.length {
				masks[i] = append(masks[i], place < segments[run])
			}
		}
	}
	for i, mask := range OfEach(s, device, masks...) {
		gs.masks = append(gs.masks, s.Reshape(mask, -1, 1, 1, gs.groups[i].length))
	}
	return gs
}

// EachGroup maps the rows of x, [tokens, in], to [tokens, out], with a call of f for each group. f maps
// [segments, length, in] to [segments, length, out]. Its mask, [segments, 1, 1, length], is false for padding.
func (s *Scope) EachGroup(gs Groups, x Tensor, f func(s *Scope, i int, x, mask Tensor) Tensor) Tensor {
	return gs.join(s, func(s *Scope, i int, g group) Tensor {
		return s.Reshape(f(s, i, g.pad(s, x), gs.masks[i]), len(g.runs)*g.length, -1)
	})
}

// Squares are the pairs of rows within each of some runs, arranged for [Scope.EachPair].
type Squares struct{ grouping }

// Squares takes the lengths of runs that lie end to end.
func (s *Scope) Squares(device Device, lengths []int) Squares {
	return Squares{s.arrange(device, lengths, true)}
}

// EachPair returns f(a, bᵀ) of each run's rows of a and b: its [length × length], end to end with those of the others.
// f gets a leading axis of runs. With [Scope.MatMul] for f, that is the product of each pair of rows.
func (s *Scope) EachPair(squares Squares, a, b Tensor, f func(s *Scope, a, b Tensor) Tensor) Tensor {
	if len(squares.groups) == 0 {
		return s.Empty(a.Device(), a.DType(), 0)
	}
	return squares.join(s, func(s *Scope, _ int, g group) Tensor {
		return s.Reshape(f(s, g.pad(s, a), s.Transpose(g.pad(s, b))), -1)
	})
}
