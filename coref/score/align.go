package score

import (
	"container/heap"
	"math"
)

// bestAlignment returns the greatest total similarity of a one-to-one alignment of key and response entities.
//
// It is the Hungarian method by shortest augmenting paths, on the pairs that share a mention. A search never
// leaves its connected component and stops at the first free column, so no matrix of all pairs is ever made.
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

	// Kept between searches for their memory.
	frontier steps
	settled  []int
}

type edge struct {
	row, column int
	cost        float64
}

type column struct {
	taken     bool
	row       int     // that has it, if it is taken
	potential float64 // keeps the costs that a search sees from being negative

	reached, settled int  // the latest searches to do so, each numbered as its row plus one
	best             step // the cheapest way here in the search that reached it
}

// insert aligns one more row, moving others along the cheapest path to a free column.
func (a *alignment) insert(row int) {
	last := a.search(row)
	for _, index := range a.settled {
		a.columns[index].potential += a.columns[index].best.distance - last.distance
	}
	for e := last.via; ; {
		given := a.chosen[e.row]
		a.chosen[e.row] = e
		a.columns[e.column].taken, a.columns[e.column].row = true, e.row
		if e.row == row {
			return
		}
		e = a.columns[given.column].best.via
	}
}

// search is Dijkstra's algorithm from row to the nearest free column.
func (a *alignment) search(row int) step {
	search := row + 1
	a.frontier, a.settled = a.frontier[:0], a.settled[:0]
	nearestFree := step{distance: math.Inf(1)}
	expand := func(row int, distance float64) {
		for _, e := range a.edges[row] {
			c := &a.columns[e.column]
			s := step{via: e, distance: distance + e.cost - c.potential}
			switch {
			case s.distance >= nearestFree.distance, c.settled == search, c.reached == search && s.distance >= c.best.distance:
			case c.taken:
				c.reached, c.best = search, s
				heap.Push(&a.frontier, s)
			default:
				nearestFree = s
			}
		}
	}

	expand(row, 0)
	for len(a.frontier) > 0 && a.frontier[0].distance < nearestFree.distance {
		s, _ := heap.Pop(&a.frontier).(step)
		if c := &a.columns[s.via.column]; c.settled != search {
			c.settled, a.settled = search, append(a.settled, s.via.column)
			expand(c.row, s.distance-a.chosen[c.row].cost+c.potential)
		}
	}
	return nearestFree
}

// A step reaches a column in a search.
type step struct {
	via      edge
	distance float64
}

// steps is a heap with the nearest step on top.
type steps []step

func (s *steps) Len() int      { return len(*s) }
func (s *steps) Swap(i, j int) { (*s)[i], (*s)[j] = (*s)[j], (*s)[i] }

func (s *steps) Less(i, j int) bool { return (*s)[i].distance < (*s)[j].distance }

func (s *steps) Push(x any) {
	next, _ := x.(step)
	*s = append(*s, next)
}

func (s *steps) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
