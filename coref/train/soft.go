package train

import (
	"lingmess/experts"
	"lingmess/internal/distill"
	"lingmess/internal/model"
	"lingmess/internal/offsets"
	"lingmess/internal/tensor"
	"lingmess/loss"
)

// softLabels are a teacher's probabilities for one window, by span in subwords.
type softLabels map[offsets.Span]distill.Label

// softCorefLoss is L_COREF with the teacher's probabilities for the truth. For a span q, with p the teacher's, it is
//
//	−Σ_e p(e) log Σ_{c in e} P(c | q)
//
// over the entities e and ε. The student may choose any mention of an entity, as it may with true labels.
// A span that a partial document labels learns from that label alone.
func (e example) softCorefLoss(s *tensor.Scope, scored model.Scored) tensor.Tensor {
	k, device := len(scored.Spans), scored.Shared.Device()
	members := map[int][]int{} // by entity, so far
	var rows []int             // for each link, its q
	var chosen []bool          // [links, spans]
	var probabilities []float32
	isLabelled := func(q int) bool {
		_, labelled := e.entities[scored.Spans[q]]
		return labelled && e.partial
	}
	for q, span := range scored.Spans {
		label, ok := e.soft[span]
		if !ok {
			continue
		}
		for _, link := range label.Links {
			if isLabelled(q) || members[link.Entity] == nil { // If that lies in an earlier window, ε is right here.
				continue
			}
			row := make([]bool, k)
			for _, c := range members[link.Entity] {
				row[c] = true
			}
			rows, chosen, probabilities = append(rows, q), append(chosen, row...), append(probabilities, float32(link.Probability))
		}
		members[label.Entity] = append(members[label.Entity], q)
	}

	earlier := make([]bool, k*k)
	for q := range k {
		for c, learns := 0, !isLabelled(q); learns && c < q; c++ {
			earlier[q*k+c] = true
		}
	}
	scored.Sum(s) // With the mention scores as they now are: perhaps detached.
	epsilon := func(score float64) tensor.Tensor { return s.Full(device, tensor.Float32, score) }
	total := s.Sum(s.LogSumExp(tensor.Of(s, device, earlier, k, k), scored.Total, epsilon(0)))
	if rows != nil {
		right := s.LogSumExp(tensor.Of(s, device, chosen, len(rows), k), s.Rows(scored.Total, rows), epsilon(tensor.NegativeInfinity))
		total = s.Sub(total, s.Sum(s.Mul(right, tensor.Of(s, device, probabilities))))
	}
	return s.Scale(total, 1/float64(max(k, 1)))
}

// mentionLoss is the binary cross-entropy against the teacher's probabilities: that against 0, less p × f_m.
func (l softLabels) mentionLoss(s *tensor.Scope, scored model.Scored) tensor.Tensor {
	probabilities := make([]float32, len(scored.Spans))
	for i, span := range scored.Spans {
		probabilities[i] = float32(l[span].Mention)
	}
	scores := s.Adopt(experts.Select(s.Lend(scored.Band), scored.Spans))
	reward := s.Sum(s.Mul(scores, tensor.Of(s, scores.Device(), probabilities)))
	return s.Sub(s.Adopt(loss.MentionsUnchecked(s.Lend(scored.Band), nil)), s.Scale(reward, 1/float64(scored.Band.Len())))
}
