package evaluate

import (
	"cmp"
	"slices"

	"lingmess/categorize"
)

// A nearMiss is a mention that only the key has, and one over some of the same words that only the response has.
type nearMiss struct {
	key, response int     // in document.mentions
	overlap       float64 // as a share of the longer one
}

// joinNearMisses makes one mention of two that seem to be the same one with other boundaries. They are if they are
// alike, or if their entities meet at another mention, which matches or is alike.
func (d *document) joinNearMisses() {
	candidates := d.nearMisses()
	partOf := func(n nearMiss) part {
		return part{d.mentions[n.key].key.entity, d.mentions[n.response].response.entity}
	}
	meetings := map[part][]int{} // the key's mentions at which two entities meet
	for i, m := range d.mentions {
		meetings[m.part()] = append(meetings[m.part()], i)
	}
	for _, n := range candidates {
		if d.alike(n) {
			meetings[partOf(n)] = append(meetings[partOf(n)], n.key)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(n nearMiss) bool {
		return !d.alike(n) && !slices.ContainsFunc(meetings[partOf(n)], func(at int) bool { return at != n.key })
	})

	slices.SortStableFunc(candidates, func(a, b nearMiss) int { return cmp.Compare(b.overlap, a.overlap) })
	for _, n := range candidates {
		if key, response := &d.mentions[n.key].response, &d.mentions[n.response].response; !key.exists() && response.exists() {
			*key, *response = *response, *key
		}
	}
	d.mentions = slices.DeleteFunc(d.mentions, func(m mention) bool { return !m.asLabelled().exists() })
}

// alike asks for half of the longer one's words. A pronoun is not like its phrase, as "his" is not like "his dog".
func (d *document) alike(n nearMiss) bool {
	return n.overlap >= 0.5 && d.pairType(d.mentions[n.key].key.Mention, d.mentions[n.response].response.Mention) != categorize.EntityPronoun
}

func (d *document) nearMisses() (found []nearMiss) {
	var open []int // the mentions without a partner that reach the current one
	for i, m := range d.mentions {
		span := m.asLabelled().Span
		if m.shared() || len(m.asLabelled().Words) == 0 {
			continue
		}
		open = slices.DeleteFunc(open, func(j int) bool { return d.mentions[j].asLabelled().Span[1] < span[0] })
		for _, j := range open {
			earlier := d.mentions[j].asLabelled().Span
			overlap := share(min(span[1], earlier[1])-span[0]+1, max(span[1]-span[0], earlier[1]-earlier[0])+1)
			switch {
			case m.key.exists() == d.mentions[j].key.exists():
			case m.key.exists():
				found = append(found, nearMiss{i, j, overlap})
			default:
				found = append(found, nearMiss{j, i, overlap})
			}
		}
		open = append(open, i)
	}
	return found
}
