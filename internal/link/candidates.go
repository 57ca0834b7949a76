package link

import (
	"cmp"
	"slices"

	"lingmess/categorize"
	"lingmess/internal/model/scoring"
	"lingmess/internal/offsets"
)

// A row holds one span's scores against its candidates.
type row struct {
	candidates     []int
	types          []categorize.Type
	shared, expert []float32
}

func (r *row) add(p Pair) {
	r.candidates, r.types = append(r.candidates, p.Antecedent), append(r.types, p.Type)
	r.shared, r.expert = append(r.shared, p.Shared), append(r.expert, p.Expert)
}

// addRows copies all of a window's pair scores. indices maps their axis to r.Spans.
func (r *Reading) addRows(scores scoring.Result, indices []int) {
	k := len(indices)
	shared, expert := scores.Shared.Rows(0, k), scores.Expert.Rows(0, k)
	for q := k - len(scores.Spans); q < k; q++ {
		from, to := q*k, q*k+q
		r.rows = append(r.rows, row{
			indices[:q], slices.Clone(scores.Types[from:to]), slices.Clone(shared[from:to]), slices.Clone(expert[from:to]),
		})
	}
}

// Candidates returns the spans of the text that a span was scored against, of those that Keep has kept.
func (r *Reading) Candidates(span int) []Pair {
	row := r.rows[span]
	var pairs []Pair
	for i, c := range row.candidates {
		if r.Spans[c].inText() {
			pairs = append(pairs, Pair{c, row.types[i], r.Spans[span].Score + r.Spans[c].Score, row.shared[i], row.expert[i]})
		}
	}
	return pairs
}

// total is F(c,q).
func (p Pair) total() float64 { return float64(p.Mention) + float64(p.Shared) + float64(p.Expert) }

// A Filter chooses among the candidates of a span of the text. All of them take memory in the square of the window,
// for each window, so a long document can be explained only by keeping few.
type Filter func(r *Reading, span int) row

// Prune frees the pair scores that Keep does not want. It is apart from Link, which holds up a device while it runs,
// since a filter may call a user's code.
func (r *Reading) Prune() {
	for ; r.pruned < len(r.rows); r.pruned++ {
		var kept row
		if r.Spans[r.pruned].inText() {
			kept = r.Keep(r, r.pruned)
		}
		r.rows[r.pruned] = kept
	}
}

// Best keeps the top best candidates of each span that is wanted, and counts spans over the same words as one.
// With a top of 0 it keeps all candidates, and a nil wanted wants every span.
func Best(top int, wanted func(offsets.Span) bool) Filter {
	return func(r *Reading, span int) (best row) {
		words := r.Spans[span].Span
		if wanted != nil && !wanted(words) {
			return row{}
		}
		if top == 0 {
			return r.rows[span]
		}
		pairs, seen := r.Candidates(span), map[offsets.Span]bool{words: true}
		slices.SortFunc(pairs, func(a, b Pair) int { return cmp.Or(cmp.Compare(b.total(), a.total()), a.Antecedent-b.Antecedent) })
		for _, p := range pairs {
			if len(best.candidates) == top {
				break
			}
			if words := r.Spans[p.Antecedent].Span; !seen[words] {
				seen[words] = true
				best.add(p)
			}
		}
		return best
	}
}

// TrueAntecedents keeps, for each of a document's true entities with which a span shares a word, the span's best
// candidate among that entity's mentions. A mention that is in several clusters counts for the first.
func TrueAntecedents(clusters [][]offsets.Span) Filter {
	entityOf, entitiesAt := map[offsets.Span]int{}, map[int][]int{} // by mention, and by word
	for entity, cluster := range slices.Backward(clusters) {
		for _, mention := range cluster {
			entityOf[mention] = entity
			for word := mention.First; word <= mention.Last; word++ {
				entitiesAt[word] = append(entitiesAt[word], entity)
			}
		}
	}
	return func(r *Reading, span int) (kept row) {
		own, entities := r.Spans[span].Span, []int(nil)
		for word := own.First; word <= own.Last; word++ {
			entities = append(entities, entitiesAt[word]...)
		}
		slices.Sort(entities)
		if entities = slices.Compact(entities); entities == nil {
			return row{}
		}

		best := slices.Repeat([]Pair{{Antecedent: none}}, len(entities))
		for _, p := range r.Candidates(span) {
			words := r.Spans[p.Antecedent].Span
			entity, labelled := entityOf[words]
			if !labelled || words == own {
				continue
			}
			if at, ok := slices.BinarySearch(entities, entity); ok && (best[at].Antecedent == none || p.total() > best[at].total()) {
				best[at] = p
			}
		}
		for _, p := range best {
			if p.Antecedent != none {
				kept.add(p)
			}
		}
		return kept
	}
}
