package score

// A table is the contingency table: how many mentions each key entity shares with each response entity.
// No metric needs more.
type table struct {
	key, response []float64 // the size of each entity
	overlaps      []overlap // only the pairs that share a mention
}

type overlap struct {
	key, response int
	size          float64
}

// newTable counts two mentions as matching if they are equal.
func newTable[M comparable](key, response [][]M, dropSingletons bool) table {
	itself := func(m M) M { return m }
	key, response = partition(key, itself, dropSingletons), partition(response, itself, dropSingletons)
	var t table
	responseOf := map[M]int{}
	for r, entity := range response {
		t.response = append(t.response, float64(len(entity)))
		for _, mention := range entity {
			responseOf[mention] = r
		}
	}
	cell := map[[2]int]int{} // index in t.overlaps
	for k, entity := range key {
		t.key = append(t.key, float64(len(entity)))
		for _, mention := range entity {
			r, shared := responseOf[mention]
			if !shared {
				continue
			}
			i, seen := cell[[2]int{k, r}]
			if !seen {
				i = len(t.overlaps)
				cell[[2]int{k, r}] = i
				t.overlaps = append(t.overlaps, overlap{key: k, response: r})
			}
			t.overlaps[i].size++
		}
	}
	return t
}

// partition leaves each mention in the first cluster that has it, and drops the clusters that are then too small.
func partition[M any, ID comparable](clusters [][]M, id func(M) ID, dropSingletons bool) [][]M {
	seen := map[ID]bool{}
	var entities [][]M
	for _, cluster := range clusters {
		if dropSingletons && len(cluster) == 1 {
			continue // before it can take its mention from a larger cluster
		}
		var entity []M
		for _, mention := range cluster {
			if !seen[id(mention)] {
				seen[id(mention)] = true
				entity = append(entity, mention)
			}
		}
		if len(entity) > 1 || len(entity) == 1 && !dropSingletons {
			entities = append(entities, entity)
		}
	}
	return entities
}

// transpose swaps key and response.
func (t table) transpose() table {
	flipped := table{key: t.response, response: t.key, overlaps: make([]overlap, len(t.overlaps))}
	for i, o := range t.overlaps {
		flipped.overlaps[i] = overlap{key: o.response, response: o.key, size: o.size}
	}
	return flipped
}

func (t table) sumOverlaps(f func(overlap) float64) (total float64) {
	for _, o := range t.overlaps {
		total += f(o)
	}
	return total
}
