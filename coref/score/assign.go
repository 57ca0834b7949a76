package score

import (
	"container/heap"
	"math"
	"slices"
)

// assign pairs rows with columns, one to one, at the least total cost, and returns the edges that it chose, by row.
// Each row's edges have costs below 0, and it may be left out at no cost. Of edges that cost the same, it takes the first.
//
// It is the Hungarian method by shortest augmenting paths. A search never leaves its connected component
// and stops at the first free column, so no matrix of all pairs is ever made.
func assign(edges [][]edge, columns int) []edge {
	a := assignment{edges: edges, chosen: make([]edge, len(edges)), columns: make([]column, columns+len(edges))}
	for row := range a.edges {
		// A column of the row's own stands for leaving it out.
		a.edges[row] = append(a.edges[row], edge{row: row, column: columns + row})
		a.insert(row)
	}
	return slices.DeleteFunc(a.chosen, func(e edge) bool { return e.column >= columns })
}

// An assignment gives each row a column, at the least cost.
type assignment struct {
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
func (a *assignment) insert(row int) {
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
func (a *assignment) search(row int) step {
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
