package score

// A function that returns a ratio gives a metric's recall. Its precision is the recall of the transposed table.

func mentions(t table) ratio {
	return ratio{t.sumOverlaps(func(o overlap) float64 { return o.size }), sum(t.key)}
}

// muc counts the links of a spanning tree of each entity (Vilain et al., 1995).
func muc(t table) ratio {
	return ratio{t.sumOverlaps(func(o overlap) float64 { return o.size - 1 }), sum(t.key) - float64(len(t.key))}
}

// bCubed gives each mention the share of its entity that the response puts with it (Bagga and Baldwin, 1998).
func bCubed(t table) ratio {
	return ratio{t.sumOverlaps(func(o overlap) float64 { return o.size * o.size / t.key[o.key] }), sum(t.key)}
}

// ceafM counts the shared mentions under the best one-to-one alignment of entities (Luo, 2005).
func ceafM(t table) counts {
	found := bestAlignment(t, func(o overlap) float64 { return o.size })
	return counts{ratio{found, sum(t.key)}, ratio{found, sum(t.response)}}
}

// ceafE is ceafM with the Dice coefficient of two entities, so that each entity weighs the same.
func ceafE(t table) counts {
	found := bestAlignment(t, func(o overlap) float64 { return 2 * o.size / (t.key[o.key] + t.response[o.response]) })
	return counts{ratio{found, float64(len(t.key))}, ratio{found, float64(len(t.response))}}
}

// bestAlignment returns the greatest total similarity of a one-to-one alignment of key and response entities.
func bestAlignment(t table, similarity func(overlap) float64) (total float64) {
	edges := make([][]edge, len(t.key))
	for _, o := range t.overlaps {
		edges[o.key] = append(edges[o.key], edge{row: o.key, column: o.response, cost: -similarity(o)})
	}
	for _, e := range assign(edges, len(t.response)) {
		total -= e.cost
	}
	return total
}

// lea weighs the share of an entity's links that are found by its size (Moosavi and Strube, 2016).
// A singleton has one link, to itself, which is found if the response has it as a singleton too.
func lea(t table) ratio {
	found := t.sumOverlaps(func(o overlap) float64 {
		switch size := t.key[o.key]; {
		case size > 1:
			return size * pairs(o.size) / pairs(size)
		case t.response[o.response] == 1:
			return 1
		default:
			return 0
		}
	})
	return ratio{found, sum(t.key)}
}

// links counts the pairs of mentions that corefer, the first half of BLANC (Luo et al., 2014).
func links(t table) ratio {
	return ratio{t.sumOverlaps(func(o overlap) float64 { return pairs(o.size) }), pairsWithin(t.key)}
}

// nonLinks counts the pairs of mentions that do not corefer. Those found are, by inclusion and exclusion,
// the pairs of shared mentions that neither side links.
func nonLinks(t table) ratio {
	byKey, byResponse := make([]float64, len(t.key)), make([]float64, len(t.response))
	for _, o := range t.overlaps {
		byKey[o.key] += o.size
		byResponse[o.response] += o.size
	}
	found := pairs(sum(byKey)) - pairsWithin(byKey) - pairsWithin(byResponse) + links(t).found
	return ratio{found, pairs(sum(t.key)) - pairsWithin(t.key)}
}

func pairs(n float64) float64 { return n * (n - 1) / 2 }

func pairsWithin(sizes []float64) (total float64) {
	for _, n := range sizes {
		total += pairs(n)
	}
	return total
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
