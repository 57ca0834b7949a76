package loss

import (
	"math"
	"slices"

	"github.com/sugarme/gotch/ts"

	"lingmess/categorize"
	"lingmess/internal/tensor"
)

// Scores are a batch's, padded with anything. [b, q, c] is for c as the antecedent of q in document b.
// For a single document the batch axis may be left out.
type Scores struct {
	Mentions *ts.Tensor // f_m: [batch, spans]
	Shared   *ts.Tensor // f_a: [batch, spans, spans]
	Expert   *ts.Tensor // f_a^t of each pair's own type: [batch, spans, spans]; nil for a model without experts
}

// NoEntity marks a span that is not a true mention.
const NoEntity = -1

// Labels are the truth about one document's spans, without padding.
type Labels struct {
	// Entities numbers the entity of each span, or holds NoEntity.
	Entities []int
	// Types is row-major [spans, spans], as categorize gives it: None where c is no candidate of q.
	Types []categorize.Type
}

// Terms are scalars. Without experts, Coref and Total equal Shared, and each of Experts is nil.
type Terms struct {
	Coref   *ts.Tensor                      // L_COREF
	Experts [categorize.NumTypes]*ts.Tensor // L_t
	Shared  *ts.Tensor                      // L_S
	Total   *ts.Tensor                      // L
}

// Drop frees the terms.
func (t *Terms) Drop() {
	tensor.Drop(t.Coref, t.Shared, t.Total)
	tensor.Drop(t.Experts[:]...)
}

// Compute returns the loss of a batch, given the labels of each of its documents. A document with no span counts as 0.
func Compute(scores Scores, labels []Labels) (*Terms, error) {
	terms, err := ComputeUnchecked(scores, labels)
	if err != nil {
		return nil, err
	}
	if err := requireNumber(terms.Total); err != nil {
		terms.Drop()
		return nil, err
	}
	return terms, nil
}

// ComputeUnchecked is [Compute] without its check for NaN, which has to wait for a GPU. Check the step's loss yourself.
func ComputeUnchecked(scores Scores, labels []Labels) (terms *Terms, err error) {
	err = tensor.Run(func(s *tensor.Scope) {
		var byDocument []tensor.Tensor
		for _, doc := range unpad(s, scores, labels) {
			byDocument = append(byDocument, doc.terms(s))
		}
		means := s.Scale(s.Add(byDocument[0], byDocument[1:]...), 1/float64(len(labels))) // [terms]
		terms = &Terms{Total: s.Sum(means).Export(), Shared: s.Select(means, 0, 0).Export(), Coref: s.Select(means, 0, -1).Export()}
		if scores.Expert != nil {
			for t := range terms.Experts {
				terms.Experts[t] = s.Select(means, 0, 1+t).Export()
			}
		}
	})
	return terms, err
}

// A document is one entry of a batch, less its padding.
type document struct {
	Labels
	mentions, shared, expert tensor.Tensor // as in Scores; the last may be no tensor
}

// terms returns L_S alone, or L_S, each L_t and L_COREF.
func (d document) terms(s *tensor.Scope) tensor.Tensor {
	k, device := len(d.Entities), d.shared.Device()
	types := tensor.Of(s, device, d.Types, k, k)
	entities := tensor.Of(s, device, d.Entities)
	corefer := s.And(s.Equal(entities, s.Unsqueeze(entities, 1)), s.Not(s.Is(entities, NoEntity))) // [spans, spans]
	candidates := s.Not(s.Is(types, float64(categorize.None)))

	mentions := s.Add(d.mentions, s.Unsqueeze(d.mentions, 1)) // f_m(c) + f_m(q)
	shared := s.Add(mentions, d.shared)                       // F_S
	if !d.expert.Defined() {
		return s.Stack(marginal(s, shared, candidates, corefer))
	}
	expert := s.Add(mentions, d.expert) // F_t, for each pair's own t
	terms := []tensor.Tensor{marginal(s, shared, candidates, corefer)}
	for t := range categorize.NumTypes {
		terms = append(terms, marginal(s, expert, s.Is(types, float64(t)), corefer))
	}
	total := s.Add(shared, d.expert) // F
	return s.Stack(append(terms, marginal(s, total, candidates, corefer))...)
}

// marginal is the mean over q of −log Σ P(c | q), for the true c among the candidates and ε.
func marginal(s *tensor.Scope, scores, candidates, corefer tensor.Tensor) tensor.Tensor {
	return s.Within(func(s *tensor.Scope) tensor.Tensor {
		k := scores.Len()
		truth := s.And(candidates, corefer)
		epsilon := s.Full(scores.Device(), scores.DType(), 0, k)
		all := s.LogSumExp(candidates, scores, epsilon) // [spans]
		right := s.LogSumExp(truth, scores, s.Where(s.Not(s.Any(truth)), epsilon, tensor.NegativeInfinity))
		return s.Scale(s.Sum(s.Sub(all, right)), 1/float64(max(k, 1)))
	})
}

// unpad checks a batch against its labels, and cuts out each document.
func unpad(s *tensor.Scope, scores Scores, labels []Labels) []document {
	if len(labels) == 0 {
		tensor.Failf("loss: the batch is empty")
	}
	docs := make([]document, len(labels))
	for b, label := range labels {
		k := len(label.Entities)
		if len(label.Types) != k*k || k > 0 && (slices.Max(label.Types) > categorize.None || slices.Min(label.Entities) < NoEntity) {
			tensor.Failf("loss: document %d has %d spans, which need %d pair types and entities from %d up", b, k, k*k, NoEntity)
		}
		cut := func(batch *ts.Tensor, name string, rank int) tensor.Tensor {
			x := s.Borrow(batch, "loss: "+name)
			if len(x.Shape()) == rank {
				x = s.Unsqueeze(x, 0)
			}
			if shape := x.Shape(); len(shape) != rank+1 || shape[0] != len(labels) || slices.Min(shape[1:]) < k {
				tensor.Failf("loss: %s has the shape %v, but document %d of %d has %d spans", name, shape, b, len(labels), k)
			}
			x = s.Select(x, 0, b)
			for axis := range rank {
				x = s.Narrow(x, axis, 0, k)
			}
			return finite(s, x)
		}
		docs[b] = document{Labels: label, mentions: cut(scores.Mentions, "Mentions", 1), shared: cut(scores.Shared, "Shared", 2)}
		if scores.Expert != nil {
			docs[b].expert = cut(scores.Expert, "Expert", 2)
		}
	}
	return docs
}

// finite gives float32 scores whose sums and differences cannot overflow.
func finite(s *tensor.Scope, scores tensor.Tensor) tensor.Tensor {
	return s.Clamp(s.Cast(scores, tensor.Float32), 1e30)
}

func requireNumber(loss *ts.Tensor) error {
	return tensor.Run(func(s *tensor.Scope) {
		if math.IsNaN(s.Item(s.Borrow(loss, "the loss"))) {
			tensor.Failf("loss: %w", tensor.ErrNotANumber)
		}
	})
}
