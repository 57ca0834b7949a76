package score

import "container/heap"

// bestAlignment returns the greatest total similarity of a one-to-one alignment of key and response entities.
//
// It is the Hungarian method by shortest augmenting paths, on the pairs that share a mention. A search never
// leaves its connected component and stops at the first free column, so a book costs little more than its size.
func bestAlignment(t table, similarity func(overlap) float64) float64 {
	a := alignment{
		edges:   make([][]edge, len(t.key)),
		chosen:  make([]edge, len(t.key)),
		columns: make([]column, len(t.response)+len(t.key)),
	}
	for _, o := range t.overlaps {
		a.edges[o.key] = append(a.edges[o.key], edge{row: o.key, column: o.response, cost: -similarity(o)})
	}
	for row := range a.edges {
		// A column of the row's own stands for leaving it unaligned.
		a.edges[row] = append(a.edges[row], edge{row: row, column: len(t.response) + row})
		a.insert(row)
	}
	total := 0.0
	for _, e := range a.chosen {
		total -= e.cost
	}
	return total
}

// An alignment gives each key entity (a row) a response entity (a column), at the least cost.
type alignment struct {
	edges   [][]edge // by row
	chosen  []edge   // by row
	columns []column
}

type edge struct {
	row, column int
	cost        float64
}

type column struct {
	taken     bool
	row       int     // that has it, if it is taken
	potential float64 // keeps the costs that a search sees from being negative
}

// insert aligns one more row, moving others along the cheapest path to a free column.
func (a *alignment) insert(row int) {
	settled := map[int]step{} // by column
	var frontier steps
	expand := func(row int, distance float64) {
		for _, e := range a.edges[row] {
			if _, done := settled[e.column]; !done {
				c := a.columns[e.column]
				heap.Push(&frontier, step{via: e, distance: distance + e.cost - c.potential, free: !c.taken})
			}
		}
	}

	expand(row, 0)
	var last step
	for !last.free {
		s, _ := heap.Pop(&frontier).(step)
		if _, done := settled[s.via.column]; done {
			continue
		}
		settled[s.via.column], last = s, s
		if c := a.columns[s.via.column]; c.taken {
			expand(c.row, s.distance-a.chosen[c.row].cost+c.potential)
		}
	}

	for index, s := range settled {
		a.columns[index].potential += s.distance - last.distance
	}
	for e := last.via; ; {
		given := a.chosen[e.row]
		a.chosen[e.row] = e
		a.columns[e.column].taken, a.columns[e.column].row = true, e.row
		if e.row == row {
			return
		}
		e = settled[given.column].via
	}
}

// A step reaches a column in a search.
type step struct {
	via      edge
	distance float64
	free     bool
}

// steps is a heap with the nearest step on top, and among equals one that ends the search.
type steps []step

func (s *steps) Len() int      { return len(*s) }
func (s *steps) Swap(i, j int) { (*s)[i], (*s)[j] = (*s)[j], (*s)[i] }

func (s *steps) Less(i, j int) bool {
	a, b := (*s)[i], (*s)[j]
	return a.distance < b.distance || a.distance == b.distance && a.free && !b.free
}

func (s *steps) Push(x any) {
	next, _ := x.(step)
	*s = append(*s, next)
}

func (s *steps) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
